// Package grade takes a data set's records through package grading and a producer.
//
// A record's replies are replayed as it is read. Their attempts wait in a queue
// while its searches are with the workers, and meet the results on the way out.
package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/run"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/producer"
)

// Options say what is graded, and how.
type Options struct {
	// MovesField or LengthField names the field, in the record or in the file of Answers.
	MovesField, LengthField string
	Answers                 string
	Pattern                 string
	// Score adds what was read and its score. NoSearch and Lazy imply it.
	Score bool
	// NoSearch searches nothing, and Lazy only what a verdict depends on.
	NoSearch, Lazy bool
	// GroupBy lists the fields by whose values the summary is split.
	GroupBy []string
}

// Field returns the name of the graded field in the input, if it is there.
func (o Options) Field() string {
	if o.Answers != "" {
		return ""
	}
	return cmp.Or(o.MovesField, o.LengthField)
}

// A Grader grades one run's records.
type Grader struct {
	// Tally counts the grades so far.
	Tally *Tally

	options Options
	reading grading.Options
	columns []column
	answers *answers // nil if they are in the records
}

// New checks the options, and adds the Grader's columns to the output's.
func New(o Options, output *write.Options) (g *Grader, err error) {
	o.Score = o.Score || o.NoSearch || o.Lazy
	g = &Grader{options: o, reading: grading.Options{Notation: output.Notation}}
	switch {
	case o.MovesField != "" && o.LengthField != "", o.MovesField+o.LengthField+o.Answers == "":
		return nil, errors.New("give one of --moves-field, to judge solutions, and --length-field, to judge lengths")
	case o.LengthField != "" && o.Score:
		return nil, errors.New("--score, --lazy and --no-search are for solutions, not for --length-field")
	}
	if g.reading.Pattern, err = compilePattern(o.Pattern); err != nil {
		return nil, err
	}
	g.Tally, g.columns = newTally(o, output.Notation), columnsOf(o, *output)
	if o.Answers != "" {
		if g.answers, err = readAnswers(o); err != nil {
			return nil, err
		}
		g.Tally.answers = g.answers
	}
	for _, c := range g.columns {
		output.Extra = append(output.Extra, c.Column)
	}
	return g, nil
}

// compilePattern returns nil for no pattern.
func compilePattern(text string) (pattern *regexp.Regexp, err error) {
	if text == "" {
		return pattern, nil
	}
	if pattern, err = regexp.Compile(text); err != nil {
		return nil, fmt.Errorf("--answer-pattern: %w", err)
	}
	if pattern.NumSubexp() == 0 {
		return nil, errors.New("--answer-pattern needs a group in parentheses, which holds the answer")
	}
	return pattern, nil
}

// Join returns the records with their answers, if those are in a file of their own.
func (g *Grader) Join(in read.Records) read.Records {
	if g.answers == nil {
		return in
	}
	return joined{in, g.answers}
}

// Run is a batch.Engine, for records that have passed Join.
func (g *Grader) Run(ctx context.Context, p *producer.Producer, in read.Records, out run.Outcomes) error {
	ctx, stopReplay := context.WithCancel(ctx)
	defer stopReplay()
	waiting := new(queue)
	replayer := grading.Replayer{Options: g.reading, OmitAnswer: !g.options.Score}
	rows := &source{Grader: g, ctx: ctx, in: in, waiting: waiting, replayer: replayer}
	return p.Run(ctx, rows, &sink{Grader: g, Outcomes: out, waiting: waiting})
}
