package main

import (
	"cmp"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/width"
)

// A table is rows of text under headings, which can be made to fit a terminal.
type table struct {
	headings []string
	rows     [][]string
	// ifEmpty stands in for a table with no rows.
	ifEmpty string
	// spare lists the columns to leave out, in that order, if there is no room for them.
	spare []string
	// shortened is the column of users' own text, which may be cut short. It may be none.
	shortened string
}

const (
	columnGap = 2
	// A shortened column gives up what it has beyond roomyText before any column
	// is left out, and the rest down to leastText afterwards.
	roomyText, leastText = 24, 8
)

func (t *table) add(cells ...string) {
	for i, cell := range cells {
		cells[i] = printable(cmp.Or(cell, "-"))
	}
	t.rows = append(t.rows, cells)
}

// lines lays the table out in this many columns of a terminal. If it has just one
// row, what does not fit follows on lines of its own.
func (t *table) lines(room int) (lines []string) {
	if len(t.rows) == 0 {
		return wrap(t.ifEmpty, room)
	}
	widths := t.widths(room)
	for _, row := range slices.Concat([][]string{t.headings}, t.rows) {
		var line strings.Builder
		for i, cell := range row {
			if widths[i] > 0 {
				cell = shorten(cell, widths[i])
				line.WriteString(cell + strings.Repeat(" ", widths[i]-textWidth(cell)+columnGap))
			}
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	for i, cell := range t.rows[0] {
		if len(t.rows) == 1 && textWidth(cell) > widths[i] && cell != "-" {
			lines = append(lines, wrap("  "+strings.ToLower(t.headings[i])+": "+cell, room)...)
		}
	}
	return lines
}

// widths has a zero for each column that is left out.
func (t *table) widths(room int) []int {
	widths := make([]int, len(t.headings))
	for _, row := range slices.Concat([][]string{t.headings}, t.rows) {
		for i, cell := range row {
			widths[i] = max(widths[i], textWidth(cell))
		}
	}
	excess := func() int {
		total := -columnGap
		for _, w := range widths {
			if w > 0 {
				total += w + columnGap
			}
		}
		return max(total-room, 0)
	}
	text := new(int)
	if i := slices.Index(t.headings, t.shortened); i >= 0 {
		text = &widths[i]
	}
	whole := *text
	*text = min(whole, roomyText)
	for _, heading := range t.spare {
		if excess() > 0 {
			widths[slices.Index(t.headings, heading)] = 0
		}
	}
	*text = whole
	*text = max(whole-excess(), min(whole, leastText))
	return widths
}

// textWidth counts the columns of a terminal, in which Chinese and emoji take two.
func textWidth(text string) (columns int) {
	for _, r := range text {
		columns++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			columns++
		}
	}
	return columns
}

// cut returns as much of the start of a text as fits, and the rest.
func cut(text string, room int) (start, rest string) {
	for i, r := range text {
		if room -= textWidth(string(r)); room < 0 && i > 0 {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

func shorten(text string, room int) string {
	if textWidth(text) <= room {
		return text
	}
	start, _ := cut(text, room-1)
	return start + "…"
}

// wrap breaks a text into lines, at spaces where it can.
func wrap(text string, room int) (lines []string) {
	for text != "" {
		line, rest := cut(text, room)
		if space := strings.LastIndexByte(line, ' '); rest != "" && strings.TrimSpace(line[:space+1]) != "" {
			line, rest = text[:space], text[space+1:]
		}
		lines, text = append(lines, line), rest
	}
	return lines
}

// outputWidth returns the columns of standard output. A pipe or file has no
// limit, so that a script misses nothing, unless COLUMNS gives one.
func outputWidth() int {
	if columns, _, err := term.GetSize(int(os.Stdout.Fd())); err == nil && columns > 0 {
		return columns
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		return columns
	}
	return math.MaxInt
}

func printLines(w io.Writer, lines []string) error {
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n")
	return err
}
