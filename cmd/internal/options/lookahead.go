package options

import (
	"time"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
)

// These bound how far LookAhead reads, and how long it waits for a pipe.
const (
	aheadRecords = 10_000
	aheadBytes   = 8 << 20
	aheadWait    = 250 * time.Millisecond
)

// LookAhead gives a table the column pushes if one of the input's first records is of a game
// that has them. The header cannot wait for more, and a table of other games must not have
// the column. It returns the input's records from the first on.
func (d *Description) LookAhead(input *read.Reader) producer.Source {
	if d.Output.Pushes || d.Search.LengthOnly || d.Output.Judge != 0 {
		return input
	}
	// Another goroutine reads, since a pipe can block for ever.
	records, found := &lookedAhead{input: input, held: make(chan *producer.Row, aheadRecords)}, make(chan bool, 1)
	go func() { found <- records.hold() }()
	var late <-chan time.Time
	if _, isFile := input.Progress(); !isFile {
		late = time.After(aheadWait)
	}
	select {
	case d.Output.Pushes = <-found:
	case <-late:
	}
	return records
}

// lookedAhead yields the records that were read ahead, and then the rest.
type lookedAhead struct {
	input *read.Reader
	held  chan *producer.Row
	// These may be used once held is closed and empty.
	err     error // that ended the input
	drained bool
}

// hold reads ahead, and reports whether it came to a record with pushes.
func (l *lookedAhead) hold() (found bool) {
	defer close(l.held)
	var record producer.Row
	for count, size := 0, 0; count < aheadRecords && size < aheadBytes && !found; count++ {
		if l.err = l.input.Read(&record); l.err != nil {
			break
		}
		l.held <- new(read.Clone(&record))
		size += len(record.ID) + len(record.Note) + len(record.Instance.Cells) + len(read.FieldsOf(&record).Field)
		found = record.Instance.Kind.HasPushes()
	}
	return found
}

func (l *lookedAhead) Read(record *producer.Row) error {
	if !l.drained {
		if held, more := <-l.held; more {
			*record = *held
			return nil
		}
		l.drained = true
	}
	if l.err != nil {
		return l.err
	}
	return l.input.Read(record)
}
