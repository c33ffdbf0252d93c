package puzzle

import "github.com/fewest/fewest/solver/internal/game"

// lastGoals holds the default goal of every size, so that a Task without a
// goal costs no allocation.
var lastGoals = func() (goals [MaxCells + 1][]byte) {
	for cells := range goals {
		goals[cells] = Last(cells)
	}
	return goals
}()

func goalOf(t game.Task) []byte {
	if t.Goal != nil {
		return t.Goal
	}
	return lastGoals[len(t.Cells)]
}

// Last returns the goal 1 2 … 0.
func Last(cells int) []byte {
	tiles := make([]byte, cells)
	for cell := range cells - 1 {
		tiles[cell] = byte(cell + 1)
	}
	return tiles
}

// First returns the goal 0 1 2 ….
func First(cells int) []byte {
	tiles := make([]byte, cells)
	for cell := range tiles {
		tiles[cell] = byte(cell)
	}
	return tiles
}

// Snail returns the goal that spirals clockwise from the top left corner and
// ends in the blank.
func Snail(rows, cols int) []byte {
	clockwise := [...]game.Direction{game.Right, game.Down, game.Left, game.Up}
	// Passed cells are marked apart from the tiles, since on a board far over the limit tile 256 wraps round to 0.
	tiles, passed := make([]byte, rows*cols), make([]bool, rows*cols)
	for cell, turns, tile := 0, 0, 1; tile < len(tiles); {
		next, ok := clockwise[turns%4].Step(cell, rows, cols)
		if !ok || passed[next] {
			turns++
			continue
		}
		tiles[cell], passed[cell] = byte(tile), true
		cell, tile = next, tile+1
	}
	return tiles
}
