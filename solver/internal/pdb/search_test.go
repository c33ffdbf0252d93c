package pdb

import (
	"math/rand/v2"
	"testing"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
)

var unturned = [4]game.Direction{game.Down, game.Left, game.Right, game.Up}

func start(t *testing.T, tables *Tables, board Board, k kernel) (s *Search, estimate int) {
	t.Helper()
	s = &Search{Poller: &game.Poller{Every: game.PollEvery, Poll: func() error { return nil }}, expander: &expander{kernel: k}}
	estimate, err := s.Start(tables, board, unturned)
	if err != nil {
		t.Fatal(err)
	}
	return s, estimate
}

// firstSolution always takes the first move that brings the board nearer.
func firstSolution(g Grid, board Board, distance map[Board]int) (moves string) {
	for d := game.Direction(0); distance[board] > 0; d++ {
		if from, ok := d.Step(board.Blank(), g.Rows, g.Cols); ok && distance[board.Slide(from, board.Blank())] < distance[board] {
			return game.Letters[d:d+1] + firstSolution(g, board.Slide(from, board.Blank()), distance)
		}
	}
	return ""
}

// The farthest boards of 4x2 need more moves than a trail holds.
func TestEachKernelFindsTheFirstShortestSolution(t *testing.T) {
	t.Parallel()
	for _, g := range []Grid{{4, 2, 0}, {3, 3, 4}, {3, 3, 1}} {
		tables := build(t, g, Small)
		boards, distance := distances(g, 200_000)
		for i := len(boards) - 1; i >= 0; i -= len(boards) / 100 {
			want := firstSolution(g, boards[i], distance)
			for _, k := range kernels {
				s, estimate := start(t, tables, boards[i], k)
				for bound := min(estimate, len(want)); bound <= len(want); bound += 2 {
					got, err := s.Within("", bound, automaton.Short())
					if err != nil || got.Found != (bound == len(want)) || got.Found && got.Path != want {
						t.Fatalf("%+v, %016x within %d: got %+v (%v), want %s", g, uint64(boards[i]), bound, got, err, want)
					}
				}
			}
		}
	}
}

func TestKernelsAgree(t *testing.T) {
	t.Parallel()
	if len(kernels) == 1 {
		t.Skip("only the Go kernel runs here")
	}
	random := rand.New(rand.NewPCG(1, 1))
	// Only a pattern of 7 tiles or more has weights above a byte.
	for _, tables := range []*Tables{build(t, Grid{4, 4, 0}, Small), build(t, Grid{5, 3, 7}, Small), build(t, Grid{5, 2, 2}, Large)} {
		g := tables.grid
		board := g.Goal()
		for range 10 {
			for range 1000 {
				if from, ok := game.Direction(random.IntN(4)).Step(board.Blank(), g.Rows, g.Cols); ok {
					board = board.Slide(from, board.Blank())
				}
			}
			for _, k := range vectorKernels() {
				a, estimate := start(t, tables, board, expandPortably)
				b, _ := start(t, tables, board, k)
				for _, s := range []*Search{a, b} {
					s.pruner = automaton.Long()
					s.plant(newNode(&s.root, estimate+6))
				}
				compareStacks(t, a, b, estimate+6)
			}
		}
	}
}

// compareStacks takes two searches through their first batches in step.
func compareStacks(t *testing.T, a, b *Search, bound int) {
	t.Helper()
	for round := 1; round <= 200 && a.size > 0 && cursor(a.stack[cursorField][a.size-1]).depth() < bound; round++ {
		a.expand()
		b.expand()
		for at := range max(a.size, b.size) {
			if a.size != b.size || a.node(at) != b.node(at) {
				t.Fatalf("%016x: the stacks differ after %d batches", uint64(a.root[0].board), round)
			}
		}
	}
}
