package solver_test

import (
	"slices"

	"github.com/fewest/fewest/solver"
)

// naive is the solver's twin: breadth-first search on whole boards, with
// Instance.Move, which no search uses.
func naive(in solver.Instance) solver.Result {
	type path struct{ cells, moves string }
	limit, limited := in.Limit.Moves()
	seen := map[string]bool{string(in.Cells): true}
	for queue := []path{{string(in.Cells), ""}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		in.Cells = []byte(at.cells)
		if in.Solved() {
			if limited && len(at.moves) > limit {
				return solver.Result{Status: solver.OverLimit}
			}
			return solver.Result{Status: solver.Solved, Moves: at.moves}
		}
		for _, letter := range []byte("DLRU") {
			in.Cells = []byte(at.cells)
			if in.Move(letter) == nil && !seen[string(in.Cells)] {
				seen[string(in.Cells)] = true
				queue = append(queue, path{string(in.Cells), at.moves + string(letter)})
			}
		}
	}
	if limited && in.Kind == solver.Marble {
		return solver.Result{Status: solver.OverLimit}
	}
	return solver.Result{Status: solver.Unsolvable}
}

// solves reports whether the moves are legal and end at the goal.
func solves(in solver.Instance, moves string) bool {
	in.Board = in.Clone()
	return !slices.ContainsFunc([]byte(moves), func(letter byte) bool { return in.Move(letter) != nil }) && in.Solved()
}
