package marble

import (
	"errors"
	"slices"

	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
)

// guessShare is the part of the time that a best effort keeps back from the
// proof. It also gets what is left when the proof outgrows its memory.
const guessShare = 8

// solveOrGuess is solve for a best effort.
func (c *crowd[S]) solveOrGuess(t game.Task, start S, budget *game.Budget, answer *game.Answer) error {
	timeout := budget.Timeout
	budget.Timeout -= timeout / guessShare
	err := c.search.Solve(c, start, &t, budget, answer)
	budget.Timeout = timeout
	gaveUp, ok := errors.AsType[*game.GaveUpError](err)
	if !ok {
		return err
	}
	if errors.Is(err, game.ErrTimedOut) {
		gaveUp.Cause = game.TimedOut(timeout)
	}
	if len(answer.Moves) == 0 {
		c.runways.survey(t)
		answer.Moves = c.search.Guess(c, start, t.MaxMoves, budget)
	}
	if t.AnyShortest() && len(answer.Moves) == gaveUp.LowerBound {
		return nil
	}
	return err
}

// What a red marble adds to a state's rank: much for being there at all, and
// some for each tilt that it needs.
const (
	redRank  = 8
	tiltRank = 2
	// A marble that stops short of its runway's end needs another to stop it, which takes more tilts.
	helpedTilt = 3
	farthest   = (bfs.Ranks/MaxMarbles - redRank - 1) / tiltRank
)

// survey finds how many tilts each cell is from a hole.
func (r *runways) survey(t game.Task) {
	r.tilts = slices.Repeat([]uint8{farthest}, len(t.Cells))
	// From a cell that is settled, the way leads back along each runway that passes it.
	feed := func(cell int, d game.Direction, tilts int) {
		for from, ok := d.Opposite().Step(cell, t.Rows, t.Cols); ok && t.Cells[from] != Wall && t.Cells[from] != Hole; {
			r.tilts[from] = uint8(min(int(r.tilts[from]), tilts))
			from, ok = d.Opposite().Step(from, t.Rows, t.Cols)
		}
	}
	for tilts := range farthest {
		for cell, content := range t.Cells {
			for d := range game.Direction(4) {
				switch {
				case content == Hole && tilts == 0:
					feed(cell, d, 1)
				case int(r.tilts[cell]) != tilts:
				case int(r.ends[d][cell]) == cell:
					feed(cell, d, tilts+1)
				default:
					feed(cell, d, tilts+helpedTilt)
				}
			}
		}
	}
}

// Rank implements bfs.Guided. The hash breaks ties, or a beam would fill with one family.
func (c *crowd[S]) Rank(state S) int {
	rank := int(c.Hash(state) >> 31)
	for i := range len(state) {
		if marble := state[i]; marble&1 == 0 { // gone is odd, as a blue is
			rank += redRank + tiltRank*int(c.runways.tilts[marble>>1])
		}
	}
	return rank
}
