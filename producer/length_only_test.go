package producer_test

import (
	"context"
	"strconv"
	"testing"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

func TestLengthOnlyReachesTheRowsThatAskAndNoOthers(t *testing.T) {
	tell := func(_ context.Context, in solver.Instance) solver.Result {
		return solver.Result{Status: solver.Solved, Moves: strconv.FormatBool(in.LengthOnly)}
	}
	boards := sample.New(1).Mixed(500)
	for i := range boards {
		boards[i].LengthOnly = i%3 == 0
	}
	for _, all := range []bool{false, true} {
		results, err := start(t, producer.Config{LengthOnly: all}, tell).Solve(t.Context(), boards...)
		check(t, err)
		for i, board := range boards {
			if want := strconv.FormatBool(all || board.LengthOnly); results[i].Moves != want {
				t.Fatalf("with LengthOnly %v for the batch, the solver saw %s for row %d", all, results[i].Moves, i)
			}
		}
	}
}
