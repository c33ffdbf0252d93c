package source

import (
	"errors"
	"fmt"
	"io"

	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// isAtStart reports whether a number could still be the count of boards.
func (t *text) isAtStart() bool { return t.given == 0 && t.promised.line == 0 }

// isSmallBoard reports whether the short number in the first line is a board.
func (t *text) isSmallBoard() bool {
	if width := t.at(0).Width; t.Flat != (grid.Shape{}) {
		return t.Flat.Fits(width) || t.spellLine(0)
	} else if width != 4 || !t.spellLine(0) {
		return false
	}
	next := t.at(t.content(1))
	return !t.isAtStart() || next.role == end || next.Words == 1 && next.Width == 4 // or else it is a count
}

// afterNumber reads what follows one number: a row of digits, a side or a count.
// Like afterPair, it returns the number of lines that it took.
func (t *text) afterNumber(row *Row, n int) int {
	at, digits := t.content(1), t.at(0).Width
	next, square := t.at(at), grid.Shape{Rows: n, Cols: n}
	if string(next.text) == "-1" { // the place of the blank in the goal: the last
		at = t.content(at + 1)
		if next = t.at(at); next.Width*next.Width == n+1 { // the number counts the tiles
			square = grid.Shape{Rows: next.Width, Cols: next.Width}
		}
		return t.takeSized(row, at, square)
	}
	if digits > 1 && next.Script == grid.Numbers && next.Words == 1 && next.Width == digits {
		taken, _ := t.unsized(row, 0)
		return taken
	}
	fits := next.Script != grid.Prose && n > 1 && (next.Width == n || next.Width == n*n && n > 2 || next.Script == grid.Numbers && next.Width == n-1 && t.isSized(at, square))
	switch {
	case fits && (!t.isAtStart() || !t.startsOtherBoard(at, square)):
		return t.takeSized(row, at, square)
	case t.isAtStart() && (next.role != end || n == 0):
		t.promised.boards, t.promised.line = int64(n), row.Line
	default:
		row.fail(fmt.Errorf("%d is neither a board nor the size of the next one", n), t.at(0).text)
	}
	return 1
}

// startsOtherBoard reports whether the lines from at on are no such square, but a
// size line or a board of another shape. Then the number above them is a count.
func (t *text) startsOtherBoard(at int, square grid.Shape) bool {
	if rows, cols, n := t.at(at).numbers(); n == 2 {
		return rows == cols || max(rows, cols) > 4 || t.isSized(t.content(at+1), grid.Shape{Rows: rows, Cols: cols})
	}
	if t.at(at).Script == grid.Numbers && t.isSized(at, square) {
		return false
	} else if _, _, n := t.at(at).numbers(); n == 1 {
		return t.at(t.content(at+1)).Words > 1
	}
	_, valid := t.unsized(new(Row), at)
	return valid && !square.Holds(t.board)
}

// afterPair reads what follows two numbers: a size, a side and -1, or a row.
func (t *text) afterPair(row *Row, size grid.Shape) int {
	if t.contestMarble(row, size) {
		return 1
	}
	at := t.content(1)
	next, square := t.at(at), grid.Shape{Rows: size.Rows, Cols: size.Rows}
	switch {
	case size == grid.Shape{} && errors.Is(next.err, io.EOF):
		return 1 // contests end their input with a size of 0 0
	case next.Script != grid.Numbers, size == square, size == t.lastSize, t.isSized(at, size):
		t.lastSize = size
		return t.takeSized(row, at, size)
	case (size.Cols == -1 || size.Cols == size.Rows*size.Rows-1) && size.Rows > 2 && next.Width > 1 && (next.Width > 2 || t.isSized(at, square)):
		return t.takeSized(row, at, square) // the second number puts the goal's blank last
	}
	isRow := next.Width == t.at(0).Width && (size.Cols != 2 || size.Rows <= 4)
	if taken, valid := t.unsized(row, 0); valid || isRow {
		return taken
	}
	row.reset(row.Line, true)
	return t.takeSized(row, at, size)
}

// gather lists the rows that a size announces, and reads not a line more. It
// reports whether all are there, or all their cells in one line.
func (t *text) gather(at int, size grid.Shape) bool {
	t.sized = t.sized[:0]
	for first := t.at(at); len(t.sized) < size.Rows && t.at(at).role != end; at++ {
		l := t.at(at)
		if _, _, numbers := l.numbers(); len(t.sized) > 0 && l.Script != grid.Prose && (numbers > 0 && l.Width < size.Cols-1 || first.Script != grid.Prose && l.Script != first.Script) {
			break
		}
		if l.role == content || isMistyped(l, first) {
			t.sized = append(t.sized, at)
		}
		if first.Width == size.Rows*size.Cols {
			return true
		}
	}
	return len(t.sized) == size.Rows && size.Rows > 0
}

func (t *text) isSized(at int, size grid.Shape) bool {
	width := t.at(at).Width
	plausible := size.Rows > 1 && (width == size.Cols || width == size.Cols-1 || width == size.Rows*size.Cols) && size.Rows*size.Cols <= solver.MaxPuzzleCells
	return plausible && t.gather(at, size) && t.spell(t.sized, size) && size.Holds(t.board)
}

// takeSized makes a record of the rows under a size line, and returns the place after them.
func (t *text) takeSized(row *Row, at int, size grid.Shape) int {
	whole := t.gather(at, size)
	if len(t.sized) == 0 {
		row.fail(fmt.Errorf("the size line promises %d rows, but 0 follow", size.Rows), nil)
		return 1
	}
	if valid := t.spell(t.sized, size); whole {
		row.Shape = size
		t.take(row, valid)
	} else {
		row.fail(fmt.Errorf("the size line promises %d rows, but %d follow", size.Rows, len(t.sized)), t.spelled)
	}
	return t.sized[len(t.sized)-1] + 1
}
