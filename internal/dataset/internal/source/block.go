package source

import (
	"errors"
	"fmt"
	"io"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/solver"
)

const (
	// maxBoardText is many times what the largest board takes in any spelling.
	maxBoardText = 1 << 20
	// minWalled is the width from which a row of walls is no accident.
	minWalled = 5
)

// A block gathers the lines of one board.
type block struct {
	text        []byte
	line        int64
	rows        int
	first, last grid.Line
	inside      bool // set once a row is more than walls
	walled      bool // set while the rows make the top and sides of a border
	ended       bool // set if the line in hand is past a gap, and no row of this board
	spaced      bool // set if empty lines part the rows
}

func (b *block) start(l *line) {
	*b = block{text: b.text[:0], line: l.number}
	b.add(l)
}

func (b *block) add(l *line) {
	if b.rows == 0 {
		b.first, b.walled = l.Line, l.Walls && l.Width >= minWalled
	} else if len(b.text) <= maxBoardText {
		b.text = append(b.text, '\n')
	}
	if len(b.text) <= maxBoardText {
		b.text = append(b.text, l.text...)
	}
	b.rows++
	b.walled = b.walled && l.text[0] == solver.Wall && l.text[len(l.text)-1] == solver.Wall
	b.last, b.inside = l.Line, b.inside || !l.Walls
}

// isOpen reports whether the board's border lacks only its bottom.
func (b *block) isOpen() bool { return b.walled && !b.last.Walls }

// mistyped reports whether what looks like a comment is a row with strange cells.
func (b *block) mistyped(l *line) bool {
	return b.first.Kind == solver.Marble && l.Words == 1 && len(l.text) == b.first.Width
}

// addBoard adds the text of a board, unless no board has that much.
func (r *Row) addBoard(text []byte) {
	if len(text) > maxBoardText {
		r.fail(grid.ErrTooLarge, text)
		return
	}
	r.add(boardName, text)
}

// contestMarble is a shortcut for sized, for a flawless board that is all at hand.
func (t *text) contestMarble(row *Row, size grid.Shape) bool {
	rest := t.in.Unread()
	board, length := t.parser.MarbleRows(rest, size, '\n')
	if length == 0 || length == len(rest) || rest[length] != '\n' {
		return false
	}
	t.in.SkipLines(length+1, size.Rows)
	row.add(boardName, rest[:length])
	row.Board, row.Shape = board, size
	return true
}

// sized reads the rows that a size line announced, and not a line more.
func (t *text) sized(row *Row, size grid.Shape) error {
	b := &t.block
	*b = block{text: b.text[:0]}
	for b.rows < size.Rows && (b.rows != 1 || b.first.Width != size.Rows*size.Cols) {
		if err := t.advance(); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if t.err != nil || b.rows > 0 && t.startsAnother(size.Cols) {
			t.held = true
			break
		}
		if !t.line.skippable() || b.mistyped(&t.line) {
			b.add(&t.line)
		}
	}
	switch row.Shape = size; {
	case b.rows == 1 && b.first.Width == size.Rows*size.Cols:
	case b.rows != size.Rows || b.rows == 0:
		row.fail(fmt.Errorf("the size line promises %d rows, but %d follow", size.Rows, b.rows), b.text)
		return nil
	}
	row.addBoard(b.text)
	return nil
}

// startsAnother reports whether t.line cannot be a row of the board in hand.
func (t *text) startsAnother(cols int) bool {
	if t.line.Kind == 0 {
		return false
	}
	if _, n := t.line.sizes(); n > 0 && t.line.Width < cols-1 {
		return true
	}
	return t.block.first.Kind != 0 && t.line.Kind != t.block.first.Kind
}

// unsized reads the rest of a board whose first rows are in the block.
func (t *text) unsized(row *Row) error {
	b := &t.block
	for !t.isComplete() {
		if err := t.advanceInBlock(); err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, stream.ErrTooLong) {
			return err
		}
		if t.err != nil || b.ended || !t.continuesBlock() {
			t.held = true
			break
		}
		b.add(&t.line)
	}
	if b.rows == 1 && !b.inside { // a lone row of # is a rule in a comment
		return nil
	}
	if b.first.Kind == solver.Puzzle && !t.held && !b.spaced && b.rows == b.first.Width {
		board, err := t.parser.Parse(b.text, t.flat)
		if err == nil && grid.IsPermutation(board.Cells) {
			row.Board = board
		} else if t.realign(row) {
			return nil
		}
	}
	row.addBoard(b.text)
	return nil
}

// advanceInBlock passes comments and empty lines that cannot be the board's end.
func (t *text) advanceInBlock() error {
	b, l := &t.block, &t.line
	isPuzzle := b.first.Kind == solver.Puzzle && t.style != Paragraphs
	for passed := false; ; passed = true {
		if err := t.advance(); err != nil {
			return err
		}
		switch empty := len(l.text) == 0; {
		case !l.skippable() || b.mistyped(l):
			b.ended = passed && !isPuzzle && (l.Walls || l.Width != b.first.Width)
			return nil
		case isPuzzle && empty && (b.rows == 1 || b.spaced): // as in text copied from a page
			b.spaced = true
		case isPuzzle && !empty && IsComment(l.text), b.isOpen():
		default:
			return nil
		}
	}
}

// isComplete reports whether a puzzle has all its rows. Only the line after a
// marble board shows where that ends.
func (t *text) isComplete() bool {
	b := &t.block
	switch {
	case t.style == Paragraphs:
		return false
	case b.first.Width == t.flat.Cols:
		return b.rows == t.flat.Rows
	}
	return b.first.Kind == solver.Puzzle && b.rows >= max(b.first.Width, b.last.Width) || b.first.Kind == solver.Puzzle && b.rows > 2 && b.rows == b.last.Width
}

func (t *text) continuesBlock() bool {
	b, l := &t.block, &t.line
	if l.Kind != b.first.Kind {
		return l.Kind == 0 && b.mistyped(l) && (b.rows > 1 || b.inside)
	}
	if l.Kind == solver.Marble {
		// A wall that follows a closed border starts the next board.
		closed := t.style != Paragraphs && b.first.Walls && b.inside && b.last.Walls && l.Walls
		return !closed && !t.isWholeBoard()
	}
	return !t.isWholeBoard() && (l.Words > 1 || b.first.Words == 1)
}
