package grid

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"unicode"

	"github.com/fewest/fewest/internal/lazy"
	"github.com/fewest/fewest/solver"
)

// leastTiles must stand beside a letter that is the blank: an id such as 12a3 is no puzzle.
const leastTiles = 5

// A rewrite replaces a pattern, in a text that has one of the hints.
type rewrite struct {
	hints   string
	pattern func() *regexp.Regexp
	with    string
}

// rewrites strip what programs and people put round a board.
var rewrites = []rewrite{
	// A spreadsheet's ="013425786", '013425786 and 103,425,786.
	{`="'`, lazy.Regexp(`^[="' ]+(\d+)[" ]*$`), "$1"},
	{",. ", lazy.Regexp(`^\s*(\d{2,3})[,. ](\d{3})[,. ](\d{3})\s*$`), "$1$2$3"},
	// A label: "board =" or "Start:".
	{"=:", lazy.Regexp(`(?i)^\s*([a-z_]\w* *=|((initial|start|goal|target)([ _](state|board))?|board|state|puzzle|grid) *:)\s*`), ""},
	// NumPy's np.int64(7), and array([…], dtype=int8).
	{"(", lazy.Regexp(`np\.(?:u?int|float|str_)\d*\(([^()]*)\)`), "$1"},
	{"(", lazy.Regexp(`(np\.)?(array|tensor|matrix|list)\(`), ""},
	{")", lazy.Regexp(`\](,?\s*(shape=\([\d, ]*\)|dtype=[\w.]+))*\)`), "]"},
	// A line break that is spelled out.
	{`\`, lazy.Regexp(`\\n`), "\n"},
}

// Narrow makes ASCII of the characters that come with pasted, drawn or East Asian text.
func Narrow(text []byte) []byte {
	return bytes.Map(func(char rune) rune {
		switch {
		case char > unicode.MaxASCII && unicode.IsSpace(char):
			return ' '
		case char == '−':
			return '-'
		case char == '│', char == '║':
			return '|'
		case '！' <= char && char <= '～':
			return char - '！' + '!'
		}
		return char
	}, text)
}

// tidy narrows a text and applies the rewrites.
func tidy(text []byte) []byte {
	if len(text) > 8*maxCells {
		return text
	}
	text = Narrow(text)
	for _, r := range rewrites {
		if bytes.ContainsAny(text, r.hints) {
			text = r.pattern().ReplaceAll(text, []byte(r.with))
		}
	}
	return text
}

// sizePrefix matches "(4x4)", and a contest's size line.
var sizePrefix = lazy.Regexp(`^\s*(?:\(?(\d{1,3}) ?x ?(\d{1,3})[):]|(\d{1,3})(?:[ x]+(\d{1,3}))? *[\r\n#])`)

// parseMended reads a board that is decorated, follows its size, or is drawn.
func (p *Parser) parseMended(text []byte, flat Shape) (solver.Board, error) {
	text = tidy(text)
	if parts := sizePrefix().FindSubmatch(text); parts != nil {
		rows, _ := strconv.Atoi(string(parts[1]) + string(parts[3]))
		cols, _ := strconv.Atoi(string(parts[2]) + string(parts[4]))
		size := Shape{rows, cmp.Or(cols, rows)}
		if board, err := p.parseDrawn(text[len(bytes.TrimSuffix(parts[0], []byte("#"))):], size); err == nil && size.Holds(board) {
			return board, nil
		}
	}
	return p.parseDrawn(text, flat)
}

// parseDrawn is parse for a puzzle whose lines may have rules between them, and a gap.
func (p *Parser) parseDrawn(text []byte, flat Shape) (solver.Board, error) {
	if board, err := p.parse(text, flat); err == nil || len(text) > maxCells {
		return board, err
	}
	var lines []*Scan
	for line := range bytes.Lines(text) {
		if trimmed := bytes.TrimSpace(line); len(trimmed) > 0 && !IsRule(trimmed) {
			lines = append(lines, new(Scan))
			lines[len(lines)-1].ReadLine(bytes.TrimRight(line, "\r\n"), p.Blank)
		}
	}
	if len(lines) > 1 && lines[0].Kind == solver.Puzzle {
		if board, err := p.Join(lines, flat); err == nil {
			return board, nil
		}
	}
	return p.parse(text, flat) // its error says most
}

// IsRule reports whether a trimmed line only rules or pads, as +---+---+ does.
func IsRule(line []byte) bool {
	return len(line) > 1 && len(bytes.TrimLeft(line, "-=~,;+|: ─━═┌┬┐├┼┤└┴┘╔╦╗╠╬╣╚╩╝")) == 0
}

var blankWord = lazy.Regexp(`(?i)^([^\d]|blank|empty|space|gap)$`)

// hasLetterBlank reports whether the one odd word is the blank. The puzzle must
// then be whole, so a slip never becomes a blank.
func (s *Scan) hasLetterBlank() bool {
	return s.Kind == solver.Puzzle && len(s.odd) == 1 && len(s.Cells) > leastTiles && Distinct(s.Cells) == len(s.Cells) && blankWord().Match(s.odd[0])
}

// findGap returns the place of the cell that one row of a puzzle lacks, or a row of -1.
// The place shows by a space that is at least two wider than its like in the other rows,
// where a shorter number makes it only one wider. A row that just ends early may have
// lost any cell, unless gaps are known to be blanks.
func findGap(lines []*Scan, known bool) (row, col int) {
	row, width := -1, len(lines[0].Cells)
	for i, line := range lines {
		if n := len(line.Cells); n > width {
			row, width = 0, n
		} else if n < width && row < 0 {
			row = i
		}
	}
	if row < 0 || lines[row].Kind != solver.Puzzle || len(lines[row].Cells) != width-1 {
		return -1, 0
	}
	var before, between, after int // the widest in the other rows
	for i, line := range lines {
		if all := spaces(line.text); i != row && len(all) > 2 {
			before, between, after = max(before, all[0]), max(between, slices.Max(all[1:len(all)-1])), max(after, all[len(all)-1])
		}
	}
	var found []int
	for col, space := range spaces(lines[row].text) {
		if col == 0 && space >= before+2 || 0 < col && col < width-1 && space >= between+2 || col == width-1 && space >= after+2 {
			found = append(found, col)
		}
	}
	switch {
	case len(found) == 1 && between > 0:
		return row, found[0]
	case len(found) == 0 && known:
		return row, width - 1
	}
	return -1, 0
}

// spaces returns the width of the space before each word, and after the last.
// A delimiter counts as two spaces, so that an empty cell shows.
func spaces(line []byte) []int {
	widths := []int{0}
	for i := 0; i < len(line); i++ {
		switch n := wordLength(line[i:]); {
		case n > 0:
			widths, i = append(widths, 0), i+n-1
		case line[i] == ' ':
			widths[len(widths)-1]++
		case classOf[line[i]] == gap, classOf[line[i]] == divider:
			widths[len(widths)-1] += 2
		}
	}
	return widths
}
