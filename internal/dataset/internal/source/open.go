package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/internal/grid"
)

// A Config is a plan, and what a source needs besides.
type Config struct {
	plan.Plan
	// Flat is the plan's Shape.
	Flat grid.Shape
	// Guide finds the records of a JSON document.
	Guide Guide
	// GoalLabel, if set, hears of a line that labels a goal, and may end the file.
	GoalLabel func(line []byte) error
	// Warn, if set, hears of each line that is passed over but could be a record.
	Warn func(line int64, message string)
}

// Open passes the lines that the plan skips, and returns the source of the rest.
func Open(in *stream.Text, c Config) (Source, Header, error) {
	from := lines{in, c}
	for n := c.SkippedLines(); n > 0; n-- {
		line, err := in.Line()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil && !errors.Is(err, stream.ErrTooLong) {
			return nil, Header{}, err
		}
		if line = bytes.Trim(line, " \t,;|"); len(line) > 0 && !IsComment(line) && !grid.IsRule(line) {
			from.warn("taking a line above the boards for a title")
		}
	}
	if c.Format == plan.Table {
		t := &table{lines: from, delimiter: c.DelimiterByte(), ragged: c.Header == ""}
		header, err := t.readHeader()
		return t, header, err
	}
	records := from.source()
	if c.IsText() && c.GoalField == plan.SecondGrid && c.Format != plan.Sized {
		records = &pairs{Source: records}
	}
	return records, Header{}, nil
}

func (l lines) source() Source {
	switch l.Format {
	case plan.JSONLines:
		return &jsonLines{lines: l}
	case plan.JSONValues:
		return &values{splitter: splitter{l.in}}
	case plan.JSONDocument:
		return &document{values: values{splitter: splitter{l.in}}, guide: l.Guide}
	case plan.PDDL:
		return &problems{lines: l}
	case plan.Positions:
		return &positions{lines: l}
	}
	return &text{window: window{lines: l}, parser: grid.Parser{Blank: l.Blank}}
}

// pairs makes every second board the goal of the one before.
type pairs struct {
	Source
	goal Row
}

func (p *pairs) Next(row *Row) error {
	if err := p.Source.Next(row); err != nil || errors.Is(row.Broken, ErrProse) {
		return err
	}
	*row = row.Clone()
	err := p.Source.Next(&p.goal)
	for err == nil && errors.Is(p.goal.Broken, ErrProse) {
		err = p.Source.Next(&p.goal)
	}
	switch {
	case errors.Is(err, io.EOF): // decoding says that the goal is missing
	case err != nil, row.Broken != nil:
		return err
	case p.goal.Broken != nil:
		row.fail(fmt.Errorf("goal: %w", p.goal.Broken), p.goal.Raw)
	default:
		row.add(goalName, p.goal.Fields[len(p.goal.Fields)-1].Value)
	}
	return nil
}

// A Buffer lets the first rows of a source be seen before they are read.
type Buffer struct {
	Source
	held []Row
	end  error
	size int
}

// Holding returns a Buffer of just one row.
func Holding(row Row) *Buffer { return &Buffer{held: []Row{row}, end: io.EOF} }

// Peek returns the next n rows, or fewer if the source ends or they are very large.
func (b *Buffer) Peek(n int) []Row {
	const enough = 8 << 20
	for row := new(Row); len(b.held) < n && b.end == nil && b.size < enough; {
		if b.end = b.Source.Next(row); b.end == nil {
			b.held = append(b.held, row.Clone())
			b.size += row.Size() + 48*len(row.Fields)
		}
	}
	return b.held[:min(n, len(b.held))]
}

// Held returns the number of rows that Peek has seen and Next has not.
func (b *Buffer) Held() int { return len(b.held) }

// End returns the error that follows the rows which Peek has seen, if one does.
func (b *Buffer) End() error { return b.end }

// Next implements Source.
func (b *Buffer) Next(row *Row) error {
	switch {
	case len(b.held) > 0:
		*row, b.held[0] = b.held[0], Row{}
		b.held, b.size = b.held[1:], b.size-row.Size()-48*len(row.Fields)
		return nil
	case b.end != nil:
		return b.end
	}
	return b.Source.Next(row)
}
