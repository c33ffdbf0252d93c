package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read/plan"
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
//
// Its methods take places in the window. Those that make a record return the place after it.
type text struct {
	window
	parser grid.Parser
	run    run
	sized  []int // the rows under a size line

	// The last rows that spell joined, their text, and what they make.
	scans    []*grid.Scan
	spelled  []byte
	board    solver.Board
	boardErr error

	wide     bool        // set once a grid has had rows that could be boards
	headed   bool        // set from a numbered heading to its board
	lastSize grid.Shape  // that two numbers gave; when they come again, they are no row
	overflow solver.Kind // of a board that was too large for the window, and goes on
	given    int64       // boards so far
	promised struct{ boards, line int64 }
}

func (t *text) Next(row *Row) error {
	for {
		err := t.next(row)
		if t.given < t.promised.boards && errors.Is(err, io.EOF) {
			row.Line = t.promised.line
			err, row.Broken = nil, fmt.Errorf("this line promises %d boards, but %d follow", t.promised.boards, t.given)
			t.promised.boards = 0
		}
		if err != nil {
			return err
		} else if row.Broken == nil && len(row.Fields) == 0 {
			continue
		}
		row.Announced, row.Layout, t.headed = t.headed || t.promised.line > 0, len(row.Fields), false
		if row.Broken == nil || t.promised.line > 0 || !errors.Is(row.Broken, ErrProse) {
			t.given++
		}
		return nil
	}
}

// next leaves row empty if the lines that it takes are no record.
func (t *text) next(row *Row) error {
	l, taken := t.at(0), 1
	row.Reset(l.number, true)
	if l.Kind != t.overflow {
		t.overflow = 0
	}
	switch a, b, numbers := l.numbers(); {
	case l.role == end && !errors.Is(l.err, grid.ErrTooLarge) && row.Overlong(l.err) != nil:
		return l.err
	case l.role == end:
		row.Fail(l.err, nil)
	case l.role == title:
		t.headed = slices.ContainsFunc(l.text, isDigit)
	case l.role != content || t.overflow != 0:
	case l.Kind == 0:
		row.Fail(ErrProse, l.text)
	case t.Format == plan.Sized:
		sizedLine(row, l.text)
	case t.Format == plan.Numbered:
		id, board := cutID(l.text)
		row.Add(IDName, id)
		t.headed = slices.ContainsFunc(id, isDigit)
		row.Add(BoardName, board)
	case numbers == 1 && !t.isSmallBoard():
		taken = t.afterNumber(row, a)
	case t.Format == plan.Lines:
		t.spell(t.Flat, 0)
		t.take(row)
	case numbers == 2:
		taken = t.afterPair(row, grid.Shape{Rows: a, Cols: b})
	default:
		taken = t.unsized(row, 0)
	}
	if taken == t.held && t.size > grid.MaxText && taken > 1 {
		t.overflow = t.at(taken - 1).Kind
	}
	t.drop(taken)
	return nil
}

// spell joins rows of the window, and reports whether they make a valid board.
func (t *text) spell(flat grid.Shape, rows ...int) bool {
	t.scans, t.spelled = t.scans[:0], t.spelled[:0]
	plain := true
	for _, at := range rows {
		l := t.at(at)
		t.scans = append(t.scans, &l.Scan)
		t.spelled = append(t.spelled, l.text...)
		t.spelled = append(t.spelled, '\n')
		plain = plain && l.Plain && l.width() > 1 && l.width() == len(t.scans[0].Cells)
	}
	t.spelled = t.spelled[:len(t.spelled)-1]
	if plain { // which spares a second scan
		t.board, t.boardErr = t.parser.Join(t.scans, flat)
		if t.boardErr == nil {
			return true
		}
	}
	t.board, t.boardErr = t.parser.Parse(t.spelled, flat)
	if len(rows) > 1 && grid.HasSpelling(t.board.Kind) { // whose leading spaces are lost by now
		t.board, t.boardErr = solver.Board{}, fmt.Errorf("a %s board needs a file of its own, or a line of its own", t.board.Kind)
	} else if t.boardErr != nil && !plain {
		// A gap may show only in the indent, and the brackets may be a larger array's.
		if board, err := new(t.Parser()).Join(t.scans, flat); err == nil {
			t.board, t.boardErr, t.spelled = board, nil, board.AppendRows(t.spelled[:0])
		}
	}
	return t.boardErr == nil
}

