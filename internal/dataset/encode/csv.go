package encode

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/dataset/internal/field"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
)

// A table fits JSON objects into columns, and writes them as RFC 4180 with LF line ends.
type table struct {
	options       Options
	names, titles []string
	index         map[string]int // of names

	object        []byte // the row in hand
	members       rawjson.Object
	cells         [][]byte // the JSON of each column's value
	rest, scratch []byte
}

func newTable(o Options, kept *dataset.Schema, results rawjson.Object) *table {
	t := &table{options: o, names: slices.Clone(kept.Names), titles: slices.Clone(kept.Titles), index: map[string]int{}}
	for _, result := range results {
		t.names, t.titles = append(t.names, string(result.Name)), append(t.titles, string(result.Name))
	}
	if o.Keep != nil {
		t.titles = append(t.titles, field.Rest)
	}
	for i, name := range t.names {
		t.index[name] = i
	}
	t.cells = make([][]byte, len(t.names))
	return t
}

// appendRow appends the row in hand. Kept fields that have no column go into a last cell, as an object.
func (t *table) appendRow(dst []byte) ([]byte, error) {
	if err := t.members.Parse(t.object, nil); err != nil {
		return dst, err
	}
	clear(t.cells)
	rest := t.rest[:0]
	for i, member := range t.members {
		column, found := i, i < len(t.names) && t.names[i] == string(member.Name)
		if !found {
			column, found = t.index[string(member.Name)]
		}
		switch {
		case found && t.cells[column] == nil:
			t.cells[column] = member.Value
		case string(member.Name) == field.Rest:
			rest = append(rest, t.text(member.Value)...)
		case len(rest) == 0:
			rest = appendLastMember(append(rest, '{'), member)
		default:
			rest = appendLastMember(append(rest[:len(rest)-1], ','), member)
		}
	}
	for _, cell := range t.cells {
		dst = appendCell(dst, t.text(cell), &t.options)
	}
	if t.options.Keep != nil {
		dst, t.rest = appendCell(dst, rest, &t.options), rest
	}
	return append(dst[:len(dst)-1], '\n'), nil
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

// appendCell appends a cell and a comma.
func appendCell(dst, text []byte, o *Options) []byte {
	guard := ""
	if !o.RawCSV && isFormula(text) {
		guard = "'"
	}
	if o.Terminal {
		text = rawjson.EscapeControls(text, "")
	}
	// In other locales a spreadsheet would start a cell, and so perhaps a formula, at a semicolon or a tab.
	if !slices.ContainsFunc(text, func(c byte) bool { return c == ',' || c == '"' || c == ';' || c < ' ' }) {
		return append(append(append(dst, guard...), text...), ',')
	}
	dst = append(append(dst, '"'), guard...)
	for _, c := range text {
		if c == '"' {
			dst = append(dst, c)
		}
		dst = append(dst, c)
	}
	return append(dst, `",`...)
}

// isFormula reports whether a spreadsheet would run the cell. Signed numbers,
// and boards that start with a blank of -1, can run nothing.
func isFormula(text []byte) bool {
	for i, c := range text {
		switch c {
		case ' ':
		case '+', '-':
			_, err := strconv.ParseFloat(string(text[i:]), 64)
			return err != nil && len(bytes.Trim(text[i+1:], "0123456789 ,;/_.\r\n")) > 0
		default:
			return c == '=' || c == '@' || c == '\t' || c == '\r'
		}
	}
	return false
}
