package games

import (
	"fmt"

	"github.com/fewest/fewest/solver"
)

// Prompt asks for a shortest solution of a valid instance, in a form that package
// grading always reads. It has nothing of the record but the instance, and does
// not give away whether there is a solution.
func Prompt(in solver.Instance, notation string) string {
	spelling := in.Kind.Notation(notation)
	task, none := "Find a solution with as few moves as possible.", "If there is no solution"
	if most, limited := in.Limit.Moves(); limited {
		task, none = fmt.Sprintf("Find a solution with as few moves as possible, and no more than %d.", most), "If there is no such solution"
	}
	form := "the letters of your moves in order, separated by spaces"
	if spelling.Numbered {
		form = "the numbers of the tiles in order, separated by commas and in square brackets"
	}
	return fmt.Sprintf("%s\n\n%s End your reply with one line that starts with \"Answer:\", followed by %s. "+
		"%s, write \"Answer: unsolvable\". If no move is needed, write \"Answer: none\".",
		Of(in.Kind).Describe(in, spelling), task, form, none)
}
