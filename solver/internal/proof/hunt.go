package proof

import "math"

// A hunt is a pass that looks only where a solution is likely: on the paths that
// keep some detours in reserve. A detour is a move that raises the estimate, and
// a bound allows only a few of them. A hunt costs a small share of the whole bound, and
// often finds a solution that the beams have missed. Each detour in reserve makes
// it about three times shorter, so the hunts of a bound start with the most.
//
// That changes no length. A hunt's solution has the length of the bound, under
// which there is none. A hunt that finds nothing is followed by another pass of the same
// bound, and the last of those has no reserve.
const (
	// firstReserve and lastReserve are those of the first and last hunt. Together the hunts take a few
	// hundredths of the bound. A further one would save about as much as it wastes on bounds with no solution.
	firstReserve, lastReserve = 7, 5
	// A hunt is dropped once it has taken 1/huntShare of its bound's nodes, since on some boards it would take far more.
	huntShare = 50
	// worthHunting is the size of bound, in nodes, from which hunts save more than their passes cost.
	worthHunting = 3e8
)

// shouldHunt reports whether a bound for which this advice has just come should begin with hunts.
// Only the searches that get partitions can keep a reserve.
func (p *Proof) shouldHunt(advice Advice) bool {
	return p.task.TakesAny() && p.Forecast.Sampled == 0 && len(advice.Partitions) > 0 && advice.Nodes >= worthHunting
}

func (p *Proof) startHunt(mode Mode, reserve int) {
	kept := p.profile // it is for the pass after the hunts, whichever way they go
	p.startPass(mode, "")
	p.profile, p.Reserve = kept, reserve
}

// huntIsTooLong reports whether the pass is a hunt that has had its share.
func (p *Proof) huntIsTooLong() bool {
	return p.Reserve > 0 && p.Forecast.Nodes > p.Forecast.expected()/huntShare
}

// endHunt goes on from a hunt that has found nothing. The two directions miss
// different solutions, so each reserve is tried both ways if the other is not too large.
func (p *Proof) endHunt() {
	planned, other := p.planned(), Backward
	if planned == Backward {
		other = Forward
	}
	affordable := 2 * p.Plan.advice(planned).Nodes * math.Pow(3, float64(p.Reserve-lastReserve))
	switch advice := p.Plan.advice(other); {
	case p.Mode == planned && len(advice.Partitions) > 0 && advice.Nodes <= affordable:
		p.startHunt(other, p.Reserve)
	case p.Reserve > lastReserve:
		p.startHunt(planned, p.Reserve-1)
	default:
		p.startPass(planned, "")
	}
}
