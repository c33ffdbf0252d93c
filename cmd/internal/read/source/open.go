package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/internal/lazy"
	"github.com/fewest/fewest/solver"
)

// A Config is a plan, and what a source needs besides.
type Config struct {
	plan.Plan
	// Dialect, Flat and Pattern are the plan's own values, parsed.
	Dialect grid.Dialect
	Flat    grid.Shape
	Pattern *regexp.Regexp
	// Forms lists those that the plan's Format may name.
	Forms []Form
	// IsRecord reports whether a row shows that its array in a JSON document is one of records.
	IsRecord func(*Row) bool
	// Warn, if set, hears of each line that is passed over but could be a record.
	Warn func(line int64, message string)
	// NoteGoal, if set, hears the label of what stands beside the records and may be their
	// goal, and that goal if the label comes with one.
	NoteGoal func(label string, goal grid.Goal)
}

// IsText reports whether the format is one of plain text, whose records are boards and not fields.
func (c *Config) IsText() bool {
	return c.form() >= 0 || slices.Contains([]string{plan.Grids, plan.Lines, plan.Numbered, plan.Sized, plan.Matches}, c.Format)
}

// Family names the format as the log does.
func (c *Config) Family() string {
	switch {
	case c.IsText(), c.Delimiter == "space":
		return plan.Text
	case c.Delimiter == "tab":
		return plan.TSV
	case c.Format == plan.JSONValues, c.Format == plan.JSONDocument:
		return plan.JSON
	}
	return c.Format
}

func (c *Config) form() int {
	return slices.IndexFunc(c.Forms, func(f Form) bool { return f.Name == c.Format })
}

// Parser returns a new parser of the file's boards.
func (c *Config) Parser() grid.Parser { return grid.Parser{Dialect: c.Dialect} }

// A Form is a layout of plain text that belongs to one game.
type Form struct {
	// Name is its --format, and Why the reason that inspect gives for it.
	Name, Why string
	// Starts reports whether a record of this form starts with the next line. Until some reading
	// fits, it is asked for each line that could start a board. It must read no further than it takes to tell.
	Starts func(ahead *stream.Text, c Config) bool
	// Open returns the records of the whole text, titles and all. They are Plain, and
	// have the field BoardName, and perhaps IDName and GoalName.
	Open func(in *stream.Text, c Config) Source
}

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
		if !from.labelsGoal(line) && len(line) > 0 && !IsComment(line) && !grid.IsRule(line) {
			from.warn("taking a line above the boards for a title")
		}
	}
	rows = &Buffer{text: in}
	switch json := (values{lines: from, Decoder: NewDecoder(c.Dialect)}); {
	case c.form() >= 0:
		rows.Source = c.Forms[c.form()].Open(in, c)
	case c.Format == plan.Table:
		t := &table{lines: from, delimiter: c.DelimiterByte()}
		rows.Source = t
		header, err = t.readHeader()
	case c.Format == plan.JSONLines, c.Format == plan.JSONValues:
		rows.Source = &json
	case c.Format == plan.JSONDocument:
		rows.Source = &document{values: json}
	case c.Format == plan.Matches:
		rows.Source = &matches{lines: from}
	default:
		rows.Source = &text{window: window{lines: from}, parser: c.Parser()}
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
		row.Fail(fmt.Errorf("goal: %w", p.goal.Broken), p.goal.Raw)
	default:
		row.Add(GoalName, p.goal.Fields[len(p.goal.Fields)-1].Value)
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
		return !grid.IsMarble(line) && !grid.IsSpelledRow(line)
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
	closing = lazy.Regexp(`(?i)^\W*(the )?(end( of [a-z ]+)?|eof|done|finish(ed)?|stop)\W*$`)
	// goalLabel matches "Goal", "# goal: first" and "Final board =", and a heading such as "Estado final:".
	goalLabel = lazy.Regexp(`(?i)^[#/ ]*(?:(?:(?:goal|target)(?:[ _]?(?:state|board|grid|configuration|position))?|(?:final|end)[ _]?(?:state|board|grid)|` +
		`目[标標]\pL*|목표[ \pL]*)\s*(?:$|[:=：](.*))|[\pL ]{0,20}\b(?:goal|target|final)\b[\pL ]{0,20}:$)`)
)

// isClosing, like labelsGoal, looks at one byte first, which spares most lines the pattern.
func isClosing(line []byte) bool {
	return len(line) < 40 && strings.IndexByte("EeTtDdFfSs-=*<", line[0]) >= 0 && closing().Match(line)
}

// labelsGoal reports whether a line labels a goal, and notes it unless that is the default one.
// Above a table, a label that only words follow is a title, such as "Target: beginners".
func (l *lines) labelsGoal(line []byte) bool {
	rest := bytes.TrimLeft(line, "#/ ")
	if len(rest) == 0 || rest[0] < utf8.RuneSelf && strings.IndexByte("GgTtFfEe", rest[0]) < 0 && rest[len(rest)-1] != ':' || !goalLabel().Match(line) {
		return false
	}
	stated := goalLabel().FindSubmatch(line)[1]
	goal, err := new(grid.Parser).Goal(stated)
	if err != nil && l.Format == plan.Table && (len(stated) > 0 || l.Header == plan.Yes) {
		return false
	} else if l.NoteGoal != nil && goal.Layout != solver.Last {
		l.NoteGoal(string(line), goal)
	}
	return true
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
			l.labelsGoal(line)
		case isClosing(line):
			l.warn(closingNote)
		default:
			return line, nil
		}
	}
}

// Significant returns the next line that is neither empty nor a comment, trimmed.
func Significant(in *stream.Text) ([]byte, error) { return (&lines{in: in}).significant() }
