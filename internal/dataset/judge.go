package dataset

import (
	"fmt"

	"github.com/fewest/fewest/solver"
)

// A Problem is one of Baekjoon's. The zero Problem is none.
type Problem struct {
	Kind      solver.Kind
	Limit     solver.Limit
	YesOrNo   bool
	WithMoves bool
}

// Judges lists the values of Options.Judge.
func Judges() []int { return []int{1525, 13459, 13460, 15644, 15653} }

// ProblemOf returns the problem with this number, or none for 0.
func ProblemOf(number int) (Problem, error) {
	ten := solver.AtMost(10)
	switch number {
	case 0:
		return Problem{}, nil
	case 1525:
		return Problem{Kind: solver.Puzzle}, nil
	case 13459:
		return Problem{Kind: solver.Marble, Limit: ten, YesOrNo: true}, nil
	case 13460:
		return Problem{Kind: solver.Marble, Limit: ten}, nil
	case 15644:
		return Problem{Kind: solver.Marble, Limit: ten, WithMoves: true}, nil
	case 15653:
		return Problem{Kind: solver.Marble}, nil
	}
	return Problem{}, fmt.Errorf("--judge %d is none of the problems %v", number, Judges())
}
