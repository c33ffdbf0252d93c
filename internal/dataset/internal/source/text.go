package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// ErrProse breaks a row that is words rather than cells, as a title is.
var ErrProse = errors.New("the line is not a board")

// text reads boards from plain text. Grids follow this grammar, in which the
// first choice that makes a valid board wins, and else the first that fits:
//
//	text  = [count] {board}
//	board = size rows | line | rows
type text struct {
	window
	parser  grid.Parser
	current block
	sized   []int        // the rows under a size line
	spelled []byte       // the text of the last rows that spell joined
	board   solver.Board // and their board, if it is valid

	parted   bool        // set if the last line was empty
	packed   bool        // set once marble boards have followed each other wall to wall
	wide     bool        // set once a grid has had rows that could be boards
	lastSize grid.Shape  // that two numbers gave; when they come again, they are no row
	overflow grid.Script // of a board that was too large for the window, and goes on
	given    int64       // boards so far
	promised struct{ boards, line int64 }
}

func (t *text) Next(row *Row) error {
	for {
		err := t.next(row)
		if errors.Is(err, io.EOF) && t.given < t.promised.boards {
			row.Line = t.promised.line
			err, row.Broken = nil, fmt.Errorf("this line promises %d boards, but %d follow", t.promised.boards, t.given)
			t.promised.boards = 0
		}
		if err != nil {
			return err
		}
		if row.Broken != nil || len(row.Fields) > 0 {
			if row.Counted = t.promised.line > 0; row.Counted || !errors.Is(row.Broken, ErrProse) {
				t.given++
			}
			return nil
		}
	}
}

// next leaves row empty if the lines that it takes are no record.
func (t *text) next(row *Row) error {
	if t.paragraph(row) {
		return nil
	}
	l := t.at(0)
	if row.reset(l.number, true); l.Script != t.overflow {
		t.overflow = grid.Prose
	}
	taken := 1
	t.parted = len(l.raw) == 0
	switch a, b, numbers := l.numbers(); {
	case l.role == end && !errors.Is(l.err, grid.ErrTooLarge) && row.overlong(l.err) != nil:
		return l.err
	case l.role == end:
		row.fail(l.err, nil)
	case l.role != content || t.overflow != grid.Prose:
	case t.Format == plan.Numbered:
		t.numbered(row, l)
	case l.Script == grid.Prose:
		row.fail(ErrProse, l.text)
	case t.Format == plan.Sized:
		sizedLine(row, l.text)
	case t.Format == plan.Lines:
		t.take(row, t.spellLine(0))
	case numbers == 1 && !t.isSmallBoard():
		taken = t.afterNumber(row, a)
	case numbers == 2:
		taken = t.afterPair(row, grid.Shape{Rows: a, Cols: b})
	default:
		taken, _ = t.unsized(row, 0)
	}
	if taken == len(t.ahead) && t.size > maxWindow && taken > 1 {
		t.overflow = t.at(taken - 1).Script
	}
	t.drop(taken)
	return nil
}

// spell joins rows of the window, and reports whether they make a valid board.
func (t *text) spell(rows []int, flat grid.Shape) (valid bool) {
	t.spelled = t.spelled[:0]
	tidy := true
	for _, at := range rows {
		l := t.at(at)
		t.spelled, tidy = append(append(t.spelled, l.text...), '\n'), tidy && l.Tidy && l.Width == t.at(rows[0]).Width
	}
	t.spelled = t.spelled[:len(t.spelled)-1]
	if t.board, valid = t.parser.Valid(t.spelled, flat); valid || tidy {
		return valid
	}
	var raw []byte
	for _, at := range rows {
		raw = append(append(raw, t.at(at).raw...), '\n')
	}
	board, plain, err := t.parser.Mended(raw, flat)
	if err != nil || !grid.IsValid(board) {
		return false
	}
	t.board, t.spelled = board, append(t.spelled[:0], plain...)
	return true
}

// spellLine is spell for a board on one line, which may bring its own size.
func (t *text) spellLine(at int) bool {
	t.spelled = append(t.spelled[:0], t.at(at).text...)
	var err error
	t.board, err = t.parser.Parse(t.spelled, t.Flat)
	return err == nil && (t.parser.Proved() || grid.IsValid(t.board))
}

