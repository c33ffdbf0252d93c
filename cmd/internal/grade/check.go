package grade

import (
	"fmt"
	"slices"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// mostSamples bounds the memory of a row.
const mostSamples = 10_000

// checked makes those records invalid that cannot be graded.
// It comes before the output looks at the records, so that a resumed run sees what the first wrote.
type checked struct {
	in         producer.Source
	notationAt int // in a record's Groups
}

func (c checked) Read(record *producer.Row) error {
	if err := c.in.Read(record); err != nil {
		return err
	}
	fields := read.FieldsOf(record)
	if fault := faultOf(textOf(fields.Groups[c.notationAt]), fields.Field); fault != "" && record.Invalid == "" {
		record.Instance, record.Invalid = solver.Instance{}, fault
	}
	return nil
}

func faultOf(notation string, field []byte) string {
	if notation != "" && !slices.ContainsFunc(solver.Kinds(), func(k solver.Kind) bool { return k.Notation(notation).Name == notation }) {
		return fmt.Sprintf("notation is %.40q, which --notation does not take", notation)
	}
	if len(field) > 2*mostSamples && field[0] == '[' {
		if replies, _ := grading.AppendSamples(nil, string(field)); len(replies) > mostSamples {
			return fmt.Sprintf("the list has %d replies, and a row may have %d", len(replies), mostSamples)
		}
	}
	return ""
}
