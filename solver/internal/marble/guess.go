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
func (c *crowd[S]) solveOrGuess(t *game.Task, start S, budget *game.Budget, answer *game.Answer) error {
	timeout := budget.Timeout
	budget.Timeout -= timeout / guessShare
	err := c.search.Solve(c, start, t, budget, answer)
	budget.Timeout = timeout
	gaveUp, ok := errors.AsType[*game.GaveUpError](err)
	if !ok {
		return err
	}
	if errors.Is(err, game.ErrTimedOut) {
		gaveUp.Cause = game.TimedOut(timeout)
	}
	if len(answer.Moves) == 0 {
		c.tilts = c.tracks.tiltsToHoles()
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

// tiltsToHoles returns, by axis and runway, about how many tilts bring a marble from there to a hole.
func (ts *tracks) tiltsToHoles() (tilts [2][]uint8) {
	for a := range ts {
		tilts[a] = slices.Repeat([]uint8{farthest}, len(ts[a].runways))
		for i, r := range ts[a].runways {
			if r.holes[low] || r.holes[high] {
				tilts[a][i] = 1
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for a := range axis(2) {
			for i := 1; i < len(ts[a].runways); i++ {
				if onward := ts[a].tiltsOnward(i, tilts[a.other()]); onward < tilts[a][i] {
					tilts[a][i], changed = onward, true
				}
			}
		}
	}
	return tilts
}

// tiltsOnward returns the fewest tilts from a runway by way of one that crosses it, given those of the other axis.
func (t *track) tiltsOnward(runway int, crossed []uint8) uint8 {
	ends := t.runways[runway].ends
	fewest := uint8(farthest)
	for place := ends[low]; place <= ends[high]; place++ {
		stopping := uint8(helpedTilt)
		if place == ends[low] || place == ends[high] {
			stopping = 1
		}
		fewest = min(fewest, stopping+crossed[t.crossings[place].red.runway()])
	}
	return fewest
}

// Rank implements bfs.Guided. The hash breaks ties, or a beam would fill with one family.
func (c *crowd[S]) Rank(state S) int {
	rank := int(c.Hash(state) >> 31)
	tilts := c.tilts[c.unpack(state, &c.unpacked).axis()]
	for _, p := range c.unpacked.all() {
		if !p.blue() {
			rank += redRank + tiltRank*int(tilts[p.runway()])
		}
	}
	return rank
}