// take makes a record of what was last spelled.
func (t *text) take(row *Row, valid bool) {
	if row.add(boardName, t.spelled); valid {
		row.Board, row.Valid = t.board, true
	}
}

// unsized reads the board that starts at a line, and returns the place after it.
func (t *text) unsized(row *Row, at int) (next int, valid bool) {
	l := t.at(at)
	if t.isWholeBoard(l) {
		if valid = t.spellLine(at); !t.isWideRow(at, valid) {
			t.take(row, valid)
			return at + 1, valid
		}
	}
	b := t.block(at)
	rows, valid, err := b.height()
	switch {
	case err != nil:
		b.isBoard(0, rows)
		row.fail(err, t.spelled)
	case rows == 1 && l.Walls: // a lone row of # is a rule in a comment
	default:
		t.take(row, valid)
	}
	return b.rows[rows-1] + 1, valid
}

// isWideRow reports whether a line of many tiles is the top of a 9x9 puzzle or the
// like: most of its tiles, or of the next line's, are too high for one line. A line
// that is a board, or repeats a tile, waits for no second unless it counts up.
func (t *text) isWideRow(at int, isBoard bool) bool {
	l := t.at(at)
	if l.Script != grid.Numbers || l.Words < 9 || 2*l.Words > solver.MaxPuzzleCells {
		return false
	}
	if isBoard && !t.wide && (len(t.board.Cells) != 9 || !slices.IsSorted(t.board.Cells[:8])) { // a 9 became the blank
		return false
	}
	tiles := slices.Collect(grid.Tiles(l.cells))
	isHigh := func(tiles []byte) bool {
		return len(tiles) == l.Words && int(slices.Sorted(slices.Values(tiles))[l.Words/2]) > l.Words
	}
	distinct := len(slices.Compact(slices.Sorted(slices.Values(tiles)))) == len(tiles)
	if isHigh(tiles) || (t.wide || distinct && (!isBoard || slices.IsSorted(tiles))) && isHigh(slices.Collect(grid.Tiles(t.at(at+1).cells))) {
		t.wide = true
		return true
	}
	return false
}

// isWholeBoard reports whether a line is a board and not one of its rows.
func (t *text) isWholeBoard(l *line) bool {
	switch {
	case !l.Tidy && l.Words > 1 && (bytes.IndexByte(l.cells, '/') > 0 || bytes.Count(l.cells, []byte("]")) > 1 || l.Script == grid.Symbols && l.Width > 2*l.Words):
		return true
	case t.Flat != (grid.Shape{}) && t.Flat.Fits(l.Width):
		return true
	}
	return l.Script == grid.Numbers && (l.Width >= 9 || l.Words == 1 && l.Width > 3)
}

func (t *text) numbered(row *Row, l *line) {
	id, board := cutWord(l.text)
	if len(board) == 0 || l.Script == grid.Prose && grid.Classify(board).Script == grid.Prose {
		row.fail(ErrProse, l.text)
		return
	}
	row.add(idName, trimLabel(id))
	row.add(boardName, board)
}

// trimLabel drops the punctuation after the id that starts a line.
func trimLabel(word []byte) []byte {
	if n := len(word) - 1; n > 0 && strings.IndexByte(":.),", word[n]) >= 0 {
		return word[:n]
	}
	return word
}

// sizedLine reads a side, the tiles of a square, and perhaps those of its goal.
func sizedLine(row *Row, text []byte) {
	words := bytes.Fields(text)
	side, _ := grid.Tile(words[0])
	cells := int(side) * int(side)
	if side < 2 || len(words) != 1+cells && len(words) != 1+2*cells {
		row.fail(fmt.Errorf("%.20q is not the side of the %d tiles after it, nor of half of them", words[0], len(words)-1), text)
		return
	}
	if row.add(boardName, bytes.Join(words[1:1+cells], []byte(" "))); len(words) > 1+cells {
		row.add(goalName, bytes.Join(words[1+cells:], []byte(" ")))
	}
}
