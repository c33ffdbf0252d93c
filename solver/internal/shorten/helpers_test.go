package shorten

import (
	"bytes"
	"math/rand/v2"
	"slices"

	"github.com/fewest/fewest/solver/internal/game"
)

// randomTask returns a random goal with its blank in this cell, and tiles that
// can reach it. Those of a line are the goal's with the blank elsewhere.
func randomTask(random *rand.Rand, g grid, blankHome int) (tiles, goal []byte) {
	for _, tile := range random.Perm(g.cells() - 1) {
		goal = append(goal, byte(tile+1))
	}
	tiles = slices.Clone(goal)
	goal = slices.Insert(goal, blankHome, 0)
	if g.rows == 1 || g.cols == 1 {
		return slices.Insert(tiles, random.IntN(g.cells()), 0), goal
	}
	// An even number of swaps keeps a board solvable, and so does any walk.
	for swaps := 0; swaps < 8*g.cells(); {
		if i, j := random.IntN(len(tiles)), random.IntN(len(tiles)); i != j {
			tiles[i], tiles[j] = tiles[j], tiles[i]
			swaps++
		}
	}
	tiles = slices.Insert(tiles, blankHome, 0)
	way := g.span(bytes.IndexByte(tiles, 0), random.IntN(g.cells()))
	return g.after(tiles, slices.Concat(
		slices.Repeat([]game.Direction{game.Down}, max(way.down, 0)),
		slices.Repeat([]game.Direction{game.Up}, max(-way.down, 0)),
		slices.Repeat([]game.Direction{game.Right}, max(way.right, 0)),
		slices.Repeat([]game.Direction{game.Left}, max(-way.right, 0)))), goal
}
