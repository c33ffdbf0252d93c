package solver_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"time"

	"github.com/fewest/fewest/solver"
)

func ExampleSolve() {
	board, err := solver.NewPuzzle([]byte{1, 0, 3}, []byte{4, 2, 5}, []byte{7, 8, 6})
	if err != nil {
		log.Fatal(err)
	}
	result := solver.Solve(context.Background(), solver.Instance{Board: board})
	fmt.Println(result.Status, result.Length(), result.Moves)
	// Output: solved 3 DRD
}

// A Solver reuses its memory, so keep one for many boards.
func ExampleSolver_Solve() {
	board, err := solver.NewMarble(
		"B..R",
		"#O##",
	)
	if err != nil {
		log.Fatal(err)
	}
	s := solver.New(solver.Config{})
	for _, limit := range []int{1, 2} {
		result := s.Solve(context.Background(), solver.Instance{Board: board, Limit: solver.AtMost(limit)}, time.Minute)
		fmt.Printf("%s %q\n", result.Status, result.Moves)
	}
	// Output:
	// over_limit ""
	// solved "LD"
}

func ExampleSolve_analyze() {
	board, err := solver.NewPuzzle([]byte{0, 3}, []byte{2, 1})
	if err != nil {
		log.Fatal(err)
	}
	result := solver.Solve(context.Background(), solver.Instance{Board: board, Analyze: true})
	fmt.Println(result.Solutions, result.Best.At(0), result.Best.At(1))
	// Output: 2 DR R
}

// A board beyond proof still gets a solution.
func ExampleSolve_bestEffort() {
	tiles := solver.Last.Tiles(7, 7)
	slices.Reverse(tiles)
	in := solver.Instance{Board: solver.Board{Kind: solver.Puzzle, Rows: 7, Cols: 7, Cells: tiles}, BestEffort: true}
	ctx, cancel := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer cancel()
	result := solver.Solve(ctx, in)
	end, err := in.After(result.FoundMoves)
	fmt.Println(result.Status, end.Solved(), err, result.LowerBound <= len(result.FoundMoves))
	// Output: gave_up true <nil> true
}
