package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/solver"
)

// A Style settles what a line of plain text leaves open.
type Style uint8

// The styles.
const (
	// Mixed takes long lines of tiles for boards, and short ones for the rows of
	// a square. Size lines are optional. The contests' own input is of this style.
	Mixed      Style = iota
	Sized            // two numbers are always a size, never a row of two tiles
	Numbered         // each line is an id and a board
	Lines            // each line is a board
	Paragraphs       // each run of lines is a board, and a first number is their count
	Sheet            // as Mixed, and an empty cell between commas, semicolons or tabs is the blank
)

// ErrProse breaks a row that is words rather than cells, as a title is.
var ErrProse = errors.New("the line is not a board")

type text struct {
	in     *stream.Text
	style  Style
	flat   grid.Shape
	onGoal func(label []byte) error

	line line  // the last one read; its text is valid until the next
	err  error // of that read
	held bool  // set if that is still to be used

	block    block
	carried  block // the start of the next board, which the last one took for its own
	parser   grid.Parser
	given    int64 // rows so far
	promised struct{ boards, line int64 }
}

// Text reads boards from plain text. Those on one line may have the shape flat.
// A line that labels a goal ends the text, if onGoal fails.
func Text(in *stream.Text, style Style, flat grid.Shape, onGoal func(label []byte) error) Source {
	return &text{in: in, style: style, flat: flat, onGoal: onGoal}
}

// advance makes t.line the next line.
func (t *text) advance() error {
	if t.held {
		t.held = false
		return t.err
	}
	var text []byte
	if text, t.err = t.in.Line(); t.style == Sheet {
		text = spellBlank(text)
	}
	if t.line.set(text, t.in.Number()); t.line.labelsGoal() {
		t.err = t.onGoal(t.line.text)
	}
	return t.err
}

// advanceToContent passes empty lines and comments.
func (t *text) advanceToContent() error {
	for {
		if err := t.advance(); err != nil || !t.line.skippable() {
			return err
		}
	}
}

func (t *text) Next(row *Row) error {
	for {
		err := t.next(row)
		if errors.Is(err, io.EOF) && t.given < t.promised.boards {
			row.Line = t.promised.line
			err, row.Broken = nil, fmt.Errorf("this line promises %d boards, but %d follow", t.promised.boards, t.given)
			t.promised.boards = 0
		}
		if err = row.overlong(err); err != nil {
			return err
		}
		if row.Broken != nil || len(row.Fields) > 0 {
			if !errors.Is(row.Broken, ErrProse) || t.promised.line > 0 {
				t.given++
			}
			return nil
		}
	}
}

func (t *text) next(row *Row) error {
	if t.carried.rows > 0 {
		t.block, t.carried = t.carried, block{}
		row.reset(t.block.line, true)
		return t.unsized(row)
	}
	err := t.advanceToContent()
	if row.reset(t.line.number, true); err != nil {
		return err
	}
	return t.record(row)
}

// record reads what starts with t.line. It leaves row empty if that is no record.
func (t *text) record(row *Row) error {
	switch numbers, n := t.line.sizes(); {
	case n == 1 && !t.isDigitBoard():
		return t.afterNumber(row, numbers[0])
	case t.style == Numbered:
		t.numbered(row)
	case t.line.Kind == 0:
		row.fail(ErrProse, t.line.text)
	case t.style == Lines:
		row.addBoard(t.line.text)
	case n == 2:
		return t.afterPair(row, grid.Shape{Rows: numbers[0], Cols: numbers[1]})
	case t.isWholeBoard():
		row.addBoard(t.line.text)
	default:
		t.block.start(&t.line)
		return t.unsized(row)
	}
	return nil
}

func (t *text) numbered(row *Row) {
	id, board := cutWord(t.line.text)
	if len(board) == 0 || t.line.Kind == 0 && grid.Classify(board).Kind == 0 {
		row.fail(ErrProse, t.line.text)
		return
	}
	row.add(idName, trimLabel(id))
	row.addBoard(board)
}

// trimLabel drops the punctuation after the id that starts a line.
func trimLabel(word []byte) []byte {
	if n := len(word) - 1; n > 0 && strings.IndexByte(":.),", word[n]) >= 0 {
		return word[:n]
	}
	return word
}

// isWholeBoard reports whether t.line is a board and not one of its rows.
func (t *text) isWholeBoard() bool {
	l := &t.line
	switch {
	case l.Words > 1 && bytes.IndexByte(l.text, '/') > 0:
		return true
	case t.style == Paragraphs:
		return false
	case t.flat != (grid.Shape{}) && t.flat.Fits(l.Width):
		return true
	}
	return l.Kind == solver.Puzzle && (l.Width >= 9 || l.Words == 1 && l.Width > 3)
}

// isDigitBoard reports whether the short number on t.line is a small board.
func (t *text) isDigitBoard() bool {
	if t.flat == (grid.Shape{}) && t.style != Lines {
		return false
	}
	board, err := t.parser.Parse(t.line.text, t.flat)
	return t.flat.Fits(t.line.Width) || err == nil && grid.IsPermutation(board.Cells)
}

// afterNumber tells a size from a count and from a row of digits by the next line.
func (t *text) afterNumber(row *Row, n int) error {
	t.block.start(&t.line)
	digits := t.line.Width
	if err := t.advanceToContent(); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	next, grids := &t.line, t.style == Mixed || t.style == Sized || t.style == Sheet || t.style == Paragraphs && !t.isAtStart()
	t.held = true
	switch _, sizes := next.sizes(); {
	case grids && digits > 1 && next.Kind == solver.Puzzle && next.Words == 1 && next.Width == digits:
		return t.unsized(row)
	case grids && next.Kind != 0 && (next.Width == n && (sizes != 2 || t.isSquareOfTwo()) || next.Width == n*n && n > 2):
		return t.sized(row, grid.Shape{Rows: n, Cols: n})
	case t.isAtStart() && (t.err == nil || n == 0):
		t.promised.boards, t.promised.line = int64(n), row.Line
	default:
		row.fail(fmt.Errorf("%d is neither a board nor the size of the next one", n), t.block.text)
	}
	return nil
}

// isAtStart reports whether a number could still be the count of boards.
func (t *text) isAtStart() bool { return t.given == 0 && t.promised.line == 0 }

// isSquareOfTwo reports whether t.line, which follows a 2, is the first row of
// a 2x2 puzzle and not the size of the first of two boards.
func (t *text) isSquareOfTwo() bool {
	pair, _ := t.line.sizes()
	return !t.isAtStart() || t.style != Sized && pair[0] != pair[1] && max(pair[0], pair[1]) <= 4
}

// afterPair tells a size from a row of two tiles by the next line.
func (t *text) afterPair(row *Row, size grid.Shape) error {
	if t.contestMarble(row, size) {
		return nil
	}
	t.block.start(&t.line)
	if err := t.advanceToContent(); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if t.held = true; size == (grid.Shape{}) && errors.Is(t.err, io.EOF) {
		return nil // contests end their input with a size of 0 0
	}
	if t.line.Kind == solver.Puzzle && t.line.Width == 2 && size.Rows != size.Cols && t.style != Sized && (size.Cols != 2 || size.Rows <= 4) {
		return t.unsized(row)
	}
	return t.sized(row, size)
}
