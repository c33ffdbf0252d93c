package marble

import (
	"fmt"
	"strings"

	"github.com/fewest/fewest/solver"
)

// Describe is the games.Game's.
func Describe(in solver.Instance, _ solver.Notation) string {
	var board strings.Builder
	for row := range in.Rows {
		fmt.Fprintln(&board, strings.Join(strings.Split(string(in.Row(row)), ""), " "))
	}
	return fmt.Sprintf("This is a marble puzzle on a grid of %d by %d cells (rows by columns): "+
		"# is a wall, . is floor, O is a hole, R is a red marble and B is a blue marble. "+
		"A move tilts the board. All marbles then roll that way at once, each until a wall, the edge of the board or a marble at rest stops it. "+
		"A marble that reaches a hole falls in and is gone, and the hole stays open.\n\n"+
		"Board:\n%s\nGoal: every red marble has fallen into a hole. No blue marble may ever fall, not even in the same move as the last red one.\n\n"+
		"Name each move by the direction in which the marbles roll: U (up), D (down), L (left) or R (right).", in.Rows, in.Cols, &board)
}
