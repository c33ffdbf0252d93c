// Package run joins users' files to a producer.
package run

import (
	"context"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// An Outcome is a record and what became of it.
type Outcome struct {
	Record        read.Record
	Result        solver.Result
	Extra         []string // see write.Writer.Write
	Batch, Worker string
	// Incomplete is set if Extra lacks a value because a further search gave up.
	Incomplete bool
	// Spared is set if the record was not searched, since the output keeps its earlier row.
	Spared bool
}

// Outcomes takes one Outcome for each record, in order.
type Outcomes interface {
	Write(*Outcome) error
	Flush() error
}

// An Engine is what a command does between reading and writing.
type Engine func(context.Context, *producer.Producer, read.Records, Outcomes) error

// Solve is the Engine that solves each record.
func Solve(ctx context.Context, p *producer.Producer, in read.Records, out Outcomes) error {
	return p.Run(ctx, Source(in), Sink(out))
}

// Source makes a row of each record.
func Source(in read.Records) producer.Source { return &source{in: in} }

type source struct {
	in     read.Records
	record read.Record
}

func (s *source) Read(row *producer.Row) error {
	err := s.in.Read(&s.record)
	FillRow(row, &s.record)
	row.Checked = true // a record that is not Invalid
	return err
}

// FillRow sets a row to a record, with the record's Kept as its Note.
func FillRow(row *producer.Row, r *read.Record) {
	row.Instance, row.ID, row.Note = r.Instance, r.ID, r.Kept
	row.Invalid, row.File, row.Line, row.Pause = r.Invalid, r.File, r.Line, r.Pause
}

// Sink makes an Outcome of each answer.
func Sink(out Outcomes) producer.Sink { return &sink{Outcomes: out} }

type sink struct {
	Outcomes
	outcome Outcome
}

func (s *sink) Write(answer *producer.Answer) error {
	s.outcome.Fill(answer)
	return s.Outcomes.Write(&s.outcome)
}

// Fill sets the outcome to an answer whose row FillRow made.
func (o *Outcome) Fill(answer *producer.Answer) {
	r, row := &o.Record, &answer.Row
	r.Instance, r.ID, r.Kept = row.Instance, row.ID, row.Note
	r.Invalid, r.File, r.Line = row.Invalid, row.File, row.Line
	o.Result, o.Batch, o.Worker = answer.Result, answer.Batch, answer.Worker
}
