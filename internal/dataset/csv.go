package dataset

import (
	"bytes"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
)

// A csvEncoder writes RFC 4180 with LF line ends.
type csvEncoder struct {
	protect  bool // against formulas
	terminal bool
	scratch  []byte
}

func (c *csvEncoder) appendHeader(dst []byte, titles []string) []byte {
	for _, title := range titles {
		dst = append(c.appendCell(dst, []byte(title)), ',')
	}
	return append(dst[:len(dst)-1], '\n')
}

// appendRow writes strings as their text, null as nothing, and the rest as JSON.
func (c *csvEncoder) appendRow(dst []byte, cells [][]byte) []byte {
	for _, cell := range cells {
		if cell != nil && string(cell) != "null" {
			dst = c.appendCell(dst, value{data: cell}.text(&c.scratch))
		}
		dst = append(dst, ',')
	}
	return append(dst[:len(dst)-1], '\n')
}

func (c *csvEncoder) appendCell(dst, text []byte) []byte {
	guard := ""
	if c.protect && isFormula(text) {
		guard = "'"
	}
	if c.terminal {
		text = escapeControls(text, "")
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

// escapeControls spells the control characters of UTF-8 text (C0, DEL and C1)
// as JSON would, but for those in except. It returns text itself if it has none.
func escapeControls(text []byte, except string) []byte {
	var escaped []byte
	start := 0
	for i, c := range text {
		size := 1
		if 0x80 <= c && c < 0xa0 && i > 0 && text[i-1] == 0xc2 {
			size = 2
		} else if c >= ' ' && c != 0x7f || strings.IndexByte(except, c) >= 0 {
			continue
		}
		escaped, start = rawjson.AppendEscape(append(escaped, text[start:i+1-size]...), c), i+1
	}
	if escaped == nil {
		return text
	}
	return append(escaped, text[start:]...)
}
