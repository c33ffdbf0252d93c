package marble

import (
	"slices"

	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
)

// solveOrGuess is solve for a best effort.
func (c *crowd[S]) solveOrGuess(t *game.Task, start S, budget *game.Budget, answer *game.Answer) error {
	return bfs.ProveOrGuess(t, budget, answer,
		func() error { return c.search.Solve(c, start, t, budget, answer) },
		func() []byte {
			c.tilts = c.tracks.tiltsToHoles()
			return c.search.Guess(c, start, t.MaxMoves, budget)
		})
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
