package solver

import "github.com/fewest/fewest/solver/internal/puzzle"

// A Layout is a goal that exists for every shape of puzzle.
type Layout string

// The layouts.
const (
	Last  Layout = "last"  // 1 2 … 0
	First Layout = "first" // 0 1 2 …
	Snail Layout = "snail" // a clockwise spiral from the top left, blank at its end
)

// Layouts lists every Layout.
func Layouts() []Layout { return []Layout{Last, First, Snail} }

// Tiles returns the layout as an Instance's Goal, or nil if it is none of Layouts.
func (l Layout) Tiles(rows, cols int) []byte {
	switch l {
	case Last:
		return puzzle.Last(rows * cols)
	case First:
		return puzzle.First(rows * cols)
	case Snail:
		return puzzle.Snail(rows, cols)
	}
	return nil
}

// GoalBoard returns the solved board of a game that HasGoal. Its cells are the instance's Goal, unless that is nil.
func (in Instance) GoalBoard() Board {
	if in.Cells = in.Goal; in.Goal == nil {
		in.Cells = Last.Tiles(in.Rows, in.Cols)
	}
	return in.Board
}
