package source

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/solver"
)

// maxSheetRow is more text than a row of a puzzle takes.
const maxSheetRow = 1 << 10

var (
	// heading matches "Start:" and "Level 2", and lines that only rule, pad or close a quote.
	heading = regexp.MustCompile(`:$|^\pL+ #?\d+$|^[-=~,;]{2,}$|^"$`)
	// goalLabel matches "Goal", "# goal: first" and "Target state:".
	goalLabel = regexp.MustCompile(`(?i)^(goal|target)([ _](state|board|configuration|position))?\s*($|[:=])`)
)

// A line is a trimmed line of plain text.
type line struct {
	grid.Line
	text   []byte
	number int64
	remark bool // a comment or a heading
}

func (l *line) set(text []byte, number int64) {
	l.text, l.number = bytes.TrimSpace(text), number
	l.Line, l.remark = grid.Classify(l.text), false
	if l.Kind == solver.Marble || len(l.text) == 0 {
		return
	}
	if !l.Tidy {
		l.cutComment()
	}
	l.remark = l.Kind == 0 && (IsComment(l.text) || heading.Match(l.text)) || l.text[0] == '/' && IsComment(l.text)
}

// cutComment drops a comment that follows tiles.
func (l *line) cutComment() {
	if at := bytes.IndexByte(l.text, '#'); at > 0 {
		tiles := bytes.TrimSpace(l.text[:at])
		if kind := grid.Classify(tiles); kind.Kind == solver.Puzzle {
			l.text, l.Line = tiles, kind
		}
	}
}

func (l *line) skippable() bool { return len(l.text) == 0 || l.remark }

// labelsGoal looks at one letter first, which spares most lines the pattern.
func (l *line) labelsGoal() bool {
	if l.Tidy || l.Kind == solver.Marble {
		return false
	}
	words := bytes.TrimLeft(l.text, "#/ ")
	return len(words) > 0 && strings.IndexByte("GgTt", words[0]) >= 0 && goalLabel.Match(words)
}

// sizes reads a line of nothing but one or two whole numbers. One number of
// eight or nine digits is a board.
func (l *line) sizes() (numbers [2]int, n int) {
	if l.Kind != solver.Puzzle || l.Words > 2 || l.Words == 1 && (l.Width > 7 || l.text[0] == '0' && l.Width > 1) {
		return numbers, 0
	}
	for i, c := range l.text {
		switch {
		case c-'0' <= 9 && numbers[n] < 1<<27:
			numbers[n] = numbers[n]*10 + int(c-'0')
		case c != ' ' && c != '\t' && c != ',' || i == 0:
			return numbers, 0
		default:
			n = 1
		}
	}
	return numbers, l.Words
}

// spellBlank writes a 0 into a row's empty cell, if it has just one.
func spellBlank(text []byte) []byte {
	at := bytes.IndexAny(text, ",;\t")
	if at < 0 || len(text) > maxSheetRow {
		return text
	}
	delimiter := text[at : at+1]
	cells := bytes.Split(text, delimiter)
	isEmpty := func(cell []byte) bool { return len(bytes.TrimSpace(cell)) == 0 }
	blank := slices.IndexFunc(cells, isEmpty)
	if blank < 0 || slices.ContainsFunc(cells[blank+1:], isEmpty) {
		return text
	}
	cells[blank] = []byte("0")
	return bytes.Join(cells, delimiter)
}
