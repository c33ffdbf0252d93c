package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/internal/lazy"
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

// A Header names a table's columns. Without one it is zero.
type Header struct {
	// Titles are as they stand, and Names distinct and never empty.
	Titles, Names []string
	// Shifted is set if there are more titles than the first row has cells, and
	// only spaces part them. Some may be words of one title.
	Shifted bool
}

// A table is read here and not by encoding/csv, which allocates for every row,
// knows no CR line ends, and loses the rest of the file to an unclosed quote.
type table struct {
	lines
	// delimiter parts the cells. A space stands for any run of spaces and tabs.
	delimiter byte
	names     [][]byte
	width     int    // the number of cells in the header or else the first row; 0 until then
	heading   []byte // the header's text; nil if there is none
	unescaped []byte // the cells that had doubled quotes
}

// readHeader reads the first row as the header, if the plan says that it is.
func (t *table) readHeader() (h Header, err error) {
	if t.Header != plan.Yes {
		return h, nil
	}
	var row Row
	if err := t.Next(&row); errors.Is(err, io.EOF) {
		return h, nil
	} else if err != nil {
		return h, err
	} else if row.Broken != nil {
		return h, fmt.Errorf("the header in line %d: %w", row.Line, row.Broken)
	}
	for _, cell := range row.Fields {
		h.Titles = append(h.Titles, string(cell.Value))
	}
	t.heading = bytes.Clone(row.Raw)
	if t.delimiter == ' ' {
		t.fitTitles(&h)
	}
	t.names, t.width = nil, len(h.Titles)
	seen := map[string]bool{}
	for i, title := range h.Titles {
		name := cmp.Or(strings.TrimSpace(title), ColumnName(i))
		for seen[name] {
			name = fmt.Sprintf("%s_%d", name, i+1)
		}
		h.Names, t.names, seen[name] = append(h.Names, name), append(t.names, []byte(name)), true
	}
	return h, nil
}

var wideGap = lazy.Regexp(`\s\s+|\t`)

// fitTitles matches titles that only spaces part to the first row. A title may have
// several words, if wider gaps part the titles.
func (t *table) fitTitles(h *Header) {
	var first Row
	ahead := table{lines: lines{in: t.in.Ahead()}, delimiter: ' '}
	switch titles := wideGap().Split(string(bytes.TrimSpace(t.heading)), -1); {
	case ahead.Next(&first) != nil || len(first.Fields) < 2:
	case len(first.Fields) == len(h.Titles)+1: // as pandas and R print their index
		h.Titles = slices.Insert(h.Titles, 0, "")
	case len(first.Fields) == len(titles) && len(titles) < len(h.Titles):
		h.Titles = titles
	default:
		h.Shifted = len(first.Fields) < len(h.Titles)
	}
}

func (t *table) Next(row *Row) error {
	for {
		line, err := t.in.Line()
		row.Reset(t.in.Number(), true)
		if err != nil {
			return row.Overlong(err)
		}
		if t.width == 0 {
			t.labelsGoal(line)
		}
		if t.isComment(line) {
			row.Remark = t.delimiter != ' ' && t.split(row, line) == nil && len(row.Fields) > 1 && len(row.Fields) == t.width
			if row.Remark {
				return nil
			}
			t.passComment(line)
			continue
		}
		switch err := t.read(row, line); {
		case err != nil || row.Broken != nil:
			return err
		case isEmpty(row, 0), row.Raw[0] == '|' && grid.IsRule(row.Raw): // as Markdown has under a header
		case bytes.Equal(row.Raw, t.heading) && bytes.ContainsFunc(t.heading, unicode.IsLetter): // one of numbers could be a board
			t.warn("passing over a line that repeats the header")
		case (t.delimiter == ' ' || isEmpty(row, 1)) && isClosing(row.Raw):
			t.warn(closingNote)
		default:
			if t.width == 0 && t.Header != "" { // otherwise titles may come first
				t.width = len(row.Fields)
			}
			row.Layout = len(row.Fields)
			return nil
		}
	}
}

