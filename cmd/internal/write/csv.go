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
	dialect
	kept  *read.Schema
	index map[string]int // of its Names

	members              rawjson.Object
	cells                [][]byte // the JSON of each kept column's value
	rest, value, scratch []byte
}

func newTable(e *encoder, kept *read.Schema) *table {
	t := &table{encoder: e, dialect: dialectOf(e.Options), kept: kept, index: map[string]int{}, cells: make([][]byte, len(kept.Names))}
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
		dst = t.appendValue(dst, cell)
	}
	for i := range t.fields {
		switch f := &t.fields[i]; {
		case !f.isIn(t.result.Status):
			dst = append(dst, t.delimiter)
		case f.numeric:
			dst = append(f.value(dst), t.delimiter)
		default:
			t.value = f.value(t.value[:0])
			dst = t.appendValue(dst, t.value)
		}
	}
	if t.Keep != nil {
		dst = t.appendCell(dst, t.rest)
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

// appendValue appends a cell with a value of JSON, and a delimiter.
func (t *table) appendValue(dst, json []byte) []byte {
	if len(json) > 1 && json[0] == '"' && isWord(json[1:len(json)-1]) {
		return append(append(dst, json[1:len(json)-1]...), t.delimiter)
	}
	return t.appendCell(dst, t.text(json))
}

// isWord reports whether a text is the same in a string of JSON and in a cell, as most are.
func isWord(text []byte) bool {
	for _, c := range text {
		if !wordBytes[c] {
			return false
		}
	}
	return true
}

var wordBytes = func() (is [256]bool) {
	for c := range is {
		is[c] = '0' <= c && c <= '9' || 'A' <= c && c <= 'Z' || 'a' <= c && c <= 'z' || c == '_'
	}
	return is
}()

// text returns a string without its quotes, null as nothing, and the rest as it is.
func (t *table) text(json []byte) []byte {
	if string(json) == "null" {
		return nil
	}
	return field.Value{Data: json}.Text(&t.scratch)
}

// AppendCSV appends a row of one or more cells, which are quoted and guarded as those of results are.
func AppendCSV(dst []byte, cells []string, o Options) []byte {
	d := dialectOf(o)
	for _, cell := range cells {
		dst = d.appendCell(dst, []byte(cell))
	}
	return append(dst[:len(dst)-1], '\n')
}

// A dialect says how cells are spelled.
type dialect struct {
	delimiter        byte
	guarded, escaped bool // formulas, and control characters
}

func dialectOf(o Options) dialect {
	d := dialect{delimiter: ',', guarded: !o.RawCSV, escaped: o.Terminal}
	if o.Format == TSV {
		d.delimiter = '\t'
	}
	return d
}

// appendCell appends a cell and a delimiter.
func (d dialect) appendCell(dst, text []byte) []byte {
	needsGuard := d.guarded && (isFormula(text) || looksGuarded(text))
	if d.escaped {
		text = rawjson.EscapeControls(text, "")
	}
	// A spreadsheet may start a cell, and so perhaps a formula, at a comma, a semicolon or a tab, whatever the format.
	needsQuotes := slices.ContainsFunc(text, func(c byte) bool { return c == ',' || c == '"' || c == ';' || c < ' ' })
	if needsQuotes {
		dst = append(dst, '"')
	}
	if needsGuard {
		dst = append(dst, '\'')
	}
	if !needsQuotes {
		return append(append(dst, text...), d.delimiter)
	}
	end := len(dst)
	dst = slices.Grow(dst, 2*len(text))[:end+2*len(text)] // room to double every byte, which spares a check for each
	for _, c := range text {
		dst[end], dst[end+1] = c, '"'
		end++
		if c == '"' {
			end++
		}
	}
	return append(dst[:end], '"', d.delimiter)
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
