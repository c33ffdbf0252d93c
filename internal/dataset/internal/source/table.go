package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/fewest/fewest/internal/dataset/internal/stream"
)

// maxColumns bounds the memory of a row.
const maxColumns = 1 << 15

var (
	errOpenQuote  = errors.New("a quoted cell is never closed")
	errAfterQuote = errors.New("a quoted cell has text after its closing quote")
	errTooWide    = fmt.Errorf("the row has more than %d cells", maxColumns)
)

// A Dialect describes a table.
type Dialect struct {
	// Delimiter parts the cells. A space stands for any run of spaces and tabs.
	Delimiter byte
	// Names are the columns' names, if there is a header.
	Names []string
	// Width is the usual number of cells, or 0 if that is not known.
	Width int
}

// ColumnName names column i, counted from 0, if no header does.
func ColumnName(i int) string { return "column_" + strconv.Itoa(i+1) }

// A table is read here and not by encoding/csv, which allocates for every row,
// knows no CR line ends, and loses the rest of the file to an unclosed quote.
type table struct {
	Dialect
	in        *stream.Text
	names     [][]byte
	record    []byte // the text of a row of several lines
	unescaped []byte // the cells that had doubled quotes
}

// Table reads delimited rows, the header among them.
func Table(in *stream.Text, d Dialect) Source {
	t := &table{Dialect: d, in: in}
	for _, name := range d.Names {
		t.names = append(t.names, []byte(name))
	}
	return t
}

func (t *table) Next(row *Row) error {
	for {
		line, err := t.in.Line()
		row.reset(t.in.Number(), true)
		if err != nil {
			return row.overlong(err)
		}
		if t.isComment(line) {
			continue
		}
		if err := t.read(row, line); err != nil || row.Broken != nil || !isEmpty(row, 0) {
			return err
		}
	}
}

// isComment spares a row whose first cell is a marble board or an id such as #7.
func (t *table) isComment(line []byte) bool {
	if len(line) == 0 || !IsComment(line) && string(line) != "#" {
		return len(line) == 0
	}
	cell, _, more := bytes.Cut(line, []byte{t.Delimiter})
	if !more || line[0] != '#' {
		return true
	}
	if t.Delimiter == ' ' {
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
	if n := len(t.Names); broken == nil && n > 0 && len(row.Fields) > n {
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
	for len(t.record) <= stream.MaxRecord && (t.Width == 0 || len(row.Fields) <= t.Width) {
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
		if t.Delimiter == ' ' {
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
		if c == t.Delimiter {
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
	if len(rest) > 0 && rest[0] != t.Delimiter {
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
