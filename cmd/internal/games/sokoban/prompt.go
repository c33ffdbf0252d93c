package sokoban

import (
	"fmt"
	"strings"

	"github.com/fewest/fewest/solver"
)

// Describe is the games.Game's. It spells floor as -, since spaces are hard to count.
func Describe(in solver.Instance, notation solver.Notation) string {
	var board strings.Builder
	for row := range in.Rows {
		fmt.Fprintln(&board, strings.ReplaceAll(string(in.Row(row)), string(solver.SokobanFloor), "-"))
	}
	letters := "U (up), D (down), L (left) or R (right)."
	if notation.Cased {
		letters = "u (up), d (down), l (left) or r (right). Write a move that pushes a box in upper case."
	}
	return fmt.Sprintf("This is a Sokoban level on a grid of %d by %d cells (rows by columns): "+
		"# is a wall, - is floor, . is a goal, $ is a box, * is a box on a goal, @ is the player and + is the player on a goal. "+
		"A move takes the player one cell up, down, left or right. Moving into a box pushes it one cell the same way. "+
		"The player may not move into a wall or off the grid, and may not push a box into a wall, into another box or off the grid. "+
		"A box cannot be pulled. Every move counts, whether it pushes or not.\n\n"+
		"Board:\n%s\nGoal: every box is on a goal.\n\n"+
		"Name each move by the direction in which the player goes: %s", in.Rows, in.Cols, &board, letters)
}
