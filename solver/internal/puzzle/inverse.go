package puzzle

import (
	"bytes"
	"slices"

	"github.com/fewest/fewest/solver/internal/game"
)

// inverse returns the task of going from the goal to the board. Its solutions
// are the task's own played backwards, yet its search can be ten times shorter or longer.
func inverse(t game.Task) game.Task {
	t.Cells, t.Goal = goalOf(t), t.Cells
	return t
}

// reverse turns a solution of a task into one of its inverse, in place.
func reverse(moves []byte) {
	slices.Reverse(moves)
	for i, letter := range moves {
		moves[i] = game.Letters[game.Direction(bytes.IndexByte([]byte(game.Letters), letter)).Opposite()]
	}
}
