package puzzle

import (
	"fmt"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
)

// growth is about how many times the nodes of the one before a bound has.
const growth = 7

// A forecast follows the bounds of one search, to say how long the one at hand will take.
type forecast struct {
	bound int
	// began is the search time at which the bound did, and nodes counts its nodes so far.
	began time.Duration
	nodes float64
	// last and before are the nodes of the two bounds under it.
	last, before float64
	// sampled is its size by a sample of its tree, if one was taken.
	sampled float64
}

// reach notes that the search is at this bound, after this much time.
func (f *forecast) reach(bound int, spent time.Duration) {
	if bound != f.bound {
		*f = forecast{bound: bound, began: spent, last: f.nodes, before: f.last}
	}
}

// expected returns the likely size of the bound, or 0 if nothing shows it.
func (f *forecast) expected() float64 {
	switch {
	case f.sampled > 0:
		return f.sampled
	case f.before > 8*game.PollEvery:
		return f.last * min(max(f.last/f.before, 2), 12)
	}
	return f.last * growth
}

// explain adds to the error of a search that ran out of time how long its bound would take.
func (f *forecast) explain(timedOut error, spent time.Duration) error {
	if spent <= f.began || f.nodes == 0 {
		return timedOut
	}
	// A bound that has outlasted its forecast is taken to be two thirds done.
	seconds := (spent - f.began).Seconds() * max(f.expected()/f.nodes, 1.5)
	return fmt.Errorf("%w; trying every path of %d moves takes about %s of search", timedOut, f.bound, roughly(seconds))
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
	return fmt.Sprintf("%.1g seconds", seconds)
}
