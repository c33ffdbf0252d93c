// Package parse reads boards and goals as the fewest command does, in every
// spelling that docs/formats.md lists.
package parse

import (
	"fmt"

	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// Board reads a valid board of either game, such as "103425786",
// "[[1,0,3],[4,2,5]]" or "#####/#R.O#/#####". A flat one is square.
func Board(text string) (solver.Board, error) { return Shaped(text, 0, 0) }

// Shaped is Board, where a board without rows of its own takes this shape.
func Shaped(text string, rows, cols int) (solver.Board, error) {
	board, err := new(grid.Parser).Parse([]byte(text), grid.Shape{Rows: rows, Cols: cols})
	if err != nil {
		return solver.Board{}, err
	}
	return board, nil
}

// Goal reads the Goal of an instance of this shape: last, first or snail in any
// letter case, or a puzzle.
func Goal(text string, rows, cols int) ([]byte, error) {
	if min(rows, cols) < 1 || max(rows, cols, rows*cols) > solver.MaxPuzzleCells {
		return nil, fmt.Errorf("a puzzle has 1 to %d cells, not %dx%d", solver.MaxPuzzleCells, rows, cols)
	}
	goal, err := new(grid.Parser).Goal([]byte(text))
	if err != nil {
		return nil, err
	}
	if goal.Layout != "" {
		return goal.Layout.Tiles(rows, cols), nil
	}
	return goal.Tiles(grid.Shape{Rows: rows, Cols: cols})
}
