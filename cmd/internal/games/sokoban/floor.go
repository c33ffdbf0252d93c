package sokoban

import (
	"bytes"

	"github.com/fewest/fewest/solver"
)

// player returns the cell of a valid level's player.
func player(cells []byte) int {
	return max(bytes.IndexByte(cells, solver.Player), bytes.IndexByte(cells, solver.PlayerOnGoal))
}

// offsets has the four directions. Each is the opposite of the one that is as far from the other end.
var offsets = [4]struct{ row, col int }{{1, 0}, {0, -1}, {0, 1}, {-1, 0}}

// beside returns the cell next to another in a direction, and whether it is floor of any kind.
func beside(b solver.Board, cell, direction int) (next int, open bool) {
	row, col := cell/b.Cols+offsets[direction].row, cell%b.Cols+offsets[direction].col
	next = row*b.Cols + col
	return next, 0 <= row && row < b.Rows && 0 <= col && col < b.Cols && b.Cells[next] != solver.Wall
}

// reachable reports for each cell whether the player could walk there if no box were in the way.
func reachable(b solver.Board) []bool {
	inside, queue := make([]bool, len(b.Cells)), []int{player(b.Cells)}
	for inside[queue[0]] = true; len(queue) > 0; queue = queue[1:] {
		for direction := range offsets {
			if next, open := beside(b, queue[0], direction); open && !inside[next] {
				inside[next], queue = true, append(queue, next)
			}
		}
	}
	return inside
}
