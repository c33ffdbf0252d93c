package grade

import (
	"fmt"
	"slices"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/solver"
)

// mostSamples bounds the memory of a row.
const mostSamples = 10_000

// checked gives each record its own notation, and makes those invalid that cannot be graded.
// It comes before the output looks at the records, so that a resumed run sees what the first wrote.
type checked struct {
	in         read.Records
	notationAt int // in a record's Groups
}

func (c checked) Read(record *read.Record) error {
	if err := c.in.Read(record); err != nil {
		return err
	}
	record.Notation = textOf(record.Groups[c.notationAt])
	if fault := faultOf(record); fault != "" && record.Invalid == "" {
		record.Instance, record.Invalid = solver.Instance{}, fault
	}
	return nil
}

func faultOf(record *read.Record) string {
	name := record.Notation
	if name != "" && !slices.ContainsFunc(solver.Kinds(), func(k solver.Kind) bool { return k.Notation(name).Name == name }) {
		return fmt.Sprintf("notation is %.40q, which --notation does not take", name)
	}
	if len(record.Field) > 2*mostSamples && record.Field[0] == '[' {
		if replies, _ := grading.AppendSamples(nil, string(record.Field)); len(replies) > mostSamples {
			return fmt.Sprintf("the list has %d replies, and a row may have %d", len(replies), mostSamples)
		}
	}
	return ""
}
