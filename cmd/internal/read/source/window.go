package source

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/internal/lazy"
	"github.com/fewest/fewest/solver"
)

// A role is the part that a line plays in plain text.
type role uint8

const (
	content   role = iota // cells, or prose
	comment               // may stand within a board
	separator             // an empty line, or a rule
	title                 // ends a board
	end                   // of the text, or of the window
)

// A line is one of plain text. Its Kind is 0 unless it is content.
type line struct {
	grid.Scan
	role   role
	raw    []byte
	text   []byte // trimmed, and without a comment after its tiles
	number int64
	err    error // at the end
}

func (l *line) width() int { return len(l.Cells) }

// isWall reports whether the line is a marble row of nothing but walls.
func (l *line) isWall() bool {
	return l.Kind == solver.Marble && !slices.ContainsFunc(l.Cells, func(cell byte) bool { return cell != solver.Wall })
}

// above counts the tiles that are higher than n.
func (l *line) above(n int) (count int) {
	for _, tile := range l.Cells {
		if int(tile) > n {
			count++
		}
	}
	return count
}

// numbers reads a line of nothing but one or two whole numbers, such as 3, 5 5, 3x3
// or 3 -1, and counts them. One number of eight or nine digits is a board.
func (l *line) numbers() (a, b, n int) {
	if l.Kind != solver.Puzzle || l.Words > 2 || l.Words == 1 && (len(l.text) > 7 || l.text[0] == '0' && len(l.text) > 1) {
		return 0, 0, 0
	}
	first, second := l.text, []byte("0")
	n = 1
	if at := slices.IndexFunc(first, func(c byte) bool { return c == ' ' || c == '\t' || c == ',' || c == 'x' }); at >= 0 {
		first, second, n = first[:at], bytes.TrimLeft(first[at+1:], " \t"), 2
	}
	a, errA := strconv.Atoi(string(first))
	b, errB := strconv.Atoi(string(second))
	if errA != nil || errB != nil || a < 0 || b < -1 || max(a, b) > 1<<30 {
		return 0, 0, 0
	}
	return a, b, n
}

// A window holds the lines that are read but are not yet part of a record. It
// reads a line only when asked for it, and then waits, so no board depends on
// how much of the input happened to be at hand.
type window struct {
	lines
	ahead []*line // the first held are in the window, and the rest are spare
	held  int
	size  int
}

// lineCost is what a line takes besides its text.
const lineCost = 128

// full ends a window that has no room for another line.
var full = line{role: end, err: grid.ErrTooLarge}

// at returns line i of the window, or the line that ends it.
func (w *window) at(i int) *line {
	if i < w.held {
		return w.ahead[i]
	}
	return w.extend(i)
}

func (w *window) extend(i int) *line {
	for ; i >= w.held; w.held++ {
		switch {
		case w.held > 0 && w.ahead[w.held-1].role == end:
			return w.ahead[w.held-1]
		case w.size > grid.MaxText:
			return &full
		case w.held == len(w.ahead):
			w.ahead = append(w.ahead, new(line))
		}
		w.read(w.ahead[w.held])
		w.size += lineCost + len(w.ahead[w.held].raw)
	}
	return w.ahead[i]
}

// drop removes the first n lines.
func (w *window) drop(n int) {
	for _, l := range w.ahead[:n] {
		w.size -= lineCost + len(l.raw)
		if len(l.raw) > 4*lineCost {
			*l = line{} // too large to keep as a spare
		}
	}
	w.held -= n
	for i := range w.held {
		w.ahead[i], w.ahead[i+n] = w.ahead[i+n], w.ahead[i]
	}
}

// content returns the place of the first line from i on that is cells, prose or the end.
func (w *window) content(i int) int {
	for w.at(i).role != content && w.at(i).role != end {
		i++
	}
	return i
}

func (w *window) read(l *line) {
	text, err := w.in.Line()
	l.number, l.err, l.role = w.in.Number(), err, content
	if len(text) > grid.MaxText {
		text, l.err = nil, grid.ErrTooLarge
	}
	l.raw = append(l.raw[:0], text...)
	w.scan(l, l.raw)
	switch {
	case len(l.text) == 0:
		l.role = separator
	case !l.Plain:
		w.classify(l)
	case w.Format == plan.Numbered:
		w.labelsGoal(l.text)
	}
	if l.err != nil {
		l.role = end
	}
	if l.role != content {
		l.Kind = 0
	}
}

// scan reads the cells of a line, less any id.
func (w *window) scan(l *line, text []byte) {
	l.text = bytes.TrimSpace(text)
	if w.Format == plan.Numbered {
		_, text = cutID(l.text)
	}
	l.ReadLine(text, w.Blank)
}

// heading matches "Start:" and "Level 2", and a line that only opens or closes a quote or an array.
var heading = lazy.Regexp(`:$|^\pL+ #?\d{1,7}$|^[]["(),;]+$|^(shape|dtype)=.*\)$`)

// classify finds the role of a line that has more than cells.
func (w *window) classify(l *line) {
	if tiles, _, has := bytes.Cut(l.raw, []byte("#")); has && l.Kind != solver.Marble && grid.Line(tiles).Kind == solver.Puzzle && (w.Format != plan.Numbered || grid.Line(tiles).Words > 1) {
		w.scan(l, tiles)
	} else if w.Format == plan.Grids {
		w.unwrap(l)
	}
	switch isGoal := w.labelsGoal(l.text); {
	case grid.IsRule(l.text):
		l.role = separator
	case IsComment(l.text) && (w.Format != plan.Numbered || l.Kind == 0 || l.text[1] == ' '):
		l.role = comment
		w.passComment(l.text)
	case l.Kind == 0 && isClosing(l.text):
		l.role = title
		w.warn(closingNote)
	case w.Format == plan.Numbered && isDigit(l.text[0]): // "7:" is an id that lacks its board
	case l.Kind == 0 && (heading().Match(l.text) || isGoal):
		l.role = title
	}
}

// unwrap adds the lines over which NumPy spreads one long row.
func (w *window) unwrap(l *line) {
	if open := bytes.LastIndexByte(l.raw, '['); open < 0 || l.Kind != solver.Puzzle || bytes.IndexByte(l.raw[open:], ']') >= 0 {
		return
	}
	ahead := w.in.Ahead()
	for range 10 {
		whole, more, err := ahead.Extend()
		if err != nil || bytes.IndexByte(more, '[') >= 0 || len(whole) > grid.MaxText {
			return
		} else if bytes.IndexByte(more, ']') >= 0 {
			l.raw = append(l.raw[:0], bytes.Join(bytes.Fields(whole), []byte(" "))...)
			w.scan(l, l.raw)
			w.in.Follow(ahead)
			return
		}
	}
}

// cutID returns the id with which a line starts, up to a colon or else the first space, and the rest.
func cutID(text []byte) (id, rest []byte) {
	for _, colon := range [...]string{":", "："} {
		if id, rest, found := bytes.Cut(text, []byte(colon)); found {
			return bytes.TrimSpace(id), bytes.TrimSpace(rest)
		}
	}
	id, rest = cutWord(text)
	return trimLabel(id), rest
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
