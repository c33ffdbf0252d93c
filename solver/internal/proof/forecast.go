package proof

import (
	"errors"
	"fmt"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
)

// Growth is about how many times the nodes of the one before a bound has.
const Growth = 7

// A forecast follows the bounds of one search, to say how large the one at hand is.
type forecast struct {
	// Nodes is what the pass at hand has taken so far.
	Nodes float64 `json:"nodes"`
	// AllNodes and AllSpent are what all passes have, and give the speed.
	AllNodes float64       `json:"all_nodes"`
	AllSpent time.Duration `json:"all_spent_ns"`
	// Last and Before are the nodes of the two bounds under it.
	Last   float64 `json:"last"`
	Before float64 `json:"before"`
	// Sampled is its size by a sample of its tree, if one was taken.
	Sampled float64 `json:"sampled"`
}

func (f *forecast) add(nodes int64, spent time.Duration) {
	f.Nodes, f.AllNodes, f.AllSpent = f.Nodes+float64(nodes), f.AllNodes+float64(nodes), f.AllSpent+spent
}

func (f *forecast) nextBound() { f.Nodes, f.Last, f.Before, f.Sampled = 0, f.Nodes, f.Last, 0 }

// expected returns the likely size of the bound, or 0 if nothing shows it.
func (f *forecast) expected() float64 {
	switch {
	case f.Sampled > 0:
		return f.Sampled
	case f.Before > 8*game.PollEvery:
		return f.Last * min(max(f.Last/f.Before, 2), 12)
	}
	return f.Last * Growth
}

// share returns about how much of the bound is done. One that has outlasted its
// forecast is taken to be nearly so.
func (f *forecast) share() float64 {
	if f.expected() <= 0 {
		return 0
	}
	return min(f.Nodes/f.expected(), 0.95)
}

// explain adds to the error of a search that ran out of time how long its bound would take.
func (f *forecast) explain(cause error, bound int, spent time.Duration) error {
	if !errors.Is(cause, game.ErrTimedOut) {
		return cause
	}
	seconds := Growth * spent.Seconds()
	if f.expected() > 0 && f.AllNodes > 0 {
		// To be on the safe side, at most two thirds count as done.
		seconds = max(f.expected(), 1.5*f.Nodes) * f.AllSpent.Seconds() / f.AllNodes
	}
	return fmt.Errorf("%w; trying every path of %d moves takes about %s of search", cause, bound, roughly(seconds))
}

// roughly spells a time to two digits at most.
func roughly(seconds float64) string {
	const year = 365 * 24 * 3600
	for _, unit := range []struct {
		seconds float64
		name    string
	}{{year, "years"}, {24 * 3600, "days"}, {3600, "hours"}, {60, "minutes"}, {1, "seconds"}} {
		if seconds >= 2*unit.seconds {
			return fmt.Sprintf("%.0f %s", seconds/unit.seconds, unit.name)
		}
	}
	return fmt.Sprintf("%.1f seconds", max(seconds, 0.1))
}
