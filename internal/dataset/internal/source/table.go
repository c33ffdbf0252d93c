package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
)

// maxColumns bounds the memory of a row.
const maxColumns = 1 << 15

var (
	errOpenQuote  = errors.New("a quoted cell is never closed")
	errAfterQuote = errors.New("a quoted cell has text after its closing quote")
	errTooWide    = fmt.Errorf("the row has more than %d cells", maxColumns)
)

// ColumnName names column i, counted from 0, if no header does.
func ColumnName(i int) string { return "column_" + strconv.Itoa(i+1) }

// A table is read here and not by encoding/csv, which allocates for every row,
// knows no CR line ends, and loses the rest of the file to an unclosed quote.
type table struct {
	lines
	// delimiter parts the cells. A space stands for any run of spaces and tabs.
	delimiter byte
	header    []string // as it stands; nil if there is none
	names     [][]byte
	width     int    // the number of cells in the header or else the first row; 0 until then
	heading   []byte // the header's line, if it has a name in it
	ragged    bool   // set if titles may come first, so that the first row says nothing of the width
	line      []byte // the last row, if it has one line
	record    []byte // the text of a row of several lines
	unescaped []byte // the cells that had doubled quotes
}

func (t *table) Next(row *Row) error {
	for {
		line, err := t.in.Line()
		if row.reset(t.in.Number(), true); err != nil {
			return row.overlong(err)
		}
		if t.GoalLabel != nil && LabelsGoal(line) && (t.Header != plan.Yes || t.header == nil && statesGoal(line)) {
			if err := t.GoalLabel(line); err != nil {
				return err
			}
		}
		if t.isComment(line) {
			if row.Remark = t.delimiter != ' ' && t.split(row, line) == nil && len(row.Fields) > 1 && len(row.Fields) == t.width; row.Remark {
				return nil
			}
			t.passComment(line)
			continue
		}
		switch err := t.read(row, line); {
		case err != nil || row.Broken != nil:
			return err
		case t.heading != nil && bytes.Equal(line, t.heading):
			t.warn("passing over a line that repeats the header")
		case isEmpty(row, 0):
		case (t.delimiter == ' ' || isEmpty(row, 1)) && isClosing(line):
			t.warn(closingNote)
		default:
			if t.line = line; t.in.Number() > row.Line {
				t.line = nil // the window has moved on
			}
			if t.width == 0 && !t.ragged {
				t.width = len(row.Fields)
			}
			return nil
		}
	}
}

// isComment spares a row whose first cell is a marble board or an id such as #7.
func (t *table) isComment(line []byte) bool {
	if len(line) == 0 || !IsComment(line) && string(line) != "#" {
		return len(line) == 0
	}
	cell, _, more := bytes.Cut(line, []byte{t.delimiter})
	if !more || line[0] != '#' {
		return true
	}
	if t.delimiter == ' ' {
		return len(cell) < 2 || cell[1]-'0' > 9
	}
	return len(cell) > 1 && (cell[1] == ' ' || cell[1] == '#') && IsComment(cell)
}

// isEmpty reports whether the cells from this one on hold only space.
func isEmpty(row *Row, from int) bool {
	for _, cell := range row.Fields[from:] {
		if len(cell.Value) > 0 && (cell.Value[0]-'!' <= '~'-'!' || len(bytes.TrimSpace(cell.Value)) > 0) {
			return false
		}
	}
	return true
}

func (t *table) read(row *Row, line []byte) error {
	broken := t.split(row, line)
	if errors.Is(broken, errOpenQuote) {
		t.record = append(t.record[:0], line...)
		first := len(line)
		var failure error
		broken = t.in.Try(func() (broken error) {
			broken, failure = t.continueRow(row)
			return broken
		})
		if line = t.record; failure != nil {
			return failure
		} else if broken != nil {
			line = t.record[:first]
		}
	}
	if n := len(t.header); broken == nil && n > 0 && len(row.Fields) > n {
		if !isEmpty(row, n) {
			broken = fmt.Errorf("the row has %d cells, the header %d", len(row.Fields), n)
		}
		row.Fields = row.Fields[:n]
	}
	if broken != nil {
		row.fail(broken, line)
	}
	return nil
}

// continueRow adds lines to a row until its quotes are closed. If they do not
// close well, the row is broken and those lines were rows of their own.
func (t *table) continueRow(row *Row) (broken, err error) {
	for len(t.record) <= stream.MaxRecord && (t.width == 0 || len(row.Fields) <= t.width) {
		lineBreak, line, err := t.in.Continuation()
		if errors.Is(err, io.EOF) || errors.Is(err, stream.ErrTooLong) {
			break
		} else if err != nil {
			return nil, err
		}
		t.record = append(append(t.record, lineBreak...), line...)
		if closingQuote(line) < 0 {
			continue
		}
		if broken = t.split(row, t.record); broken == nil {
			return nil, nil
		} else if !errors.Is(broken, errOpenQuote) {
			break
		}
	}
	return errOpenQuote, nil
}

// split replaces the fields of row with the cells of text.
func (t *table) split(row *Row, text []byte) error {
	row.Fields, t.unescaped = row.Fields[:0], t.unescaped[:0]
	for more := true; more; {
		column := len(row.Fields)
		if column == maxColumns {
			return errTooWide
		}
		var cell []byte
		var err error
		if t.delimiter == ' ' {
			cell, text = cutWord(text)
			if more = len(text) > 0; column == 0 {
				cell = trimLabel(cell)
			}
		} else if cell, text, err = t.cut(text); err != nil {
			return err
		} else if more = len(text) > 0; more {
			text = text[1:]
		}
		if column == len(t.names) {
			t.names = append(t.names, []byte(ColumnName(column)))
		}
		row.add(t.names[column], cell)
	}
	return nil
}

// cut returns the first cell and the rest from its delimiter on.
func (t *table) cut(text []byte) (cell, rest []byte, err error) {
	start := 0
	for start < len(text) && text[start] == ' ' {
		start++
	}
	if start < len(text) && text[start] == '"' {
		return t.cutQuoted(text[start+1:])
	}
	for end, c := range text {
		if c == t.delimiter {
			return text[:end], text[end:], nil
		}
	}
	return text, nil, nil
}

func (t *table) cutQuoted(text []byte) (cell, rest []byte, err error) {
	end := closingQuote(text)
	if end < 0 {
		return nil, nil, errOpenQuote
	}
	cell, rest = text[:end], bytes.TrimLeft(text[end+1:], " ")
	if len(rest) > 0 && rest[0] != t.delimiter {
		return nil, nil, errAfterQuote
	}
	if bytes.IndexByte(cell, '"') < 0 {
		return cell, rest, nil
	}
	start := len(t.unescaped)
	for i := 0; i < len(cell); i++ {
		if t.unescaped = append(t.unescaped, cell[i]); cell[i] == '"' {
			i++
		}
	}
	return t.unescaped[start:], rest, nil
}

// closingQuote returns the offset of the first quote that is not doubled, or -1.
func closingQuote(text []byte) int {
	for i := 0; i < len(text); i++ {
		if text[i] == '"' {
			if i+1 == len(text) || text[i+1] != '"' {
				return i
			}
			i++
		}
	}
	return -1
}

// cutWord returns the first word of text, and the rest from the next word on.
func cutWord(text []byte) (word, rest []byte) {
	start := skipBlanks(text, 0)
	end := start
	for end < len(text) && text[end] != ' ' && text[end] != '\t' {
		end++
	}
	return text[start:end], text[skipBlanks(text, end):]
}

func skipBlanks(text []byte, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t') {
		i++
	}
	return i
}
