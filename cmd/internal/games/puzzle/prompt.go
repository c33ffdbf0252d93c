package puzzle

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fewest/fewest/solver"
)

// Describe is the games.Game's.
func Describe(in solver.Instance, notation solver.Notation) string {
	move := "Name each move by the direction in which the blank goes: U (up), D (down), L (left) or R (right)."
	switch {
	case notation.Numbered:
		move = "Name each move by the number of the tile that slides."
	case notation.Reversed:
		move = "Name each move by the direction in which the tile goes: U (up), D (down), L (left) or R (right)."
	}
	return fmt.Sprintf("This is a sliding puzzle on a grid of %d by %d cells (rows by columns). The tiles are numbered, and 0 is the blank. "+
		"A move slides a tile that is directly above, below, left or right of the blank into the blank.\n\n"+
		"Board:\n%s\nGoal:\n%s\n%s", in.Rows, in.Cols, spell(in.Cells, in.Cols), spell(in.GoalBoard().Cells, in.Cols), move)
}

func spell(tiles []byte, cols int) string {
	var text strings.Builder
	for row := range slices.Chunk(tiles, cols) {
		fmt.Fprintln(&text, strings.Trim(fmt.Sprintf("%d", row), "[]"))
	}
	return text.String()
}
