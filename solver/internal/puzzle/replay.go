package puzzle

import (
	"bytes"

	"github.com/fewest/fewest/solver/internal/game"
)

// Solves implements game.Replayer.
func (Rules) Solves(t game.Task, moves string) bool {
	var room [MaxCells]byte
	cells, goal := room[:copy(room[:], t.Cells)], goalOf(t)
	blank, home := blankCell(cells), blankCell(goal)
	row, col := blank/t.Cols, blank%t.Cols
	for _, letter := range []byte(moves) {
		down, right := game.Steps(letter)
		row, col = row+down, col+right
		next := row*t.Cols + col
		if uint(row) >= uint(t.Rows) || uint(col) >= uint(t.Cols) || next == blank || blank == home && bytes.Equal(cells, goal) {
			return false
		}
		cells[blank], cells[next], blank = cells[next], 0, next
	}
	return bytes.Equal(cells, goal)
}

// Play implements game.Player.
func (Rules) Play(t game.Task, moves []byte) int {
	blank := blankCell(t.Cells)
	row, col := blank/t.Cols, blank%t.Cols
	for i, letter := range moves {
		down, right := game.Steps(letter)
		row, col = row+down, col+right
		next := row*t.Cols + col
		if uint(row) >= uint(t.Rows) || uint(col) >= uint(t.Cols) || next == blank {
			return i
		}
		t.Cells[blank], t.Cells[next], blank = t.Cells[next], 0, next
	}
	return len(moves)
}
