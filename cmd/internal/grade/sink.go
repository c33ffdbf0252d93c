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
	instance *solver.Instance
	own      solver.Result
	marks    []grading.Mark // one for each sample
	// unfollowed is set if a follow-up's search gave up.
	unfollowed bool
}

// A sink makes one graded outcome of the rows that a source made of a record.
type sink struct {
	*Grader
	run.Outcomes
	waiting *queue

	followUps []solver.Result
	graded    graded
	outcome   run.Outcome
}

func (s *sink) Write(answer *producer.Answer) error {
	note := answer.Row.Note
	if len(note) == 0 {
		s.followUps = append(s.followUps, answer.Result)
		return nil
	}
	out, g := &s.outcome, &s.graded
	*g = graded{entry: s.waiting.pop(), instance: &answer.Row.Instance, own: answer.Result, marks: g.marks[:0]}
	defer spareEntries.Put(g.entry)
	out.Fill(answer)
	out.Record.Field, out.Record.Kept, out.Extra = note[:g.fieldSize], note[g.fieldSize:len(note)-1], out.Extra[:0]
	if answer.Result.Status != solver.Invalid {
		if err := g.mark(s.followUps); err != nil {
			return fmt.Errorf("board %v: %w", g.instance.Cells, err)
		}
		for _, c := range s.columns {
			out.Extra = append(out.Extra, c.value(g))
		}
	}
	out.Incomplete = g.unfollowed
	s.Tally.add(g)
	s.followUps = s.followUps[:0]
	return s.Outcomes.Write(out)
}

func (g *graded) mark(followUps []solver.Result) error {
	for i := range g.samples {
		var followUp solver.Result
		if g.samples[i].followed {
			followUp, followUps = followUps[0], followUps[1:]
			g.unfollowed = g.unfollowed || !followUp.Status.Answered()
		}
		m, err := g.samples[i].Mark(g.own, followUp)
		if err != nil {
			return err
		}
		g.marks = append(g.marks, m)
	}
	return nil
}
