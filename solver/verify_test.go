package solver_test

import (
	"testing"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

func variedBoard(random sample.Source, i int) solver.Instance {
	rows, cols := 1+random.IntN(3), 3+random.IntN(3)
	in := [...]solver.Instance{
		random.Shuffled(rows, 3), random.Walk(rows+1, cols, 12), random.Contest(),
		random.Marble(rows+1, cols, "RBO"), random.Marble(rows+2, cols, "RRBBOO"), random.Marble(17, 17, "RRO"),
	}[i%6]
	if random.IntN(3) == 0 {
		in.Limit = solver.AtMost(random.IntN(8))
	}
	return in
}

func TestEveryTrueResultIsVerified(t *testing.T) {
	random, s := sample.New(1), solver.New(solver.Config{})
	for i := range 3000 {
		in := variedBoard(random, i)
		in.Analyze, in.LengthOnly = random.IntN(2) == 0, random.IntN(2) == 0
		result := s.Solve(t.Context(), in, 0)
		if err := in.Verify(&result); err != nil {
			t.Fatalf("%s with %+v: %v", sample.Lines(in), result, err)
		}
	}
}

// Verify replays by other code than Move does, so the two are held against each other.
func TestVerifyAcceptsOnlyMovesThatSolve(t *testing.T) {
	random, s, accepted := sample.New(2), solver.New(solver.Config{}), 0
	for i := range 6000 {
		in := variedBoard(random, i)
		in.Limit = solver.Limit{}
		moves := []byte(s.Solve(t.Context(), in, 0).Moves + "D")
		moves[random.IntN(len(moves))] = "DLRUx"[random.IntN(5)]
		moves = moves[:len(moves)-random.IntN(2)]

		want, played := true, in.Copy()
		for _, move := range moves {
			want = want && !played.Solved() && played.Move(move) == nil
		}
		want = want && played.Solved()
		if err := in.Verify(&solver.Result{Status: solver.Solved, Moves: string(moves)}); (err == nil) != want {
			t.Fatalf("%s with %s: %v", sample.Lines(in), moves, err)
		} else if want {
			accepted++
		}
	}
	if accepted < 100 {
		t.Errorf("only %d of the changed solutions still solved their boards", accepted)
	}
}

func TestFalseResultsAreRefused(t *testing.T) {
	board, _ := solver.NewPuzzle([]byte{1, 0, 3}, []byte{4, 2, 5}, []byte{7, 8, 6})
	swapped, _ := solver.NewPuzzle([]byte{2, 1}, []byte{3, 0})
	free, limited := solver.Instance{Board: board}, solver.Instance{Board: board, Limit: solver.AtMost(4)}
	analyzed := solver.Instance{Board: board, Analyze: true}
	for name, c := range map[string]struct {
		solver.Instance
		solver.Result
	}{
		"no moves":               {free, solver.Result{Status: solver.Solved}},
		"a newline":              {free, solver.Result{Status: solver.Solved, Moves: "DRD\n"}},
		"past the limit":         {limited, solver.Result{Status: solver.Solved, Moves: "LRDRD"}},
		"against parity":         {free, solver.Result{Status: solver.Unsolvable}},
		"over no limit":          {free, solver.Result{Status: solver.OverLimit}},
		"unsolvable, over limit": {solver.Instance{Board: swapped, Limit: solver.AtMost(1)}, solver.Result{Status: solver.OverLimit}},
		"unsearched":             {free, solver.Result{Status: solver.Unsearched}},
		"invalid":                {free, solver.Result{Status: solver.Invalid}},
		"a bound over its moves": {free, solver.Result{Status: solver.GaveUp, LowerBound: 5, FoundMoves: "DRD"}},
		"found no solution":      {free, solver.Result{Status: solver.GaveUp, FoundMoves: "DR"}},
		"no analysis":            {analyzed, solver.Result{Status: solver.Solved, Moves: "DRD"}},
		"other best moves":       {analyzed, solver.Result{Status: solver.Solved, Moves: "DRD", Solutions: 1, Best: "\x01\x02\x01"}},
		"too few solutions":      {analyzed, solver.Result{Status: solver.Solved, Moves: "DRD", Solutions: 1, Best: "\x05\x04\x01"}},
	} {
		if c.Verify(&c.Result) == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestASecondSearchNeverMakesARowWorse(t *testing.T) {
	solved, failed := solver.Result{Status: solver.Solved, Moves: "D"}, solver.Result{Status: solver.Failed}
	gaveUp := func(bound int, found string) solver.Result {
		return solver.Result{Status: solver.GaveUp, LowerBound: bound, FoundMoves: found}
	}
	for _, c := range [][3]solver.Result{
		{{}, failed, failed},
		{solved, gaveUp(1, ""), solved},
		{gaveUp(1, "DDD"), solved, solved},
		{gaveUp(1, "DDD"), failed, gaveUp(1, "DDD")},
		{gaveUp(3, "DDDDD"), gaveUp(1, "DDD"), gaveUp(3, "DDD")},
		{gaveUp(1, "DDD"), gaveUp(3, "DDDDD"), gaveUp(3, "DDD")},
		{gaveUp(1, "DDD"), gaveUp(3, ""), gaveUp(3, "DDD")},
	} {
		if got := c[0].Improve(c[1]); got != c[2] {
			t.Errorf("%+v and then %+v gave %+v", c[0], c[1], got)
		}
	}
}
