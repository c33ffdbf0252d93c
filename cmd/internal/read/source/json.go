package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// A Decoder makes rows of JSON values.
type Decoder struct {
	parser   grid.Parser
	board    solver.Board
	unquoted []byte
	names    [][]byte // of the last row's fields
	layout   int
}

// NewDecoder returns the Decoder of boards in a dialect.
func NewDecoder(dialect grid.Dialect) *Decoder {
	return &Decoder{parser: grid.Parser{Dialect: dialect}}
}

// Decode overwrites row with an object's members. The object may be in a string,
// or be Python's. Any other value is a board.
func (d *Decoder) Decode(row *Row, text []byte, line int64) {
	row.Reset(line, false)
	row.Raw, d.board.Kind = text, 0
	var err error
	if bytes.HasPrefix(text, []byte("{")) {
		err = row.Fields.ParseLoosely(text, d)
	} else if err = rawjson.Check(text); err != nil || !bytes.HasPrefix(text, []byte(`"{`)) || row.Fields.ParseLoosely(rawjson.Unquote(text, &d.unquoted), nil) != nil {
		row.Fields, row.Bare = row.Fields[:0], true
		row.Add(BoardName, text)
	}
	if err != nil {
		row.Fail(err, text)
		return
	}
	if d.board.Kind != 0 {
		row.Board = d.board
	}
	if !slices.EqualFunc(d.names, row.Fields, func(name []byte, field rawjson.Member) bool { return bytes.Equal(name, field.Name) }) {
		d.names, d.layout = slices.Grow(d.names[:0], len(row.Fields))[:len(row.Fields)], d.layout+1
		for i, field := range row.Fields {
			d.names[i] = append(d.names[i][:0], field.Name...)
		}
	}
	row.Layout = d.layout
}

// Take implements rawjson.Shortcut.
func (d *Decoder) Take(name, rest []byte) (length int) {
	if string(name) == plan.Board {
		d.board, length = d.parser.Native(rest)
	}
	return length
}

// values reads JSON values that follow each other: a line each, or else any number of lines.
type values struct {
	lines
	*Decoder
	count int64 // the last record's line or, in a document, its number
}

func (v *values) Next(row *Row) (err error) {
	var text []byte
	if v.Format == plan.JSONLines {
		text, err = v.significant()
		v.count = v.in.Number()
	} else if _, err = v.peek(); err == nil {
		v.count++
		if v.Format == plan.JSONValues {
			v.count = v.in.Number() + 1
		}
		text, err = v.value()
	}
	if err != nil {
		row.Reset(v.count, false)
		return row.Overlong(err)
	}
	v.Decode(row, text, v.count)
	return nil
}

// peek passes space, commas and comments, and returns the byte that follows.
func (v *values) peek() (byte, error) {
	for comment := false; ; {
		text := v.in.Unread()
		for i, c := range text {
			comment = (comment || c == '/' || c == '#' || c == '`') && c != '\n' && c != '\r'
			if !comment && c != ',' && !rawjson.IsSpace(c) {
				v.in.Skip(i)
				return c, nil
			}
		}
		v.in.Skip(len(text))
		if err := v.in.Fill(); err != nil {
			return 0, err
		}
	}
}

// value consumes the value that peek found. It only matches brackets, so that
// a value that is broken inside costs just itself.
func (v *values) value() ([]byte, error) {
	const endless = 1 << 16 // the depth at which a value is no longer expected to close
	var match matcher
	for seen, tooLong := 0, false; ; {
		text := v.in.Unread()
		n, done := match.advance(text[seen:])
		seen += n
		tooLong = tooLong || seen > stream.MaxRecord
		if done || tooLong {
			v.in.Skip(seen)
			text, seen = text[:seen], 0
		}
		switch {
		case match.depth > endless:
			return nil, rawjson.ErrDeep
		case done && tooLong:
			return nil, stream.ErrTooLong
		case done:
			return text, nil
		}
		if err := v.in.Fill(); err != nil {
			return nil, unexpectedEnd(err)
		}
	}
}

func unexpectedEnd(err error) error {
	if errors.Is(err, io.EOF) {
		return errors.New("the JSON is truncated: it ends before its brackets close")
	}
	return err
}

// A matcher finds the end of one value in text that comes in pieces.
type matcher struct {
	depth                    int
	started, quoted, escaped bool
}

// advance returns how much of text belongs to the value, and whether it ends there.
func (m *matcher) advance(text []byte) (n int, done bool) {
	for i, c := range text {
		switch {
		case m.escaped:
			m.escaped = false
		case m.quoted:
			// No string holds a raw line break, so an unclosed one ends there.
			m.escaped, m.quoted = c == '\\', c != '"' && c != '\n'
			done = !m.quoted && m.depth == 0
		case m.depth == 0 && m.started && (c == ',' || c == ']' || c == '}' || rawjson.IsSpace(c)):
			return i, true
		case c == '"':
			m.quoted = true
		case c == '[' || c == '{':
			m.depth++
		case c == ']' || c == '}':
			m.depth--
			done = m.depth <= 0
		}
		m.started = true
		if done {
			return i + 1, true
		}
	}
	return len(text), false
}

// A document reads the elements of an array, or of each array of records in an object.
type document struct {
	values
	objects   int    // that are open
	last      string // the last string in one of them
	name      string // of the value that comes next
	inRecords bool
}

func (d *document) Next(row *Row) error {
	for {
		c, err := d.peek()
		name := d.name
		switch d.name = ""; {
		case err != nil && d.objects == 0 && !d.inRecords:
			return err
		case err != nil:
			return unexpectedEnd(err)
		case d.inRecords && c != ']':
			return d.values.Next(row)
		case d.inRecords, c == '[' && (d.objects == 0 || d.hasRecords(name)):
			d.inRecords = !d.inRecords
		case c == '{':
			d.objects++
		case d.objects == 0, c == ']':
			return fmt.Errorf("broken JSON: unexpected %q after record %d", []byte{c}, d.count)
		case c == '}':
			d.objects--
		case c == ':':
			d.name = d.last
		default:
			if err := d.pass(name); err != nil {
				return err
			}
			continue
		}
		d.in.Skip(1)
	}
}

// pass consumes a name, or the named value, which has no records but may be their goal.
func (d *document) pass(name string) error {
	value, err := d.value()
	if err != nil {
		return new(Row).Overlong(err)
	}
	isArray := value[0] == '['
	if value[0] == '"' && rawjson.Check(value) == nil {
		value = rawjson.Unquote(value, new([]byte))
		d.last = string(value)
	}
	if d.NoteGoal != nil && plan.HintsAtGoal(name) {
		if goal, _ := new(d.Parser()).Goal(value); isArray || len(goal.Board.Cells) >= 4 || goal.Layout != "" && goal.Layout != solver.Last {
			d.NoteGoal(name, goal)
		}
	}
	return nil
}

// hasRecords looks for one among the first elements of the array that comes next.
func (d *document) hasRecords(name string) bool {
	if plan.HintsAtGoal(name) || strings.EqualFold(name, d.BoardName()) || plan.IsOutput(name) {
		return false
	}
	ahead := values{lines: lines{in: d.in.Ahead()}, Decoder: NewDecoder(d.Dialect)}
	ahead.in.Skip(1)
	var row Row
	for range 100 {
		if c, _ := ahead.peek(); c == ']' { // Next meets any error
			break
		} else if err := ahead.Next(&row); err != nil || d.IsRecord(&row) {
			return err == nil || errors.Is(err, stream.ErrTooFar) // too large to pass over in silence
		}
	}
	return false
}
