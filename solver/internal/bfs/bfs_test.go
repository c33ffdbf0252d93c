package bfs

import (
	"context"
	"errors"
	"math/bits"
	"strings"
	"testing"

	"github.com/fewest/fewest/solver/internal/game"
)

// A tree numbers its nodes level by level from 1. The moves D and L lead to a node's children.
type tree struct {
	goal int
	// hashes is how many different ones there are.
	hashes int
	// last is the last node that was expanded.
	last *int
}

func (t tree) Hash(node int) uint32 { return Mix(uint64(node % t.hashes)) }

func (t tree) Expand(node int, _ game.Direction, steps *[4]Step[int]) int {
	*t.last = node
	for d := range game.Direction(2) {
		child := 2*node + int(d)
		steps[d] = Step[int]{State: child, Hash: t.Hash(child), Move: d, Goal: child == t.goal}
	}
	return 2
}

func TestStatesThatShareAHashStayApart(t *testing.T) {
	for _, c := range []struct {
		moves  string
		hashes int
	}{{"LDLLDLDL", 1}, {"LLDLDDLLDLLDLLLL", 1 << 14}, {"LLDLDDLLDLLDLLLL", 1 << 30}} {
		goal := 1
		for _, move := range []byte(c.moves) {
			goal = 2*goal + strings.IndexByte(game.Letters, move)
		}
		for limit, want := range map[int]error{len(c.moves): nil, len(c.moves) - 1: game.ErrOverLimit} {
			var answer game.Answer
			budget := &game.Budget{Context: t.Context(), Memory: 1 << 24}
			err := new(Search[int]).Solve(tree{goal, c.hashes, new(int)}, 1, &game.Task{MaxMoves: limit}, budget, &answer)
			if !errors.Is(err, want) || err == nil && string(answer.Moves) != c.moves {
				t.Errorf("%+v within %d moves: got %s (%v)", c, limit, answer.Moves, err)
			}
		}
	}
}

// The node after the last that was expanded may lead to the goal.
func TestALowerBoundIsTheLevelAtWhichTheSearchStopped(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for cause, budget := range map[error]*game.Budget{
		ErrMemory:        {Context: t.Context(), Memory: 1 << 20},
		context.Canceled: {Context: cancelled, Memory: 1 << 30},
	} {
		var last int
		err := new(Search[int]).Solve(tree{0, 1 << 30, &last}, 1, &game.Task{MaxMoves: game.Unlimited}, budget, new(game.Answer))
		gaveUp, ok := errors.AsType[*game.GaveUpError](err)
		if want := bits.Len(uint(last)); !ok || !errors.Is(err, cause) || gaveUp.LowerBound != want {
			t.Errorf("got %#v, want %v with a lower bound of %d", err, cause, want)
		}
	}
}
