package source

import (
	"bytes"
	"fmt"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/solver"
)

// witnesses is how many boards must follow a broken one to show where it ends.
// Three rows of two 3x3 boards make a third by chance once in 84 times.
const witnesses = 3

// realign deals with a square of tiles that is no puzzle. If it lacks a row or
// has one too many, and nothing parts it from the next, then every later board
// would be made of the rows of two. It reports whether that is so.
func (t *text) realign(row *Row) bool {
	b := &t.block
	side := b.rows
	rows := append(bytes.Split(b.text, []byte("\n")), t.rowsAhead(witnesses*side+1)...)
	end := side
	for other := 1; other <= side+1; other++ {
		if t.boardsFrom(rows, other, side) > t.boardsFrom(rows, end, side) {
			end = other
		}
	}
	if end == side {
		return false
	}
	row.fail(fmt.Errorf("the board is %dx%d, and those after it are %[2]dx%[2]d", end, side), bytes.Join(rows[:end], []byte("\n")))
	if end > side {
		_ = t.advance() // rowsAhead has seen the line
		return true
	}
	t.carried = block{text: bytes.Join(rows[end:side], []byte("\n")), rows: side - end, first: b.last, last: b.last, line: b.line + int64(end)}
	return true
}

// rowsAhead returns the lines of tiles that come next, as far as they are at hand.
func (t *text) rowsAhead(most int) (rows [][]byte) {
	ahead := t.in.Ahead(most * (len(t.block.text) + 1))
	for len(rows) < most {
		line, err := ahead.Line()
		if line = bytes.TrimSpace(line); err != nil || grid.Classify(line).Kind != solver.Puzzle {
			break
		}
		rows = append(rows, line)
	}
	return rows
}

// boardsFrom counts the puzzles that follow each other from a row on.
func (t *text) boardsFrom(rows [][]byte, start, side int) (n int) {
	for ; n < witnesses && start+side <= len(rows); n, start = n+1, start+side {
		board, err := t.parser.Parse(bytes.Join(rows[start:start+side], []byte("\n")), t.flat)
		if err != nil || !grid.IsPermutation(board.Cells) {
			break
		}
	}
	return n
}
