package puzzle

import (
	"github.com/fewest/fewest/solver/internal/catalog"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pdb"
)

// A frame turns and flips a board so that it stands upright with the goal's
// blank as near the first cell as can be. Together with renaming the tiles,
// that lets every goal of a shape share one of a handful of tables.
type frame struct {
	grid pdb.Grid
	// symmetry numbers the way in which it turns and flips.
	symmetry int

	cells      [catalog.MaxCells]uint8 // where each of the user's cells goes
	tiles      [catalog.MaxCells]uint8 // the grid's goal tile for each of the user's cells
	directions [4]game.Direction       // where each of the user's directions goes
	// first is the user's alphabetically first direction in a set of the grid's.
	first [16]game.Direction
}

const symmetries = 8

func newFrame(rows, cols, blank int) *frame {
	var best *frame
	for symmetry := range symmetries {
		f := transformed(rows, cols, blank, symmetry&4 != 0, symmetry&2 != 0, symmetry&1 != 0)
		if f.grid.Cols <= f.grid.Rows && (best == nil || f.grid.Blank < best.grid.Blank) {
			best, f.symmetry = f, symmetry
		}
	}
	for cell := range rows * cols {
		best.tiles[cell] = uint8(best.grid.Tile(int(best.cells[cell])))
	}
	for set := 1; set < len(best.first); set++ {
		for set>>best.directions[best.first[set]]&1 == 0 {
			best.first[set]++
		}
	}
	return best
}

func transformed(rows, cols, blank int, transpose, flipRows, flipCols bool) *frame {
	f := &frame{
		grid:       pdb.Grid{Rows: rows, Cols: cols},
		directions: [4]game.Direction{game.Down, game.Left, game.Right, game.Up},
	}
	if transpose {
		f.grid.Rows, f.grid.Cols = cols, rows
		f.directions = [4]game.Direction{game.Right, game.Up, game.Down, game.Left}
	}
	for d, to := range f.directions {
		if to.Vertical() && flipRows || !to.Vertical() && flipCols {
			f.directions[d] = to.Opposite()
		}
	}
	for cell := range rows * cols {
		y, x := cell/cols, cell%cols
		if transpose {
			y, x = x, y
		}
		if flipRows {
			y = f.grid.Rows - 1 - y
		}
		if flipCols {
			x = f.grid.Cols - 1 - x
		}
		f.cells[cell] = uint8(y*f.grid.Cols + x)
	}
	f.grid.Blank = int(f.cells[blank])
	return f
}

// unpacked returns a task's board in the frame.
func (f *frame) unpacked(t game.Task) (board catalog.Board) {
	homes := homesOf(t)
	for cell, tile := range t.Cells {
		board[f.cells[cell]] = f.cells[homes[tile]]
	}
	return board
}

// packed returns the user's cells in the frame, where goal is the grid's own.
func (f *frame) packed(cells, goal []byte) (board pdb.Board) {
	var renamed [maxPackedCells]uint8
	for cell, tile := range goal {
		renamed[tile&15] = f.tiles[cell&15]
	}
	for cell, tile := range cells {
		board |= pdb.Board(renamed[tile&15]) << (4 * f.cells[cell&15] & 63)
	}
	return board
}
