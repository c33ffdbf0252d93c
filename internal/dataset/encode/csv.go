package encode

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/fewest/fewest/internal/dataset/internal/field"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
)

// A csvEncoder writes RFC 4180 with LF line ends.
type csvEncoder struct {
	protect  bool // against formulas
	terminal bool
	results  []Column
	kept     *keptColumns // nil if there are none
	scratch  []byte
}

func newCSVEncoder(o Options) *csvEncoder {
	c := &csvEncoder{protect: !o.RawCSV, terminal: o.Terminal, results: resultColumns(o)}
	if o.Keep != nil {
		c.kept = newKeptColumns(o.Keep)
	}
	return c
}

func (c *csvEncoder) header() (row []byte) {
	var titles []string
	for _, column := range c.results {
		titles = append(titles, column.Name)
	}
	if c.kept != nil {
		titles = slices.Concat(c.kept.Titles, titles, []string{field.Rest})
	}
	for _, title := range titles {
		row = append(c.appendCell(row, []byte(title)), ',')
	}
	return append(row[:len(row)-1], '\n')
}

// begin appends the cells of a kept record, each with a comma.
func (c *csvEncoder) begin(dst, record []byte) ([]byte, error) {
	if c.kept == nil {
		return dst, nil
	}
	err := c.kept.fit(record)
	for _, cell := range c.kept.cells {
		dst = append(c.appendJSON(dst, cell), ',')
	}
	return dst, err
}

// end completes a row that has this many of the result's cells.
func (c *csvEncoder) end(dst []byte, filled int) []byte {
	dst = appendCommas(dst, len(c.results)-filled)
	if c.kept == nil {
		return append(dst[:len(dst)-1], '\n')
	}
	return append(c.appendCell(dst, c.kept.rest), '\n')
}

// AppendCSV appends a row of one or more cells, which are quoted and guarded as those of results are.
func AppendCSV(dst []byte, cells []string, o Options) []byte {
	c := csvEncoder{protect: !o.RawCSV}
	for _, cell := range cells {
		dst = append(c.appendCell(dst, []byte(cell)), ',')
	}
	return append(dst[:len(dst)-1], '\n')
}

func appendCommas(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, ',')
	}
	return dst
}

// appendJSON writes a string as its text, null as nothing, and the rest as it is.
func (c *csvEncoder) appendJSON(dst, json []byte) []byte {
	if string(json) == "null" {
		return dst
	}
	return c.appendCell(dst, field.Value{Data: json}.Text(&c.scratch))
}

func (c *csvEncoder) appendCell(dst, text []byte) []byte {
	guard := ""
	if c.protect && isFormula(text) {
		guard = "'"
	}
	if c.terminal {
		text = rawjson.EscapeControls(text, "")
	}
	if !needsQuotes(text) {
		return append(append(dst, guard...), text...)
	}
	dst = append(append(dst, '"'), guard...)
	for _, b := range text {
		if dst = append(dst, b); b == '"' {
			dst = append(dst, b)
		}
	}
	return append(dst, '"')
}

// needsQuotes covers the delimiters of other locales too, where a spreadsheet
// would start a cell, and so perhaps a formula, in the middle of this one.
func needsQuotes(text []byte) bool {
	for _, c := range text {
		if c == ',' || c == '"' || c == ';' || c < ' ' {
			return true
		}
	}
	return false
}

// isFormula reports whether a spreadsheet would run the cell. Signed numbers,
// and boards that start with a blank of -1, can run nothing.
func isFormula(text []byte) bool {
	if len(text) > 0 && text[0] >= '0' && text[0] != '=' && text[0] != '@' {
		return false
	}
	trimmed := bytes.TrimLeft(text, " ")
	if len(trimmed) == 0 {
		return false
	}
	switch trimmed[0] {
	case '=', '@', '\t', '\r':
		return true
	case '+', '-':
		return !isNumber(trimmed) && len(bytes.Trim(trimmed[1:], "0123456789 ,;/_.\r\n")) > 0
	}
	return false
}

func isNumber(text []byte) bool {
	_, err := strconv.ParseFloat(string(text), 64)
	return err == nil
}
