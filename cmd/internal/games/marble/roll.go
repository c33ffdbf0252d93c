package marble

import (
	"github.com/fewest/fewest/cmd/internal/draw"
	"github.com/fewest/fewest/solver"
)

// A roll is the way that one marble went in a tilt.
type roll struct {
	marble   byte
	from, to int // cells; to is a hole if the marble dropped
}

var offsets = map[byte]struct{ row, col int }{'D': {1, 0}, 'L': {0, -1}, 'R': {0, 1}, 'U': {-1, 0}}

// rolls lists the marbles that the frame's move shifted.
func rolls(f *draw.Frame) (all []roll) {
	for from, cell := range f.Before {
		if !isMarble(cell) {
			continue
		}
		if to := restingPlace(f, from); to != from {
			all = append(all, roll{cell, from, to})
		}
	}
	return all
}

// restingPlace follows a marble. The marbles ahead of it roll too, so short of
// a hole it advances one cell for each floor cell between it and the wall.
func restingPlace(f *draw.Frame, from int) int {
	step, rest := offsets[f.Last], from
	for row, col := from/f.Cols, from%f.Cols; ; {
		row, col = row+step.row, col+step.col
		if row < 0 || row == f.Rows || col < 0 || col == f.Cols {
			return rest
		}
		switch at := row*f.Cols + col; f.Before[at] {
		case solver.Wall:
			return rest
		case solver.Hole:
			return at
		case solver.Floor:
			rest += step.row*f.Cols + step.col
		}
	}
}

func isMarble(cell byte) bool { return cell == solver.Red || cell == solver.Blue }
