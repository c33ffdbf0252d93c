package dataset

import (
	"fmt"
	"strconv"

	"github.com/fewest/fewest/solver"
)

// A problem is one of Baekjoon's. The zero problem is none.
type problem struct {
	kind      solver.Kind
	limit     solver.Limit
	yesOrNo   bool
	withMoves bool
}

// Judges lists the values of Options.Judge and WriteOptions.Judge.
func Judges() []int { return []int{1525, 13459, 13460, 15644, 15653} }

func problemOf(number int) (problem, error) {
	ten := solver.AtMost(10)
	switch number {
	case 0:
		return problem{}, nil
	case 1525:
		return problem{kind: solver.Puzzle}, nil
	case 13459:
		return problem{kind: solver.Marble, limit: ten, yesOrNo: true}, nil
	case 13460:
		return problem{kind: solver.Marble, limit: ten}, nil
	case 15644:
		return problem{kind: solver.Marble, limit: ten, withMoves: true}, nil
	case 15653:
		return problem{kind: solver.Marble}, nil
	}
	return problem{}, fmt.Errorf("--judge %d is none of the problems %v", number, Judges())
}

// appendAnswer appends the lines that the problem asks for.
func (p problem) appendAnswer(dst []byte, result solver.Result) []byte {
	solved := result.Status == solver.Solved
	switch {
	case !result.Status.Answered():
		return append(dst, "error\n"...)
	case p.yesOrNo && solved:
		return append(dst, "1\n"...)
	case p.yesOrNo:
		return append(dst, "0\n"...)
	}
	dst = strconv.AppendInt(dst, int64(result.Length()), 10)
	if p.withMoves && solved {
		dst = append(append(dst, '\n'), result.Moves...)
	}
	return append(dst, '\n')
}
