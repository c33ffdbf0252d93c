package grade

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/internal/reply"
)

// answers holds the file of --answers, and hands each record its own.
type answers struct {
	rows []read.Answer
	// byID lists the rows that have each id. It is nil unless all have one.
	byID map[string][]int
	// next counts the records so far, and used the rows that they took.
	next int
	used atomic.Int64
	// taken marks the rows that some record has had.
	taken []bool
}

func readAnswers(o Options) (*answers, error) {
	rows, err := read.ReadAnswers(o.Answers, cmp.Or(o.MovesField, o.LengthField), o.GroupBy)
	if err != nil {
		return nil, err
	}
	a := &answers{rows: rows, taken: make([]bool, len(rows))}
	if !slices.ContainsFunc(rows, func(row read.Answer) bool { return row.ID != nil }) {
		return a, nil
	}
	a.byID = map[string][]int{}
	for i, row := range rows {
		if row.ID == nil {
			return nil, &read.InputError{File: o.Answers, Err: fmt.Errorf("answer %d has no id, though others have", i+1)}
		}
		id := reply.Text(string(row.ID))
		a.byID[id] = append(a.byID[id], i)
	}
	return a, nil
}

// fill gives a record its answer. Several with its id are a list of samples.
func (a *answers) fill(record *read.Record) {
	var found []int
	if a.byID != nil && len(record.ID) > 0 {
		found = a.byID[reply.Text(string(record.ID))]
	} else if a.next < len(a.rows) {
		found = []int{a.next}
	}
	a.next++
	record.Field = nil
	for _, i := range found {
		if !a.taken[i] {
			a.taken[i] = true
			a.used.Add(1)
		}
		if len(found) == 1 {
			record.Field = a.rows[i].Value
		} else {
			record.Field = reply.AddToList(record.Field, a.rows[i].Value)
		}
	}
	for i := 0; len(found) > 0 && i < len(record.Groups); i++ {
		record.Groups[i] = cmp.Or(a.rows[found[0]].Groups[i], record.Groups[i])
	}
}

// unused counts the answers that no record has taken.
func (a *answers) unused() int64 { return int64(len(a.rows)) - a.used.Load() }

type joined struct {
	read.Records
	answers *answers
}

func (j joined) Read(record *read.Record) error {
	err := j.Records.Read(record)
	if err == nil {
		j.answers.fill(record)
	}
	return err
}
