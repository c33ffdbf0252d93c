// Package games lists what each game brings to the commands. Its rules, search
// and spelling are in package solver, which knows nothing of pictures or queues.
package games

import (
	"github.com/fewest/fewest/cmd/internal/draw"
	"github.com/fewest/fewest/cmd/internal/games/marble"
	"github.com/fewest/fewest/cmd/internal/games/puzzle"
	"github.com/fewest/fewest/cmd/internal/games/sokoban"
	"github.com/fewest/fewest/solver"
)

// A Game is what a command needs for a board of any kind. A sampler is not among
// it: each has flags, and so a gen command, of its own.
type Game struct {
	Picture draw.Picture
	// Describe states the rules, the board and the goal, and what a move is in a notation.
	Describe func(solver.Instance, solver.Notation) string
}

var all = map[solver.Kind]Game{
	solver.Puzzle:  {Picture: puzzle.Picture{}, Describe: puzzle.Describe},
	solver.Marble:  {Picture: marble.Picture{}, Describe: marble.Describe},
	solver.Sokoban: {Picture: sokoban.Picture{}, Describe: sokoban.Describe},
}

// Of returns the game of a valid board.
func Of(kind solver.Kind) Game { return all[kind] }
