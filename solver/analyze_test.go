package solver_test

import (
	"testing"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// naiveAnalysis counts a puzzle's solutions of this many moves by trying every
// path, and returns the moves that begin them.
func naiveAnalysis(in solver.Instance, moves int) (solutions int64, first string) {
	distance := 0
	for cell, tile := range in.Cells {
		for home, wanted := range in.Goal {
			if tile == wanted && tile != 0 {
				distance += max(cell/in.Cols-home/in.Cols, home/in.Cols-cell/in.Cols) + max(cell%in.Cols-home%in.Cols, home%in.Cols-cell%in.Cols)
			}
		}
	}
	if distance > moves {
		return 0, ""
	}
	if moves == 0 {
		return 1, ""
	}
	for i, letter := range []byte("DLRU") {
		if in.Move(letter) == nil {
			if count, _ := naiveAnalysis(in, moves-1); count > 0 {
				solutions, first = solutions+count, first+string(letter)
			}
			_ = in.Move("URLD"[i])
		}
	}
	return solutions, first
}

func TestPuzzleAnalysisAgreesWithNaiveCount(t *testing.T) {
	s, random, several := newSolver(t), sample.New(7), 0
	for range 1200 {
		in := random.Walk(1+random.IntN(5), 2+random.IntN(4), 60)
		in.Analyze = true
		result := s.Solve(t.Context(), in, 0)
		if result.Length() > 16 {
			continue
		}
		if want, _ := naiveAnalysis(in, result.Length()); result.Solutions != want {
			t.Fatalf("%s has %d solutions, not %d", sample.Lines(in), want, result.Solutions)
		}
		for state, letter := range []byte(result.Moves) {
			if _, want := naiveAnalysis(in, result.Length()-state); result.Best.At(state) != want {
				t.Fatalf("%s has the best moves %s, not %s", sample.Lines(in), want, result.Best.At(state))
			}
			_ = in.Move(letter)
		}
		several += min(int(result.Solutions)-1, 1)
	}
	if several < 30 {
		t.Errorf("only %d boards had several solutions", several)
	}
}

// Reinefeld (1993) counted 500,880, and the goal has one more.
func TestSolutionsOfAllEightPuzzles(t *testing.T) {
	s, total := newSolver(t), int64(0)
	in := solver.Instance{Board: solver.Board{Kind: solver.Puzzle, Rows: 3, Cols: 3, Cells: solver.Last.Tiles(3, 3)}, Analyze: true}
	var permute func(from int)
	permute = func(from int) {
		if from == len(in.Cells) {
			total += s.Solve(t.Context(), in, 0).Solutions
		}
		for i := from; i < len(in.Cells); i++ {
			in.Cells[from], in.Cells[i] = in.Cells[i], in.Cells[from]
			permute(from + 1)
			in.Cells[from], in.Cells[i] = in.Cells[i], in.Cells[from]
		}
	}
	permute(0)
	if total != 500_881 {
		t.Errorf("got %d", total)
	}
}

// naiveTilts counts a marble board's solutions of this many moves, and returns the moves that begin them.
func naiveTilts(in solver.Instance, moves int) (solutions int64, first string) {
	if moves == 0 {
		if in.Solved() {
			solutions = 1
		}
		return solutions, ""
	}
	for _, letter := range "DLRU" {
		if next, err := in.After(string(letter)); err == nil {
			if count, _ := naiveTilts(next, moves-1); count > 0 {
				solutions, first = solutions+count, first+string(letter)
			}
		}
	}
	return solutions, first
}

func TestMarbleAnalysisAgreesWithNaiveCount(t *testing.T) {
	s, random, several := newSolver(t), sample.New(8), 0
	for i := range 1500 {
		in := random.Marble(4+random.IntN(4), 4+random.IntN(4), []string{"RBO", "RBOO", "RO", "RRBO", "RRRRBOO"}[i%5])
		in.Analyze, in.Limit = true, solver.AtMost(6)
		result := s.Solve(t.Context(), in, 0)
		if result.Status != solver.Solved {
			continue
		}
		for state := range result.Length() + 1 {
			at, _ := in.After(result.Moves[:state])
			solutions, first := naiveTilts(at, result.Length()-state)
			if got := s.Solve(t.Context(), at, 0).Solutions; got != solutions || result.Best.At(state) != first {
				t.Fatalf("%s has %d solutions and the best moves %s, not %d and %s", sample.Lines(at), solutions, first, got, result.Best.At(state))
			}
		}
		several += min(int(result.Solutions)-1, 1)
	}
	if several < 100 {
		t.Errorf("only %d boards had several solutions", several)
	}
}
