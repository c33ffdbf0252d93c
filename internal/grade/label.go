package grade

import (
	"bytes"
	"math"
	"strconv"

	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/dataset/encode"
	"github.com/fewest/fewest/solver"
)

// Lengths returns the Grader of the length labels in a field.
func Lengths(field string) *Grader {
	return &Grader{
		Columns: []encode.Column{{Name: "label"}},
		Tally:   newTally(field, "labels", right, wrong, unreadable), rubric: labels{},
	}
}

// labels is the rubric for proposed lengths.
type labels struct{}

func (labels) examine(record *dataset.Record) (claim, solver.Board) {
	if record.Field == nil {
		return claim{kind: absent}, solver.Board{}
	}
	return readLabel(textOf(record.Field)), solver.Board{}
}

// readLabel takes 19.0 for 19, as data frames write whole numbers that way.
func readLabel(text []byte) claim {
	length, err := strconv.ParseFloat(string(bytes.TrimSpace(text)), 64)
	switch {
	case length == -1, err != nil && deniesSolution(text):
		return claim{kind: noSolution}
	case err != nil, math.IsNaN(length):
		return claim{kind: garbled}
	case length < 0, length > math.MaxInt32, length != math.Trunc(length):
		return claim{kind: breaksRule}
	}
	return claim{kind: solvedIn, n: int64(length)}
}

func (labels) mark(c claim, e *evidence) (mark, error) {
	switch c.kind {
	case solvedIn:
		best := e.widest()
		return label(c.n == int64(best.Length()), best.Status.Answered() || c.n < int64(best.LowerBound)), nil
	case noSolution:
		solvable, known := e.solvable()
		return label(!solvable, known), nil
	case breaksRule:
		return mark{grade: wrong}, nil
	}
	return mark{grade: unreadable}, nil
}

func label(holds, known bool) mark {
	switch {
	case !known:
		return mark{grade: unknown}
	case holds:
		return mark{grade: right}
	}
	return mark{grade: wrong}
}

func (labels) fill(values []string, m mark) []string { return append(values, m.grade.value()) }
