package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
)

// A Config is a plan, and what a source needs besides.
type Config struct {
	plan.Plan
	// Flat is the plan's Shape.
	Flat grid.Shape
	// HasGoal is set if the user has said what to solve towards. Otherwise a
	// goal outside the records ends the file with a GoalError.
	HasGoal bool
	// IsRecord reports whether a row shows that its array in a JSON document is one of records.
	IsRecord func(*Row) bool
	// Warn, if set, hears of each line that is passed over but could be a record.
	Warn func(line int64, message string)
}

// A GoalError names what may be a goal outside the records.
type GoalError struct{ name, advice string }

func (e GoalError) Error() string {
	return fmt.Sprintf("%.80q stands beside the records and may be their goal; give the goal with --goal%s", e.name, e.advice)
}

// IsGoalError reports whether a file ended with one.
func IsGoalError(err error) bool { return errors.As(err, new(GoalError)) }

// Open passes the lines that the plan skips, and any header, and returns the rest.
func Open(in *stream.Text, c Config) (rows *Buffer, header Header, err error) {
	from := lines{in, c}
	for range c.SkippedLines() {
		line, err := in.Line()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil && !errors.Is(err, stream.ErrTooLong) {
			return nil, header, err
		}
		line = bytes.Trim(line, " \t,;|")
		if len(line) > 0 && !IsComment(line) && !grid.IsRule(line) {
			from.warn("taking a line above the boards for a title")
		}
	}
	rows = &Buffer{text: in}
	switch json := (values{lines: from, Decoder: NewDecoder(c.Blank)}); c.Format {
	case plan.Table:
		t := &table{lines: from, delimiter: c.DelimiterByte()}
		rows.Source = t
		header, err = t.readHeader()
	case plan.JSONLines, plan.JSONValues:
		rows.Source = &json
	case plan.JSONDocument:
		rows.Source = &document{values: json}
	case plan.PDDL:
		rows.Source = &problems{from}
	case plan.Positions:
		rows.Source = &positions{from}
	default:
		rows.Source = &text{window: window{lines: from}, parser: grid.Parser{Blank: c.Blank}}
	}
	if c.IsText() && c.GoalField == plan.SecondGrid && c.Format != plan.Sized {
		rows.Source = &pairs{Source: rows.Source}
	}
	return rows, header, err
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
	row.Layout = 0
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

// lines is the text that a source reads. Its methods deal with the lines that are no records in any format.
type lines struct {
	in *stream.Text
	Config
}

func (l *lines) warn(message string) {
	if l.Warn != nil {
		l.Warn(l.in.Number(), message)
	}
}

// IsComment reports whether a trimmed line is a comment or a code fence. A
// marble board's rows start with # too.
func IsComment(line []byte) bool {
	switch line[0] {
	case '#':
		return !grid.IsMarble(line)
	case '/':
		return bytes.HasPrefix(line, []byte("//"))
	case '`':
		return bytes.HasPrefix(line, []byte("```"))
	}
	return line[0] == 0x1a // the end-of-file mark of DOS
}

// passComment warns of a comment that reads like a record.
func (l *lines) passComment(line []byte) {
	if rest := bytes.TrimLeft(line, "#/ "); l.Warn != nil && len(rest) > 0 {
		if scan := grid.Line(rest); rest[0] == '{' || scan.Kind != 0 && len(scan.Cells) >= 9 {
			l.warn("passing over a comment that could be a record")
		}
	}
}

const closingNote = "passing over a closing line"

var (
	// closing matches "END OF DATA" and "-- eof --".
	closing = regexp.MustCompile(`(?i)^\W*(the )?(end( of [a-z ]+)?|eof|done|finish(ed)?|stop)\W*$`)
	// goalLabel matches "Goal", "# goal: first" and "Target state:".
	goalLabel = regexp.MustCompile(`(?i)^[#/ ]*(goal|target)([ _](state|board|configuration|position))?\s*($|[:=])`)
)

// isClosing, like labelsGoal, looks at one byte first, which spares most lines the pattern.
func isClosing(line []byte) bool {
	return len(line) < 40 && strings.IndexByte("EeTtDdFfSs-=*<", line[0]) >= 0 && closing.Match(line)
}

func labelsGoal(line []byte) bool {
	rest := bytes.TrimLeft(line, "#/ ")
	return len(rest) > 0 && strings.IndexByte("GgTt", rest[0]) >= 0 && goalLabel.Match(line)
}

// refuseGoal keeps a file from being solved towards the default goal past a line that labels another.
func (l *lines) refuseGoal(label []byte) error {
	if l.HasGoal || l.GoalField != "" {
		return nil
	}
	return GoalError{string(label), " or --goal-file, or --goal-field 2 if every second board is a goal"}
}

// significant returns the next line that is neither empty nor a comment, trimmed.
func (l *lines) significant() ([]byte, error) {
	for {
		line, err := l.in.Line()
		line = bytes.TrimSpace(line)
		switch {
		case err != nil:
			return nil, err
		case len(line) == 0:
		case line[0] == '{':
			return line, nil
		case IsComment(line), len(bytes.Trim(line, "# ")) == 0 && l.Format == plan.JSONLines:
			l.passComment(line)
		case isClosing(line):
			l.warn(closingNote)
		default:
			return line, nil
		}
	}
}

// Significant returns the next line that is neither empty nor a comment, trimmed, or nil.
func Significant(in *stream.Text) []byte {
	line, _ := (&lines{in: in}).significant() // an error stays, and the reader meets it
	return line
}
