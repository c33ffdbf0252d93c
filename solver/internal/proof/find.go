package proof

import (
	"errors"
	"time"
)

// Find, then refute. Where any shortest solution will do, one of L moves leaves
// only the bounds under L to search, and bound L would cost more than all of those
// together. So before each bound, beam searches get a share of its forecast time.
//
// That changes no length. A beam's solution is played before it counts, and it ends
// the search only when the bound has risen to its length: see endIfBoundsMeet.
const (
	// findShare is the part of a bound's time that goes on shortening. More would
	// find a shortest solution more often, by just about as much as it costs.
	findShare = 10
	// A search that wants the alphabetically first solution has no use for another,
	// but to say how long a proof needs. It gets this part of a timeout that it is
	// likely to reach, and at most longestGuess.
	guessShare   = 50
	longestGuess = 200 * time.Millisecond
	// shortestFind is about what it takes to start a beam.
	shortestFind = 2 * time.Millisecond
)

// findAllowance returns the time that shortening is to have had before the bound at hand is searched.
func (p *Proof) findAllowance() time.Duration {
	const longest = 1e6 // seconds, so that it fits a Duration
	bound := time.Duration(min(p.Forecast.seconds(p.Forecast.expected()), longest) * float64(time.Second))
	switch {
	case p.needsPlan || p.Reserve > 0 || !p.couldShorten(): // a plan makes the forecast far better, and hunts are cheaper
		return 0
	case p.task.TakesAny() && p.timeout > 0:
		return min(bound, p.timeout) / findShare
	case p.task.TakesAny():
		return bound / findShare
	case p.timeout > 0 && 2*bound > p.timeout-p.Spent:
		return min(p.timeout/guessShare, longestGuess)
	}
	return 0
}

// couldShorten reports whether no solution at the bound is known yet.
func (p *Proof) couldShorten() bool {
	return p.Known == "" && p.Mode != Count && (p.Shortest == "" || len(p.Shortest) > p.Bound)
}

// endIfBoundsMeet ends the search if the best solution so far is as short as the
// lower bound, and any shortest solution will do.
func (p *Proof) endIfBoundsMeet() {
	switch {
	case p.done || p.Shortest == "":
	case len(p.Shortest) < p.Bound:
		p.Bound = 0
		p.GiveUp(errors.New("a solution was found under the lower bound"))
	case len(p.Shortest) == p.Bound && p.task.TakesAny():
		p.Found, p.done = One(p.Shortest), true
	}
}
