package grade

import (
	"fmt"

	"github.com/fewest/fewest/cmd/internal/write"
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

// A sink makes one graded answer of the rows that a source made of a record.
type sink struct {
	*Grader
	producer.Sink

	followUp  solver.Result // of the record to come
	followUps int64         // so far; they take no index in the output
	graded    graded
	added     write.Additions
}

func (s *sink) Write(answer *producer.Answer) error {
	row := &answer.Row
	e, isRecord := row.Value.(*entry)
	if !isRecord {
		s.followUp = answer.Result
		s.followUps++
		return nil
	}
	defer spareEntries.Put(e)
	e.sharedOwn.settle(&answer.Result)
	e.sharedFollowUp.settle(&s.followUp)
	g, added := &s.graded, &s.added
	*g = graded{entry: e, instance: &row.Instance, own: answer.Result, followUp: s.followUp, marks: g.marks[:0]}
	s.followUp = solver.Result{}
	*added = write.Additions{Extra: added.Extra[:0], Incomplete: g.unfollowed(), Notation: e.notation, Shortest: e.stated, Field: row.Note[:e.fieldSize]}
	row.Note, row.Value = row.Note[e.fieldSize:], added
	answer.Index -= s.followUps
	if answer.Result.Status != solver.Invalid {
		if err := g.mark(); err != nil {
			return fmt.Errorf("board %v: %w", g.instance.Cells, err)
		}
		for _, c := range s.columns {
			added.Extra = append(added.Extra, c.value(g))
		}
	}
	s.Tally.add(g)
	return s.Sink.Write(answer)
}

func (g *graded) mark() (err error) {
	if g.timedOut {
		g.marks = append(g.marks, grading.Mark{HasScore: true})
	}
	followUp := g.followUp
	for i := 0; i < len(g.samples) && err == nil; i++ {
		g.marks = append(g.marks, grading.Mark{})
		if g.trusted {
			g.marks[i] = g.samples[i].MarkAgainst(g.shortest, followUp)
		} else {
			g.marks[i], err = g.samples[i].Mark(g.own, followUp)
		}
		followUp = solver.Result{} // only the first sample has one
	}
	return err
}
