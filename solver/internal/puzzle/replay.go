package puzzle

import (
	"bytes"

	"github.com/fewest/fewest/solver/internal/game"
)

// The change in the blank's row and column for each letter. Both are 0 for a byte that is no move.
var (
	rowSteps = [256]int8{'D': 1, 'U': -1}
	colSteps = [256]int8{'R': 1, 'L': -1}
)

// Solves implements game.Replayer.
func (Rules) Solves(t game.Task, moves string) bool {
	var room [MaxCells]byte
	cells, goal := room[:copy(room[:], t.Cells)], goalOf(t)
	blank, home := blankCell(cells), blankCell(goal)
	row, col := blank/t.Cols, blank%t.Cols
	for _, letter := range []byte(moves) {
		row, col = row+int(rowSteps[letter]), col+int(colSteps[letter])
		next := row*t.Cols + col
		if uint(row) >= uint(t.Rows) || uint(col) >= uint(t.Cols) || next == blank || blank == home && bytes.Equal(cells, goal) {
			return false
		}
		cells[blank], cells[next], blank = cells[next], 0, next
	}
	return bytes.Equal(cells, goal)
}
