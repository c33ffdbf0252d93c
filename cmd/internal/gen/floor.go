package gen

import (
	"fmt"
	"math"
	"slices"

	"github.com/fewest/fewest/solver"
)

// Inside lists the cells of a board, without those of its border if it has one.
func Inside(rows, cols int, border bool) (cells []int) {
	for cell := range rows * cols {
		row, col := cell/cols, cell%cols
		if !border || 0 < row && row < rows-1 && 0 < col && col < cols-1 {
			cells = append(cells, cell)
		}
	}
	return cells
}

// Walls returns how many of so many loose cells are walls, at the share that --walls gives.
func Walls(share float64, loose int) (int, error) {
	if !(share >= 0 && share < 1) {
		return 0, fmt.Errorf("--walls is a share of the cells, from 0 to less than 1, not %v", share)
	}
	return int(math.Round(share * float64(loose))), nil
}

// Flood returns the cells of a board with walls in all those that a walk from one cell can reach.
func Flood(b solver.Board, from int) []byte {
	cells := slices.Clone(b.Cells)
	var fill func(row, col int)
	fill = func(row, col int) {
		if 0 <= row && row < b.Rows && 0 <= col && col < b.Cols && isOpen(cells[row*b.Cols+col]) {
			cells[row*b.Cols+col] = solver.Wall
			fill(row+1, col)
			fill(row-1, col)
			fill(row, col+1)
			fill(row, col-1)
		}
	}
	fill(from/b.Cols, from%b.Cols)
	return cells
}

// Connected reports whether all the cells of a board that are not walls are joined by their sides.
func Connected(b solver.Board) bool {
	return !slices.ContainsFunc(Flood(b, max(slices.IndexFunc(b.Cells, isOpen), 0)), isOpen)
}

func isOpen(cell byte) bool { return cell != solver.Wall }