// take makes a record of what was last spelled.
func (t *text) take(row *Row) {
	row.Add(BoardName, t.spelled)
	row.Board, row.BoardErr = t.board, t.boardErr
}

// isAtStart reports whether a number could still be the count of boards.
func (t *text) isAtStart() bool { return t.given == 0 && t.promised.line == 0 }

// isSmallBoard reports whether the short number in the first line is a board.
func (t *text) isSmallBoard() bool {
	if width := t.at(0).width(); t.Flat != (grid.Shape{}) {
		return t.Flat.Fits(width) || t.spell(t.Flat, 0)
	} else if width != 4 || !t.spell(t.Flat, 0) {
		return false
	}
	next := t.at(t.content(1))
	return !t.isAtStart() || next.role == end || next.Words == 1 && next.width() == 4 // or else it is a count
}

// afterNumber reads what follows one number: a row of digits, a side or a count.
func (t *text) afterNumber(row *Row, n int) int {
	at, digits := t.content(1), t.at(0).width()
	next, square := t.at(at), grid.Shape{Rows: n, Cols: n}
	switch width := next.width(); {
	case t.Format == plan.Lines && t.isAtStart():
		t.promised.boards, t.promised.line = int64(n), row.Line
	case string(next.text) == "-1": // the place of the blank in the goal: the last
		at = t.content(at + 1)
		if side := t.at(at).width(); side*side == n+1 { // the number counts the tiles
			square = grid.Shape{Rows: side, Cols: side}
		}
		return t.takeSized(row, at, square)
	case digits > 1 && next.Kind == solver.Puzzle && next.Words == 1 && width == digits:
		return t.unsized(row, 0)
	case next.Kind != 0 && n > 1 && (width == n || width == n*n && n > 2 || width == n-1 && t.isSized(at, square)) &&
		(!t.isAtStart() || !t.startsOtherBoard(at, square)):
		return t.takeSized(row, at, square)
	case t.isAtStart() && (next.role != end || n == 0):
		t.promised.boards, t.promised.line = int64(n), row.Line
	default:
		row.Fail(fmt.Errorf("%d is neither a board nor the size of the next one", n), t.at(0).text)
	}
	return 1
}

// startsOtherBoard reports whether the lines from at on are no such square, but a
// size line or a board of another shape. Then the number above them is a count.
func (t *text) startsOtherBoard(at int, square grid.Shape) bool {
	switch rows, cols, n := t.at(at).numbers(); {
	case n == 2:
		return rows == cols || max(rows, cols) > 4 || t.isSized(t.content(at+1), grid.Shape{Rows: rows, Cols: cols})
	case t.at(at).Kind == solver.Puzzle && t.isSized(at, square):
		return false
	case n == 1:
		return t.at(t.content(at+1)).Words > 1
	}
	t.unsized(new(Row), at)
	return t.boardErr == nil && !square.Holds(t.board)
}

// afterPair reads what follows two numbers: a size, a side and -1, or a row.
func (t *text) afterPair(row *Row, size grid.Shape) int {
	if t.held == 1 && t.takeContestMarble(row, size) {
		return 1
	}
	at := t.content(1)
	next, square := t.at(at), grid.Shape{Rows: size.Rows, Cols: size.Rows}
	switch {
	case size == grid.Shape{} && errors.Is(next.err, io.EOF):
		return 1 // contests end their input with a size of 0 0
	case next.Kind != solver.Puzzle, size == square, size == t.lastSize, t.isSized(at, size):
		t.lastSize = size
		return t.takeSized(row, at, size)
	case (size.Cols == -1 || size.Cols == size.Rows*size.Rows-1) && size.Rows > 2 && next.width() > 1 && (next.width() > 2 || t.isSized(at, square)):
		return t.takeSized(row, at, square) // the second number puts the goal's blank last
	}
	isRow := next.width() == t.at(0).width() && (size.Cols != 2 || size.Rows <= 4)
	if taken := t.unsized(row, 0); t.boardErr == nil || isRow {
		return taken
	}
	row.Reset(row.Line, true)
	return t.takeSized(row, at, size)
}

