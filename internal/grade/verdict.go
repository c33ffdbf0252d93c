package grade

import (
	"fmt"
	"strconv"

	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/dataset/encode"
	"github.com/fewest/fewest/solver"
)

// Moves returns the Grader of the solutions in a field. Notation is one of
// encode.Notations.
func Moves(field, notation string) *Grader {
	tally := newTally(field, "verdicts", optimal, longer, unsolved, illegal, unreadable)
	if tally.otherNotation = "tile"; notation == "tile" {
		tally.otherNotation = "blank"
	}
	return &Grader{
		Columns: []encode.Column{
			{Name: "verdict"},
			{Name: "excess", Number: true},
			{Name: "remaining", Number: true},
			{Name: "position", Number: true},
		},
		Tally: tally, rubric: &verdicts{notation: notation},
	}
}

// verdicts is the rubric for proposed moves.
type verdicts struct {
	notation      string
	reader        reader
	meant, mirror player
}

func (v *verdicts) examine(record *dataset.Record) (claim, solver.Board) {
	in := &record.Instance
	if record.Field == nil {
		return claim{kind: absent}, solver.Board{}
	}
	steps, denied, ok := v.reader.read(textOf(record.Field))
	switch {
	case denied:
		return claim{kind: noSolution}, solver.Board{}
	case !ok, len(steps) == 0 && !in.Solved(), namesTiles(steps) && !in.Kind.Notation("numbers").Numbered:
		return claim{kind: garbled}, solver.Board{}
	}
	reversed := in.Kind.Notation(v.notation).Reversed
	c := v.meant.play(in, steps, reversed)
	if c.kind != solvedIn && in.Kind.Notation("tile").Reversed && !namesTiles(steps) {
		c.mirrored = v.mirror.play(in, steps, !reversed).kind == solvedIn
	}
	return c, v.meant.Board
}

func (*verdicts) mark(c claim, e *evidence) (mark, error) {
	switch c.kind {
	case solvedIn:
		return markSolution(c.n, e.widest())
	case noSolution:
		return markDenial(e), nil
	case fallsShort:
		return mark{grade: unsolved, remaining: distance(e.followUp)}, nil
	case breaksRule:
		return mark{grade: illegal, position: strconv.FormatInt(c.n, 10)}, nil
	}
	return mark{grade: unreadable}, nil
}

func markSolution(length int64, best solver.Result) (mark, error) {
	switch excess := length - int64(best.Length()); {
	case !best.Status.Answered():
		return mark{grade: unknown, remaining: "0"}, nil
	case best.Status != solver.Solved || excess < 0:
		return mark{}, fmt.Errorf("an answer solves it in %d moves, which a worker ruled out; please report this", length)
	case excess > 0:
		return mark{grade: longer, excess: strconv.FormatInt(excess, 10)}, nil
	}
	return mark{grade: optimal}, nil
}

func markDenial(e *evidence) mark {
	switch solvable, known := e.solvable(); {
	case !known:
		return mark{grade: unknown}
	case solvable:
		return mark{grade: unsolved, remaining: distance(e.own)}
	}
	return mark{grade: optimal}
}

// distance returns a result's length, -1 if there is no solution, or "" if that is not known.
func distance(result solver.Result) string {
	if !result.Status.Answered() {
		return ""
	}
	return strconv.Itoa(result.Length())
}

func (*verdicts) fill(values []string, m mark) []string {
	return append(values, m.grade.value(), m.excess, m.remaining, m.position)
}
