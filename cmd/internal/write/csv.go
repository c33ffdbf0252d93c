package write

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/read/field"
)

// A table writes an encoder's rows as RFC 4180 with LF line ends, and for TSV with tabs: the kept record's
// cells, the result's, and one with the kept fields that have no column, as an object.
type table struct {
	*encoder
	kept  *read.Schema
	index map[string]int // of its Names

	members              rawjson.Object
	cells                [][]byte // the JSON of each kept column's value
	rest, value, scratch []byte
}

func newTable(e *encoder, kept *read.Schema) *table {
	t := &table{encoder: e, kept: kept, index: map[string]int{}, cells: make([][]byte, len(kept.Names))}
	for i, name := range kept.Names {
		t.index[name] = i
	}
	return t
}

func (t *table) header() []byte {
	titles := slices.Clone(t.kept.Titles)
	for _, column := range t.columns {
		titles = append(titles, string(column.Name))
	}
	if t.Keep != nil {
		titles = append(titles, field.Rest)
	}
	return AppendCSV(nil, titles, t.Options)
}

// appendRow appends the encoder's row in hand, or sets its err.
func (t *table) appendRow(dst []byte) []byte {
	t.fitKept()
	for _, cell := range t.cells {
		dst = appendCell(dst, t.text(cell), &t.Options)
	}
	for i := range t.fields {
		switch f := &t.fields[i]; {
		case !f.isIn(t.result.Status):
			dst = append(dst, t.delimiter())
		case f.numeric:
			dst = append(f.value(dst), t.delimiter())
		default:
			t.value = f.value(t.value[:0])
			dst = appendCell(dst, t.text(t.value), &t.Options)
		}
	}
	if t.Keep != nil {
		dst = appendCell(dst, t.rest, &t.Options)
	}
	return append(dst[:len(dst)-1], '\n')
}

// fitKept sets cells and rest.
func (t *table) fitKept() {
	clear(t.cells)
	t.rest = t.rest[:0]
	if t.Keep == nil || len(t.record.Note) == 0 {
		return
	}
	t.err = t.members.Parse(t.record.Note, nil)
	for i, member := range t.members {
		column, found := i, i < len(t.cells) && t.kept.Names[i] == string(member.Name)
		if !found {
			column, found = t.index[string(member.Name)]
		}
		switch {
		case found && t.cells[column] == nil:
			t.cells[column] = member.Value
		case string(member.Name) == field.Rest:
			t.rest = append(t.rest, t.text(member.Value)...)
		case len(t.rest) == 0:
			t.rest = appendLastMember(append(t.rest, '{'), member)
		default:
			t.rest = appendLastMember(append(t.rest[:len(t.rest)-1], ','), member)
		}
	}
}

func appendLastMember(dst []byte, member rawjson.Member) []byte {
	return append(append(append(rawjson.AppendString(dst, member.Name), ':'), member.Value...), '}')
}

// text returns a string without its quotes, null as nothing, and the rest as it is.
func (t *table) text(json []byte) []byte {
	if string(json) == "null" {
		return nil
	}
	return field.Value{Data: json}.Text(&t.scratch)
}

// AppendCSV appends a row of one or more cells, which are quoted and guarded as those of results are.
func AppendCSV(dst []byte, cells []string, o Options) []byte {
	for _, cell := range cells {
		dst = appendCell(dst, []byte(cell), &o)
	}
	return append(dst[:len(dst)-1], '\n')
}

func (o *Options) delimiter() byte {
	if o.Format == TSV {
		return '\t'
	}
	return ','
}

// appendCell appends a cell and a delimiter.
func appendCell(dst, text []byte, o *Options) []byte {
	guard := ""
	if !o.RawCSV && (isFormula(text) || looksGuarded(text)) {
		guard = "'"
	}
	if o.Terminal {
		text = rawjson.EscapeControls(text, "")
	}
	// A spreadsheet may start a cell, and so perhaps a formula, at a comma, a semicolon or a tab, whatever the format.
	if !slices.ContainsFunc(text, func(c byte) bool { return c == ',' || c == '"' || c == ';' || c < ' ' }) {
		return append(append(append(dst, guard...), text...), o.delimiter())
	}
	dst = append(append(dst, '"'), guard...)
	for _, c := range text {
		if c == '"' {
			dst = append(dst, c)
		}
		dst = append(dst, c)
	}
	return append(dst, '"', o.delimiter())
}

// isFormula reports whether a spreadsheet would run the cell. Signed numbers,
// and boards that start with a blank of -1, can run nothing.
func isFormula(text []byte) bool {
	for i, c := range text {
		switch c {
		case ' ', '\n':
		case '+', '-':
			_, err := strconv.ParseFloat(string(text[i:]), 64)
			return err != nil && len(bytes.Trim(text[i+1:], "0123456789 ,;/_.\r\n")) > 0
		default:
			return c == '=' || c == '@' || c == '\t' || c == '\r'
		}
	}
	return false
}

// looksGuarded reports whether a cell starts with an apostrophe that the reader would take for a guard and remove.
func looksGuarded(text []byte) bool {
	if len(text) == 0 || text[0] != '\'' {
		return false
	}
	return bytes.IndexAny(bytes.TrimLeft(text, "' "), "=+-@\t\r\n") == 0
}
