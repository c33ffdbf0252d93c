package sample

import (
	"bytes"
	"slices"

	"github.com/fewest/fewest/solver"
)

// Sokoban returns a level without a border, with walls on about a fifth of it. Its boxes
// are on their goals until the player takes so many random steps and pulls them
// about. So it has a solution. The board needs a cell for each box and the player.
func (s Source) Sokoban(rows, cols, boxes, steps int) solver.Instance {
	ground := make([]byte, rows*cols)
	for i := range ground {
		ground[i] = "#    "[s.IntN(5)]
	}
	places := s.Perm(len(ground))[:1+boxes]
	player, at := places[0], places[1:]
	ground[player] = solver.SokobanFloor
	for _, goal := range at {
		ground[goal] = solver.SokobanGoal
	}
	for range steps {
		move := s.IntN(4)
		to, inside := step(player, move, rows, cols)
		if !inside || ground[to] == solver.Wall || slices.Contains(at, to) {
			continue
		}
		behind, inside := step(player, 3-move, rows, cols)
		if box := slices.Index(at, behind); inside && box >= 0 {
			at[box] = player
		}
		player = to
	}
	put(ground, player, solver.Player, solver.PlayerOnGoal)
	for _, box := range at {
		put(ground, box, solver.Box, solver.BoxOnGoal)
	}
	return solver.Instance{Board: solver.Board{Kind: solver.Sokoban, Rows: rows, Cols: cols, Cells: ground}}
}

// step returns the cell that is down, left, right or up from another, and whether the board has it.
func step(cell, move, rows, cols int) (next int, inside bool) {
	row, col := cell/cols+[]int{1, 0, 0, -1}[move], cell%cols+[]int{0, -1, 1, 0}[move]
	return row*cols + col, 0 <= row && row < rows && 0 <= col && col < cols
}

func put(cells []byte, at int, onFloor, onGoal byte) {
	if cells[at] == solver.SokobanGoal {
		cells[at] = onGoal
	} else {
		cells[at] = onFloor
	}
}

// Boxoban returns a solvable level of Boxoban's size: 10x10 with its border, and four boxes.
func (s Source) Boxoban() solver.Instance {
	in := solver.Instance{Board: solver.Board{Kind: solver.Sokoban, Rows: 10, Cols: 10, Cells: bytes.Repeat([]byte{solver.Wall}, 100)}}
	inside := s.Sokoban(6, 7, 4, 300)
	for y := range inside.Rows {
		copy(in.Row(y + 2)[1:], inside.Row(y))
	}
	return in
}
