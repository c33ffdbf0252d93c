package grading_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/solver"
)

var (
	// threeAway is solved by DRD.
	threeAway = solver.Instance{Board: solver.Board{Kind: solver.Puzzle, Rows: 3, Cols: 3, Cells: []byte{1, 0, 3, 4, 2, 5, 7, 8, 6}}}
	limited   = solver.Instance{Board: threeAway.Board, Limit: solver.AtMost(2)}
	sokoban   = solver.Instance{Board: solver.Board{Kind: solver.Sokoban, Rows: 1, Cols: 6, Cells: []byte("#@ $.#")}}
	marble    = solver.Instance{Board: solver.Board{Kind: solver.Marble, Rows: 1, Cols: 3, Cells: []byte("R.O")}}
)

func TestGrade(t *testing.T) {
	tile, numbers := grading.Options{Notation: "tile"}, grading.Options{Notation: "numbers"}
	pattern := grading.Options{Pattern: regexp.MustCompile(`<<(.*?)>>`)}
	for _, test := range []struct {
		in          solver.Instance
		options     grading.Options
		reply, want string
	}{
		{threeAway, tile, "ULU", `optimal "ULU" 3 0`},
		{threeAway, tile, "Move the blank down, right and down.", `optimal "ULU" 3 0`},
		{threeAway, grading.Options{}, "1. Slide the tile up\n2. Slide the tile left\n3. Slide the tile up", `optimal "DRD" 3 0`},
		{threeAway, grading.Options{}, "1. Slide tile 2 up\n2. Slide tile 5 right", `illegal "D 5" 2 2`},
		{threeAway, grading.Options{}, "2 7 6", `illegal "D 7 6" 3 2`},
		{threeAway, numbers, "D3L", `illegal "2 8 D L" 4 3`},
		{threeAway, grading.Options{}, "R1000D", `illegal "R1000 D" 1001 2`},
		{threeAway, pattern, "<<LL>> or <<DRD>>, not R", `optimal "DRD" 3 0`},
		{threeAway, pattern, "DRD", `unreadable "" 0 0`},
		{threeAway, grading.Options{}, "There is no solution within 2 moves.", `unreadable "" 0 0`},
		{limited, grading.Options{}, "There is no solution within 2 moves.", `optimal "" 0 0`},
		{limited, grading.Options{}, "There is no solution within 1 move.", `unreadable "" 0 0`},
		{limited, grading.Options{}, "LRDRD", `too_long "LRDRD" 5 0`},
		{limited, grading.Options{}, "DRD", `too_long "DRD" 3 0`},
		{sokoban, grading.Options{}, "rR", `optimal "RR" 2 0`},
		{sokoban, grading.Options{Notation: "lurd"}, "right, right", `optimal "rR" 2 0`},
		{sokoban, grading.Options{}, "RRR", `illegal "RRR" 3 3`},
		{sokoban, grading.Options{}, "L", `illegal "L" 1 1`},
		{marble, tile, "east", `optimal "R" 1 0`},
		{marble, grading.Options{}, "L999999999 R", `longer "L999999999 R" 1000000000 0`},
	} {
		m, err := grading.Grade(t.Context(), test.in, test.reply, test.options)
		if got := fmt.Sprintf("%v %q %d %d", m.Verdict, m.Answer, m.Length, m.Position); got != test.want || err != nil {
			t.Errorf("%q is %s (%v), want %s", test.reply, got, err, test.want)
		}
	}
}

func TestWithoutTheOptimumOnlyProofsAreStated(t *testing.T) {
	moves := func(in solver.Instance, text string) grading.Attempt {
		return grading.Replay(in, text, grading.Options{})
	}
	for i, test := range []struct {
		attempt grading.Attempt
		want    grading.Verdict
	}{
		{moves(threeAway, "LRDRD"), grading.Unknown},
		{moves(threeAway, "D"), grading.Unsolved},
		{moves(threeAway, "DDD"), grading.Illegal},
		{moves(threeAway, "-1"), grading.Unsolved}, // parity shows that it has a solution
		{moves(limited, "-1"), grading.Unknown},
		{moves(marble, "-1"), grading.Unknown},
		{grading.Label(threeAway, "3"), grading.Unknown},
		{grading.Label(threeAway, "9"), grading.Unknown},
		{grading.Label(threeAway, "2"), grading.Wrong}, // under the lower bound
		{grading.Label(threeAway, "-1"), grading.Wrong},
		{grading.Label(limited, "3"), grading.Wrong}, // over the limit
		{grading.Label(marble, "-1"), grading.Unknown},
	} {
		gaveUp := solver.Result{Status: solver.GaveUp, LowerBound: 3}
		if m, err := test.attempt.Mark(gaveUp, gaveUp); m.Verdict != test.want || err != nil {
			t.Errorf("attempt %d is %v (%v), want %v", i, m.Verdict, err, test.want)
		}
		if m, _ := test.attempt.Mark(solver.Result{}, solver.Result{}); (m.Verdict == grading.Unknown) != test.attempt.NeedsSearch() || m.HasScore == test.attempt.NeedsSearch() {
			t.Errorf("attempt %d is %v without a search, but NeedsSearch is %v", i, m.Verdict, test.attempt.NeedsSearch())
		}
	}
}

func TestAnAnswerThatBeatsASearchIsAnError(t *testing.T) {
	attempt := grading.Replay(threeAway, "DRD", grading.Options{})
	for _, result := range []solver.Result{{Status: solver.Solved, Moves: "LRDRD"}, {Status: solver.Unsolvable}} {
		if m, err := attempt.Mark(result, solver.Result{}); err == nil {
			t.Errorf("against %v, a solution in 3 is %v", result, m.Verdict)
		}
	}
}

// A replay makes a puzzle's moves with Play, which shares no code with Move.
func TestReplayEndsWhereTheSolverDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var replayer grading.Replayer
	for range 3000 {
		rows, cols := 1+random.IntN(4), 2+random.IntN(3)
		in := solver.Instance{Board: solver.Board{Kind: solver.Puzzle, Rows: rows, Cols: cols, Cells: solver.Last.Tiles(rows, cols)}}
		random.Shuffle(len(in.Cells), func(i, j int) { in.Cells[i], in.Cells[j] = in.Cells[j], in.Cells[i] })
		end, moves, position := in.Copy(), "", int64(0)
		for i := range 1 + random.Int64N(6) {
			move := "DLRU"[random.IntN(4)]
			moves += string(move)
			if position == 0 && end.Move(move) != nil {
				position = i + 1
			}
		}
		a, err := replayer.Replay(t.Context(), in, moves)
		if err != nil || a.Answer != moves || a.Position != position || a.Solves != (position == 0 && end.Solved()) {
			t.Fatalf("%s on %v gives %+v (%v), want the position %d", moves, in.Board, a, err, position)
		}
		if from, has := a.FollowUp(); has != (position == 0 && !a.Solves) || has && !bytes.Equal(from.Cells, end.Cells) {
			t.Fatalf("%s on %v ends at %v, want %v", moves, in.Board, from.Cells, end.Cells)
		}
	}
}

func TestOnlyALongReplayIsInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if m, err := grading.Grade(ctx, marble, strings.Repeat("UD", 5000), grading.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the long answer is %v (%v)", m.Verdict, err)
	}
	if m, err := grading.Grade(ctx, marble, "UD", grading.Options{}); m.Verdict != grading.Unsolved || err != nil {
		t.Errorf("the short answer is %v (%v)", m.Verdict, err)
	}
}
