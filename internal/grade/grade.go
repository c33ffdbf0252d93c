// Package grade judges the solutions or length labels that a data set proposes.
//
// A record's field is first boiled down to a claim, which needs no search. The
// claim travels beside the board through the producer, and meets the workers'
// results on the way out.
package grade

import (
	"context"
	"fmt"

	"github.com/fewest/fewest/internal/batch"
	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/dataset/encode"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A rubric is one way to grade.
type rubric interface {
	// examine returns the claim of a valid record. If the claim is fallsShort,
	// the board is where its moves end, and is good until the next call.
	examine(*dataset.Record) (claim, solver.Board)
	// mark weighs a claim against the results.
	mark(claim, *evidence) (mark, error)
	// fill appends a value for each of the Grader's Columns.
	fill(values []string, m mark) []string
}

// A Grader grades one run's records by their Field.
type Grader struct {
	// Columns names the values in each outcome's Extra.
	Columns []encode.Column
	// Tally counts the grades so far.
	Tally *Tally

	rubric rubric
}

// Run is a batch.Engine.
func (g *Grader) Run(ctx context.Context, p *producer.Producer, in dataset.Records, out batch.Outcomes) error {
	return p.Run(ctx, &source{rubric: g.rubric, in: in}, &sink{Grader: g, Outcomes: out})
}

// A source makes a row of each record, with the claim in its Note.
// A claim that needs a second search gets a row without a Note just before that.
type source struct {
	rubric rubric
	in     dataset.Records
	record dataset.Record
	note   []byte
	held   bool // the record's own row is still to come
}

func (s *source) Read(row *producer.Row) error {
	if !s.held {
		if err := s.in.Read(&s.record); err != nil {
			return err
		}
		var c claim
		var end solver.Board
		if s.record.Invalid == "" {
			c, end = s.rubric.examine(&s.record)
		}
		s.note = appendNote(s.note[:0], c, &s.record)
		if followUp, needed := c.followUp(s.record.Instance, end); needed {
			followUp.LengthOnly = true // its moves are never shown
			*row, s.held = producer.Row{Instance: followUp, ID: s.record.ID}, true
			return nil
		}
	}
	batch.FillRow(row, &s.record)
	row.Note, s.held = s.note, false
	return nil
}

// A sink makes one graded outcome of the rows that a source made of a record.
type sink struct {
	*Grader
	batch.Outcomes
	evidence evidence
	outcome  batch.Outcome
}

func (s *sink) Write(answer *producer.Answer) error {
	if len(answer.Row.Note) == 0 {
		s.evidence.followUp = answer.Result
		return nil
	}
	out := &s.outcome
	out.Fill(answer)
	c := readNote(answer.Row.Note, &out.Record)
	out.Extra = out.Extra[:0]
	if answer.Result.Status != solver.Invalid {
		s.evidence.instance, s.evidence.own = answer.Row.Instance, answer.Result
		m, err := s.rubric.mark(c, &s.evidence)
		if err != nil {
			return fmt.Errorf("board %v: %w", answer.Row.Instance.Cells, err)
		}
		out.Extra = s.rubric.fill(out.Extra, m)
		s.Tally.add(c, &s.evidence, m.grade)
	}
	s.evidence.followUp = solver.Result{}
	return s.Outcomes.Write(out)
}
