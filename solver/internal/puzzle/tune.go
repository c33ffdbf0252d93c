package puzzle

import (
	"math"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/proof"
)

// tune makes the plan for a bound.
func (s *Searcher) tune(t game.Task, part proof.Part) (f proof.Finding, err error) {
	switch {
	case s.tier.catalog != nil:
		f.Plan, err = s.sampleBothWays(t, part)
	case s.tier.patterns != nil && t.TakesAny():
		f.Plan.Reverse, err = s.looksFurtherBackwards(t)
	}
	if err == nil {
		f.Reached = proof.End
	}
	return f, err
}

// looksFurtherBackwards reports whether the inverse has the higher estimate, and so the smaller search.
func (s *Searcher) looksFurtherBackwards(t game.Task) (bool, error) {
	inverse := proof.Backward.Task(t)
	if s.setting(inverse).shelf != s.shelf { // its goal has the blank in an unlike cell
		return false, nil
	}
	_, behind, err := s.start(inverse, proof.Advice{})
	if err != nil {
		return false, err
	}
	_, ahead, err := s.start(t, proof.Advice{})
	return behind > ahead, err
}

func (s *Searcher) sampleBothWays(t game.Task, part proof.Part) (plan proof.Plan, err error) {
	// Sampling the inverse too pays only for a bound of some size.
	const worthReversing = 5 * proof.WorthTuning
	plan.Forward, err = s.sample(t, part.Bound, part.Advice.Nodes)
	if err != nil || plan.Forward.Nodes < worthReversing {
		return plan, err
	}
	plan.Backward, err = s.sample(proof.Backward.Task(t), part.Bound, plan.Forward.Nodes)
	plan.Reverse = plan.Backward.Nodes < plan.Forward.Nodes*reversingShare(t, part.Bound)
	return plan, err
}

// sample picks the partitions for a bound that is likely to take this many nodes, or 0 if that is unknown.
func (s *Searcher) sample(t game.Task, bound int, likely float64) (advice proof.Advice, err error) {
	_, estimate, err := s.start(t, advice)
	if likely <= 0 {
		likely = 10 * math.Pow(proof.Growth, float64(bound-estimate)/2)
	}
	if err == nil && likely >= proof.WorthTuning {
		advice.Tier = s.tier.rank
		advice.Partitions, advice.Nodes, err = s.catalog.Tune(bound, likely)
	}
	return advice, err
}

// reversingShare returns the share of a bound's nodes that the inverse must be under.
//
// Only a forward search finds the alphabetically first solution, so the
// backward search of the last bound is wasted where that is wanted. At a third,
// what the bounds under it save pays for that. A search that has come as far as
// its limit is most often there to show that nothing is within it.
func reversingShare(t game.Task, bound int) float64 {
	if t.TakesAny() || bound+2 > t.MaxMoves {
		return 1
	}
	return 1.0 / 3
}
