package grade

import (
	"fmt"

	"github.com/fewest/fewest/cmd/internal/run"
	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A graded record is an entry with its results.
type graded struct {
	*entry
	instance      *solver.Instance
	own, followUp solver.Result
	marks         []grading.Mark // one for each sample
}

// length returns the shortest length, or -1 if there is none or it is unknown.
func (g *graded) length() int {
	if g.trusted {
		return g.shortest
	}
	return g.own.Length()
}

// unfollowed reports whether the follow-up's search gave up.
func (g *graded) unfollowed() bool { return g.followed && !g.followUp.Status.Answered() }

// A sink makes one graded outcome of the rows that a source made of a record.
type sink struct {
	*Grader
	run.Outcomes

	followUp solver.Result // of the record to come
	graded   graded
	outcome  run.Outcome
}

func (s *sink) Write(answer *producer.Answer) error {
	e, isRecord := answer.Row.Value.(*entry)
	if !isRecord {
		s.followUp = answer.Result
		return nil
	}
	defer spareEntries.Put(e)
	out, g, note := &s.outcome, &s.graded, answer.Row.Note
	*g = graded{entry: e, instance: &answer.Row.Instance, own: answer.Result, followUp: s.followUp, marks: g.marks[:0]}
	s.followUp = solver.Result{}
	out.Fill(answer)
	out.Record.Field, out.Record.Kept, out.Record.Notation = note[:e.fieldSize], note[e.fieldSize:], e.notation
	out.Extra, out.Incomplete = out.Extra[:0], g.unfollowed()
	if answer.Result.Status != solver.Invalid {
		if err := g.mark(); err != nil {
			return fmt.Errorf("board %v: %w", g.instance.Cells, err)
		}
		for _, c := range s.columns {
			out.Extra = append(out.Extra, c.value(g))
		}
	}
	s.Tally.add(g)
	return s.Outcomes.Write(out)
}

func (g *graded) mark() error {
	if g.timedOut {
		g.marks = append(g.marks, grading.Mark{HasScore: true})
	}
	followUp := g.followUp
	for i := range g.samples {
		m, err := g.markOf(&g.samples[i], followUp)
		if err != nil {
			return err
		}
		g.marks, followUp = append(g.marks, m), solver.Result{} // only the first sample has one
	}
	return nil
}

func (g *graded) markOf(sample *grading.Attempt, followUp solver.Result) (grading.Mark, error) {
	if g.trusted {
		return sample.MarkAgainst(g.shortest, followUp), nil
	}
	return sample.Mark(g.own, followUp)
}
