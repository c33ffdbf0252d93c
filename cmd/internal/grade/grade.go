// Package grade takes a data set's records through package grading and a producer.
//
// A record's replies are replayed as it is read. Their attempts travel with
// its row while the workers search, and meet the results on the way out.
package grade

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/producer"
)

// The values of Options.Reader.
const (
	Strict   = "strict"
	Flexible = "flexible"
)

// Options say what is graded, and how.
type Options struct {
	// MovesField or LengthField names the field, in the record or in the file of Answers.
	MovesField, LengthField string
	Answers                 string
	// Encoding is that of the file of Answers, unless it is JSON.
	Encoding string
	// Reader is Strict or Flexible; "" is Flexible.
	Reader  string
	Pattern string
	// Judge is the contest problem whose rules apply and in whose form the answers are, or 0.
	Judge int
	// ShortestField names a field whose value is trusted as the shortest length.
	ShortestField string
	// Score adds what was read and its score. NoSearch and Lazy imply it.
	Score bool
	// NoSearch searches nothing, and Lazy only what a verdict depends on.
	NoSearch, Lazy bool
	// EndState adds the position that the answer leads to.
	EndState bool
	// GroupBy lists the fields by whose values the summary is split.
	GroupBy []string
	// Timeout bounds the replay of a record's replies; zero is no limit.
	Timeout time.Duration
	// Plot says that the summary is a plot, which needs the length of every board.
	Plot bool
}

// Field returns the name of the graded field in the input, if it is there.
func (o Options) Field() string {
	if o.Answers != "" {
		return ""
	}
	return cmp.Or(o.MovesField, o.LengthField)
}

// OtherFields lists the further fields that grading needs of a record: those
// of GroupBy, then the notation, then any ShortestField.
func (o Options) OtherFields() []string {
	if o.MovesField+o.LengthField+o.Answers == "" {
		return nil
	}
	fields := append(slices.Clip(o.GroupBy), "notation")
	if o.ShortestField != "" {
		fields = append(fields, o.ShortestField)
	}
	return fields
}

// A Grader grades one run's records.
type Grader struct {
	// Tally counts the grades so far.
	Tally *Tally

	options Options
	problem read.Problem
	labels  bool // it judges claims of a length, and not moves
	reading grading.Options
	columns []column
	answers *answers // nil if they are in the records
}

// New checks the options, and adds the Grader's columns to the output's.
func New(o Options, output *write.Options) (g *Grader, err error) {
	o.Score = o.Score || o.NoSearch || o.Lazy
	g = &Grader{options: o, reading: grading.Options{Notation: output.Notation, Strict: o.Reader == Strict}}
	if g.problem, err = read.ProblemOf(o.Judge); err != nil {
		return nil, err
	}
	g.labels = o.LengthField != "" || o.MovesField == "" && o.Judge != 0 && !g.problem.WithMoves
	if err := g.check(); err != nil {
		return nil, err
	}
	if g.reading.Pattern, err = compilePattern(o.Pattern); err != nil {
		return nil, err
	}
	g.Tally = newTally(o, g.labels, output.Notation)
	if o.Answers != "" {
		if g.answers, err = readAnswers(o, g.problem); err != nil {
			return nil, err
		}
		g.Tally.answers = g.answers
	}
	g.columns = g.columnsFor(*output)
	for _, c := range g.columns {
		output.Extra = append(output.Extra, c.Column)
	}
	return g, nil
}

func (g *Grader) check() error {
	switch o := g.options; {
	case o.MovesField != "" && o.LengthField != "", o.MovesField+o.LengthField+o.Answers == "":
		return errors.New("give one of --moves-field, to judge solutions, and --length-field, to judge lengths; or a file of --answers")
	case o.Reader != "" && o.Reader != Strict && o.Reader != Flexible:
		return fmt.Errorf("--reader is %s or %s, not %.40q", Strict, Flexible, o.Reader)
	case g.labels && o.EndState:
		return errors.New("--end-state is for solutions, and a length has no moves to play")
	case o.Plot && (o.Lazy || o.NoSearch) && o.ShortestField == "":
		return errors.New("a plot needs the length of every board; leave out --lazy and --no-search, or add --shortest-field")
	}
	return nil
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

// Given returns what a record that has passed Join gives to be graded, beside its instance.
func (g *Grader) Given(record *producer.Row) write.Additions {
	fields := read.FieldsOf(record)
	others := fields.Groups[len(g.options.GroupBy):]
	given := write.Additions{Field: fields.Field, Notation: textOf(others[0])}
	if g.options.ShortestField != "" {
		given.Shortest = textOf(others[1])
	}
	return given
}

// Join returns the records checked for grading, and with their answers if those are in a file of their own.
func (g *Grader) Join(in producer.Source) producer.Source {
	if g.answers != nil {
		in = &joined{in: in, answers: g.answers}
	}
	return checked{in, len(g.options.GroupBy)}
}

// Run grades records that have passed Join. Each answer to out has write.Additions.
func (g *Grader) Run(ctx context.Context, p *producer.Producer, in producer.Source, out producer.Sink) error {
	ctx, stopReplay := context.WithCancel(ctx)
	defer stopReplay()
	return p.Run(ctx, &source{Grader: g, ctx: ctx, in: in}, &sink{Grader: g, Sink: out})
}
