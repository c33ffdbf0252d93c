// Package sample makes seeded boards for tests and benchmarks.
package sample

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/fewest/fewest/solver"
)

// A Source yields the same boards for the same seed.
type Source struct{ *rand.Rand }

// New returns a Source.
func New(seed uint64) Source { return Source{rand.New(rand.NewPCG(seed, 0))} }

func puzzle(rows, cols int, cells []byte) solver.Instance {
	return solver.Instance{Board: solver.Board{Kind: solver.Puzzle, Rows: rows, Cols: cols, Cells: cells}}
}

// Shuffled returns any arrangement of tiles, solvable or not.
func (s Source) Shuffled(rows, cols int) solver.Instance {
	cells := solver.First.Tiles(rows, cols)
	s.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
	return puzzle(rows, cols, cells)
}

// Solvable returns any solvable puzzle.
func (s Source) Solvable(rows, cols int) solver.Instance {
	for {
		in := s.Shuffled(rows, cols)
		if solvable, _ := in.Solvable(); solvable {
			return in
		}
	}
}

// Walk returns a puzzle that is at most steps moves from a random goal.
func (s Source) Walk(rows, cols, steps int) solver.Instance {
	in := s.Shuffled(rows, cols)
	in.Goal = slices.Clone(in.Cells)
	for range steps {
		_ = in.Move("DLRU"[s.IntN(4)]) // a move off the board is just lost
	}
	return in
}

// Marble returns a board with these pieces, such as "RBO", and walls on about a fifth of it.
func (s Source) Marble(rows, cols int, pieces string) solver.Instance {
	cells := make([]byte, rows*cols)
	for i := range cells {
		cells[i] = "#...."[s.IntN(5)]
	}
	for i, cell := range s.Perm(len(cells))[:len(pieces)] {
		cells[cell] = pieces[i]
	}
	return solver.Instance{Board: solver.Board{Kind: solver.Marble, Rows: rows, Cols: cols, Cells: cells}}
}

// Contest returns a walled 10x10 board with one marble of each colour and a limit of 10 moves.
func (s Source) Contest() solver.Instance {
	in, inside := s.Marble(10, 10, ""), s.Marble(8, 8, "RBO")
	for i := range in.Cells {
		in.Cells[i] = solver.Wall
	}
	for y := range inside.Rows {
		copy(in.Row(y + 1)[1:], inside.Row(y))
	}
	in.Limit = solver.AtMost(10)
	return in
}

// Mixed returns n boards: 3x3 puzzles and contest boards in turn.
func (s Source) Mixed(n int) []solver.Instance {
	boards := make([]solver.Instance, n)
	for i := range boards {
		boards[i] = s.Shuffled(3, 3)
		if i%2 == 1 {
			boards[i] = s.Contest()
		}
	}
	return boards
}

// Lines returns the boards as JSON Lines.
func Lines(boards ...solver.Instance) (text []byte) {
	for _, in := range boards {
		text = in.AppendRows(append(text, `{"board":`...))
		if in.Goal != nil && in.Kind.HasGoal() {
			text = in.GoalBoard().AppendRows(append(text, `,"goal":`...))
		}
		if moves, limited := in.Limit.Moves(); limited {
			text = fmt.Appendf(text, `,"max_moves":%d`, moves)
		}
		text = append(text, "}\n"...)
	}
	return text
}
