package bfs

import (
	"testing"

	"github.com/fewest/fewest/solver/internal/game"
)

// A ladder has two moves from each rung to the next, and its goal at the top.
type ladder struct{ rungs int }

func (ladder) Hash(rung int) uint32 { return Mix(uint64(rung)) }

func (l ladder) Expand(rung int, _ game.Direction, steps *[4]Step[int]) int {
	for d := range game.Direction(2) {
		steps[d] = Step[int]{State: rung + 1, Hash: l.Hash(rung + 1), Move: d, Goal: rung+1 == l.rungs}
	}
	return 2
}

func TestCountsStopAtTheMost(t *testing.T) {
	for rungs, want := range map[int]int64{1: 2, 52: 1 << 52, 53: game.MostSolutions, 200: game.MostSolutions} {
		var answer game.Answer
		task, budget := &game.Task{MaxMoves: game.Unlimited, Options: game.Options{Analyze: true}}, &game.Budget{Context: t.Context(), Memory: 1 << 20}
		if err := new(Search[int]).Solve(ladder{rungs}, 0, task, budget, &answer); err != nil || answer.Solutions != want {
			t.Errorf("%d rungs have %d solutions, not %d: %v", rungs, answer.Solutions, want, err)
		}
	}
}
