// Package games lists what each game brings to the commands. Its rules, search
// and spelling are in package solver, which knows nothing of pictures or queues.
package games

import (
	"github.com/fewest/fewest/cmd/internal/draw"
	"github.com/fewest/fewest/cmd/internal/games/marble"
	"github.com/fewest/fewest/cmd/internal/games/puzzle"
	"github.com/fewest/fewest/cmd/internal/games/sokoban"
	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/solver"
)

// A Game is what a command needs for a board of any kind. Its sampler has flags,
// and so a gen command, of its own.
type Game struct {
	Picture draw.Picture
	// Describe states the rules, the board and the goal, and what a move is in a notation.
	Describe func(solver.Instance, solver.Notation) string
	// Playable deals boards for a person to play, whose solutions can have from Moves to twice that many moves.
	Playable gen.Game
	Moves    int
}

var all = map[solver.Kind]Game{
	solver.Puzzle: {Picture: puzzle.Picture{}, Describe: puzzle.Describe, Playable: puzzle.Sampler{Rows: 3, Cols: 3}, Moves: 9},
	solver.Marble: {
		Picture: marble.Picture{}, Describe: marble.Describe,
		Playable: marble.Sampler{Rows: 8, Cols: 8, Border: true, Walls: 0.2, Reds: 1, Blues: 1, Holes: 1}, Moves: 5,
	},
	solver.Sokoban: {
		Picture: sokoban.Picture{}, Describe: sokoban.Describe,
		Playable: sokoban.Sampler{Rows: 8, Cols: 8, Walls: 0.25, Boxes: 2}, Moves: 14,
	},
}

// Of returns the game of a valid board.
func Of(kind solver.Kind) Game { return all[kind] }
