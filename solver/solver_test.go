package solver_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

func newSolver(t *testing.T) *solver.Solver {
	t.Helper()
	t.Parallel()
	tables := solver.NewTables(solver.TablesConfig{Dir: t.TempDir()})
	t.Cleanup(tables.Close)
	return solver.New(solver.Config{Tables: tables})
}

func agrees(t *testing.T, s *solver.Solver, in solver.Instance) {
	t.Helper()
	if got, want := s.Solve(t.Context(), in, 0), naive(in); got != want {
		t.Fatalf("%s got %+v, want %+v", sample.Lines(in), got, want)
	}
}

func TestPuzzlesAgreeWithNaiveSearch(t *testing.T) {
	s, random := newSolver(t), sample.New(1)
	for range 1500 {
		rows := 1 + random.IntN(6)
		in := random.Shuffled(rows, 1+random.IntN(6/rows))
		if random.IntN(2) == 0 {
			in.Goal = random.Shuffled(in.Rows, in.Cols).Cells
		}
		if random.IntN(3) == 0 {
			in.Limit = solver.AtMost(random.IntN(20))
		}
		agrees(t, s, in)
	}
	for range 300 {
		agrees(t, s, random.Walk(1+random.IntN(10), 1+random.IntN(10), 9))
	}
}

func TestMarblesAgreeWithNaiveSearch(t *testing.T) {
	s, random := newSolver(t), sample.New(2)
	for range 1500 {
		agrees(t, s, random.Contest())
		in := random.Marble(1+random.IntN(6), 5+random.IntN(2), []string{"RO", "RBO", "RBOO", "RRBO", "RRBBO"}[random.IntN(5)])
		if random.IntN(3) == 0 {
			in.Limit = solver.AtMost(random.IntN(5))
		}
		agrees(t, s, in)
	}
	// Each size of state, and each side of the widest board that has bit masks.
	for _, reds := range []int{3, 4, 7, 8, 15, 16, 31} {
		for range 10 {
			agrees(t, s, random.Marble(6, 8, strings.Repeat("R", reds)+"BOOOOOOOO"))
		}
	}
	for _, side := range []int{61, 62, 63, 128} {
		for range 40 {
			agrees(t, s, random.Marble(2, side, "RBOOOOOO"))
			agrees(t, s, random.Marble(side, 2, "RBOOOOOO"))
		}
	}
}

func TestMarbleRules(t *testing.T) {
	s := newSolver(t)
	for name, c := range map[string]struct {
		rows, want string
		limit      solver.Limit
	}{
		"a blue that follows the red loses":   {rows: "O.RB", want: "unsolvable"},
		"a lost tilt does not end the search": {rows: "R.O. B... O#..", want: "solved R"},
		"marbles stack":                       {rows: "BR.. #O##", want: "solved D"},
		"a blue holds the red over the hole":  {rows: "B..R #O##", want: "solved LD"},
		"the limit itself is allowed":         {rows: "B..R #O##", limit: solver.AtMost(2), want: "solved LD"},
		"one under the length is not":         {rows: "B..R #O##", limit: solver.AtMost(1), want: "over_limit"},
		"holes never fill":                    {rows: "RRRO", want: "solved R"},
	} {
		board, err := solver.NewMarble(strings.Fields(c.rows)...)
		if err != nil {
			t.Fatal(err)
		}
		result := s.Solve(t.Context(), solver.Instance{Board: board, Limit: c.limit}, 0)
		if got := strings.TrimSpace(result.Status.String() + " " + result.Moves); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}

func TestInvalidInstancesNameTheRule(t *testing.T) {
	s := newSolver(t)
	board := func(kind solver.Kind, rows, cols int, cells string) solver.Instance {
		return solver.Instance{Board: solver.Board{Kind: kind, Rows: rows, Cols: cols, Cells: []byte(cells)}}
	}
	for want, in := range map[string]solver.Instance{
		"unknown kind":                       board(9, 1, 1, "\x00"),
		"empty":                              board(solver.Puzzle, 0, 0, ""),
		"do not fill a 2x2":                  board(solver.Puzzle, 2, 2, "\x00\x01\x02"),
		"do not fill a -1x-1":                board(solver.Puzzle, -1, -1, "\x00"),
		"tile 1 appears twice, 2 is missing": board(solver.Puzzle, 2, 2, "\x00\x01\x01\x03"),
		"tile 4 is out of range":             board(solver.Puzzle, 2, 2, "\x00\x01\x02\x04"),
		"at most 100 cells":                  board(solver.Puzzle, 1, 101, string(solver.Last.Tiles(1, 101))),
		"the goal has 1 cells":               {Board: board(solver.Puzzle, 1, 2, "\x00\x01").Board, Goal: []byte{0}},
		"no hole":                            board(solver.Marble, 1, 2, "R."),
		`column 3 holds "x"`:                 board(solver.Marble, 1, 3, "ROx"),
		"at most 32 marbles":                 board(solver.Marble, 1, 34, strings.Repeat("R", 33)+"O"),
		"at most 128x128":                    board(solver.Marble, 1, 129, "RO"+strings.Repeat(".", 127)),
	} {
		if got := s.Solve(t.Context(), in, 0); got.Status != solver.Invalid || !strings.Contains(got.Error, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestGivingUpProvesALowerBound(t *testing.T) {
	s := newSolver(t)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	random, gaveUp := sample.New(3), 0
	for range 30 {
		in := random.Walk(5, 5, 130)
		for _, got := range []solver.Result{s.Solve(cancelled, in, 0), s.Solve(t.Context(), in, time.Nanosecond)} {
			if got.Status != solver.GaveUp {
				continue
			}
			gaveUp++
			in.Limit = solver.AtMost(got.LowerBound - 1)
			if got.LowerBound < 1 || s.Solve(t.Context(), in, 0).Status != solver.OverLimit {
				t.Errorf("%s has a solution under its lower bound, %d", sample.Lines(in), got.LowerBound)
			}
		}
	}
	if gaveUp == 0 {
		t.Error("no search gave up")
	}
}

func TestMarbleSearchKeepsToItsMemory(t *testing.T) {
	t.Parallel()
	s := solver.New(solver.Config{Memory: 1 << 20})
	random := sample.New(4)
	got := s.Solve(t.Context(), random.Marble(40, 40, strings.Repeat("RB", 12)+"O"), 0)
	if got.Status != solver.GaveUp || got.LowerBound < 2 || !strings.Contains(got.Error, "memory") {
		t.Errorf("got %+v", got)
	}
	agrees(t, s, random.Marble(5, 5, strings.Repeat("R", 17)+"OO"))
}

func BenchmarkSolve(b *testing.B) {
	random := sample.New(1)
	for name, next := range map[string]func() solver.Instance{
		"eight":   func() solver.Instance { return random.Shuffled(3, 3) },
		"marble":  random.Contest,
		"fifteen": func() solver.Instance { return random.Solvable(4, 4) },
	} {
		boards := make([]solver.Instance, 20_000) // too many for the branch predictor to learn
		for i := range boards {
			boards[i] = next()
		}
		b.Run(name, func(b *testing.B) {
			s := solver.New(solver.Config{})
			for i := 0; b.Loop(); i++ {
				s.Solve(b.Context(), boards[i%len(boards)], 0)
			}
		})
	}
}