// takeContestMarble is a shortcut for takeSized, for a flawless board that is all at
// hand. It gives the same row, so it does not matter how much happens to be.
func (t *text) takeContestMarble(row *Row, size grid.Shape) bool {
	rest := t.in.Unread()
	board, length := t.parser.MarbleRows(rest, size, "\n")
	if length == 0 || board.Rows != size.Rows || length == len(rest) || rest[length] != '\n' {
		return false
	}
	t.in.Skip(length + 1)
	row.Add(BoardName, rest[:length])
	row.Board, t.lastSize = board, size
	return true
}

// gather lists the rows that a size announces, and reads not a line more. It
// reports whether all are there, or all their cells in one line.
func (t *text) gather(at int, size grid.Shape) bool {
	t.sized = t.sized[:0]
	for first := t.at(at); len(t.sized) < size.Rows && t.at(at).role != end; at++ {
		l := t.at(at)
		if _, _, numbers := l.numbers(); len(t.sized) > 0 && l.Kind != 0 && (numbers > 0 && l.width() < size.Cols-1 || first.Kind != 0 && l.Kind != first.Kind) {
			break
		}
		if l.role == content || isMistyped(l, first) {
			t.sized = append(t.sized, at)
		}
		if first.Kind != 0 && first.width() == size.Rows*size.Cols {
			return true
		}
	}
	return len(t.sized) == size.Rows && size.Rows > 0
}

// isSized reports whether a valid puzzle of this size starts at a line.
func (t *text) isSized(at int, size grid.Shape) bool {
	width := t.at(at).width()
	plausible := size.Rows > 1 && (width == size.Cols || width == size.Cols-1 || width == size.Rows*size.Cols) && size.Rows*size.Cols <= solver.MaxPuzzleCells
	return plausible && t.gather(at, size) && t.spell(size, t.sized...) && size.Holds(t.board)
}

// takeSized makes a record of the rows under a size line.
func (t *text) takeSized(row *Row, at int, size grid.Shape) int {
	whole, next := t.gather(at, size), 1
	t.spelled = t.spelled[:0]
	if len(t.sized) > 0 {
		t.spell(size, t.sized...)
		next = t.sized[len(t.sized)-1] + 1
	}
	if !whole {
		row.Fail(fmt.Errorf("the size line promises %d rows, but %d follow", size.Rows, len(t.sized)), t.spelled)
		if len(t.sized) > 0 {
			row.Board, row.BoardErr = t.board, t.boardErr
		}
		return next
	}
	if (t.boardErr == nil || t.board.Rows > 1) && !size.Holds(t.board) {
		t.boardErr = fmt.Errorf("the size line says %s, but the board is %dx%d", size, t.board.Rows, t.board.Cols)
	}
	t.take(row)
	return next
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// trimLabel drops the punctuation after the id that starts a line.
func trimLabel(word []byte) []byte {
	if n := len(word) - 1; n > 0 && strings.IndexByte(":.),", word[n]) >= 0 && !grid.IsMarble(word) {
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
		row.Fail(fmt.Errorf("%.20q is not the side of the %d tiles after it, nor of half of them", words[0], len(words)-1), text)
		return
	}
	row.Add(BoardName, bytes.Join(words[1:1+cells], []byte(" ")))
	if len(words) > 1+cells {
		row.Add(GoalName, bytes.Join(words[1+cells:], []byte(" ")))
	}
}
