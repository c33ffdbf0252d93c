package proof

import (
	"math"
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
	if f.Sampled > 0 {
		return f.Sampled
	}
	return f.Last * f.growth()
}

// growth returns the likely factor by which this search's bounds grow.
func (f *forecast) growth() float64 {
	if f.Before <= 8*game.PollEvery {
		return Growth
	}
	return min(max(f.Last/f.Before, 2), 12)
}

// seconds returns the time of this many nodes at the speed so far.
func (f *forecast) seconds(nodes float64) float64 {
	return nodes * f.AllSpent.Seconds() / max(f.AllNodes, 1)
}

// share returns about how much of the bound is done. One that has outlasted its
// forecast is taken to be nearly so.
func (f *forecast) share() float64 {
	if f.expected() <= 0 {
		return 0
	}
	return min(f.Nodes/f.expected(), 0.95)
}

// boundsUpTo returns how many times the nodes of the first bound all up to the last have together.
func boundsUpTo(first, last int) float64 {
	return (math.Pow(Growth, float64((last-first)/2+1)) - 1) / (Growth - 1)
}

// need forecasts the search from the start of the bound at hand, where a retry begins, to the end of the proof.
func (p *Proof) need() game.Need {
	f := &p.Forecast
	if f.expected() <= 0 || f.AllNodes <= 0 {
		return game.Need{Seconds: p.Spent.Seconds(), AtLeast: true}
	}
	// To be on the safe side, at most two thirds of the bound count as done.
	bound := f.seconds(max(f.expected(), 1.5*f.Nodes))
	switch {
	case !p.couldShorten() || p.Bound+2 > p.task.MaxMoves: // it is the last
		return game.Need{Seconds: bound}
	case p.Shortest == "":
		return game.Need{Seconds: bound, AtLeast: true}
	}
	// On 5x5 a short beam finds a shortest solution half the time, and else is mostly
	// two moves over. Either way, the bound two under its length costs the most.
	return game.Need{Seconds: bound * boundsUpTo(p.Bound, min(len(p.Shortest)-2, p.task.MaxMoves))}
}