// isComment spares a row whose first cell is a marble board or an id such as #7.
func (t *table) isComment(line []byte) bool {
	if len(line) == 0 || isDigit(line[0]) || !IsComment(line) && string(line) != "#" {
		return len(line) == 0
	}
	cell, _, more := bytes.Cut(line, []byte{t.delimiter})
	if !more || line[0] != '#' {
		return true
	}
	if t.delimiter == ' ' {
		return len(cell) < 2 || !isDigit(cell[1])
	}
	return len(cell) > 1 && (cell[1] == ' ' || cell[1] == '#') && IsComment(cell)
}

// IsSpace reports whether a text has nothing else. Its first byte mostly tells.
func IsSpace(text []byte) bool {
	return len(text) == 0 || (text[0] <= ' ' || text[0] > '~') && len(bytes.TrimSpace(text)) == 0
}

// isEmpty reports whether the cells from this one on hold only space.
func isEmpty(row *Row, from int) bool {
	for _, cell := range row.Fields[from:] {
		if !IsSpace(cell.Value) {
			return false
		}
	}
	return true
}

func (t *table) read(row *Row, line []byte) (err error) {
	row.Raw = line
	broken := t.split(row, line)
	if errors.Is(broken, errOpenQuote) {
		broken, err = t.continueRow(row)
	}
	if broken == nil && t.heading != nil && len(row.Fields) > t.width {
		if !isEmpty(row, t.width) {
			broken = fmt.Errorf("the row has %d cells, the header %d", len(row.Fields), t.width)
		}
		row.Fields = row.Fields[:t.width]
	}
	if broken != nil {
		row.Fail(broken, row.Raw)
	}
	return err
}

// continueRow adds lines to a row until its quotes are closed. If they do not
// close well, the row is broken and those lines are rows of their own.
func (t *table) continueRow(row *Row) (broken, err error) {
	broken = errOpenQuote
	for ahead := t.in.Ahead(); errors.Is(broken, errOpenQuote) && (t.width == 0 || len(row.Fields) <= t.width); {
		whole, line, err := ahead.Extend()
		switch {
		case len(whole) > stream.MaxRecord, errors.Is(err, io.EOF), errors.Is(err, stream.ErrTooLong), errors.Is(err, stream.ErrTooFar):
			return errOpenQuote, nil
		case err != nil:
			return nil, err
		case closingQuote(line) >= 0:
			broken = t.split(row, whole)
		}
		if broken == nil {
			row.Raw = whole
			t.in.Follow(ahead)
			return nil, nil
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
			more = len(text) > 0
		} else {
			cell, text, err = t.cut(text)
			more, text = len(text) > 0, text[min(len(text), 1):]
		}
		switch {
		case err != nil:
			return err
		case column == 0 && t.delimiter == ' ':
			cell = trimLabel(cell)
		case len(cell) > 1 && cell[0] == '\'' && isGuarded(cell):
			cell = cell[1:]
		}
		if column == len(t.names) {
			t.names = append(t.names, []byte(ColumnName(column)))
		}
		row.Add(t.names[column], cell)
	}
	return nil
}

// isGuarded reports whether a cell's apostrophe is there to keep a spreadsheet from running it.
func isGuarded(cell []byte) bool {
	rest := bytes.TrimLeft(cell, "' ")
	return len(rest) > 0 && strings.IndexByte("=+-@\t\r\n", rest[0]) >= 0
}

// cut returns the first cell and the rest from its delimiter on.
func (t *table) cut(text []byte) (cell, rest []byte, err error) {
	if len(text) > 1 && text[1] == t.delimiter && text[0] != '"' && text[0] != t.delimiter { // as most tiles are
		return text[:1], text[1:], nil
	}
	start := 0
	for start < len(text) && (text[start] == ' ' || text[start] == '\t') && text[start] != t.delimiter {
		start++
	}
	if start < len(text) && text[start] == '"' {
		return t.cutQuoted(text[start+1:])
	}
	if end := bytes.IndexByte(text, t.delimiter); end >= 0 {
		return text[:end], text[end:], nil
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
		t.unescaped = append(t.unescaped, cell[i])
		if cell[i] == '"' {
			i++
		}
	}
	return t.unescaped[start:], rest, nil
}

// closingQuote returns the offset of the first quote that is not doubled, or -1.
func closingQuote(text []byte) int {
	for from := 0; ; {
		at := bytes.IndexByte(text[from:], '"')
		if at < 0 {
			return -1
		} else if from += at + 2; from > len(text) || text[from-1] != '"' {
			return from - 2
		}
	}
}
