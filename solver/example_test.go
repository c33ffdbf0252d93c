package solver_test

import (
	"context"
	"fmt"
	"log"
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
