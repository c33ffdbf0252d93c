package grading

import (
	"bytes"

	"github.com/fewest/fewest/solver"
)

// A blank makes a puzzle's moves as Instance.Move does. It remembers where it is, and so
// takes a fraction of the time, which is most of what grading costs beside solving.
type blank struct{ row, col int }

var offsets = [256]struct{ row, col int8 }{'D': {1, 0}, 'L': {0, -1}, 'R': {0, 1}, 'U': {-1, 0}}

func findBlank(b *solver.Board) blank {
	cell := bytes.IndexByte(b.Cells, 0)
	return blank{cell / b.Cols, cell % b.Cols}
}

// slide makes a move, unless it leaves the board or is no move.
func (at *blank) slide(b *solver.Board, move byte) (legal bool) {
	to := blank{at.row + int(offsets[move].row), at.col + int(offsets[move].col)}
	if to == *at || to.row < 0 || to.row == b.Rows || to.col < 0 || to.col == b.Cols {
		return false
	}
	from, cell := at.row*b.Cols+at.col, to.row*b.Cols+to.col
	b.Cells[from], b.Cells[cell], *at = b.Cells[cell], 0, to
	return true
}
