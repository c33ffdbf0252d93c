package puzzle

import (
	"math"

	"github.com/fewest/fewest/solver/internal/catalog"
	"github.com/fewest/fewest/solver/internal/game"
)

// bothWays searches a catalog from the board to the goal, and back.
type bothWays struct {
	forward, backward catalog.Search
	// The sizes of bound, in nodes, from which sampling its tree, and the
	// inverse's too, saves more than it costs.
	worthTuning, worthTurning float64
}

func newBothWays(poll func() error) *bothWays {
	return &bothWays{
		forward: catalog.Search{Poll: poll}, backward: catalog.Search{Poll: poll}, worthTuning: 1e6, worthTurning: 5e6,
	}
}

// deepen tries one bound after another with a catalog, as pdb.Search.Solve does with its tables.
func (s *Searcher) deepen(t game.Task, moves []byte) ([]byte, error) {
	if s.ways == nil {
		s.ways = newBothWays(s.poll)
	}
	estimate, err := s.start(&s.ways.forward, t)
	if err != nil {
		return moves, err
	}
	s.bound = max(s.bound, estimate)
	s.bound += (s.bound ^ estimate) & 1
	// The search may come with a bound that other tables have proved.
	for likely := 10 * math.Pow(growth, float64(s.bound-estimate)/2); s.bound <= t.MaxMoves; s.bound += 2 {
		s.forecast.reach(s.bound, s.budget.Spent())
		outcome, err := s.tryBound(t, likely)
		if err != nil {
			return moves, err
		}
		if outcome.Found {
			return append(moves, outcome.Moves...), nil
		}
		likely = growth * s.forecast.nodes
	}
	return moves, game.ErrOverLimit
}

func (s *Searcher) start(search *catalog.Search, t game.Task) (estimate int, err error) {
	f := s.setting(t).frame
	return search.Start(s.tier.catalog, f.unpacked(t), f.grid.Blank, f.turn)
}

// tryBound searches the bound at hand, backwards if that promises to be quicker.
func (s *Searcher) tryBound(t game.Task, likely float64) (game.Outcome, error) {
	forward, backward := &s.ways.forward, &s.ways.backward
	if likely < s.ways.worthTuning {
		return forward.Within("", s.bound)
	}
	ahead, err := forward.Tune(s.bound, likely)
	if err != nil {
		return game.Outcome{}, err
	}
	if s.forecast.sampled = ahead; ahead < s.ways.worthTurning {
		return forward.Within("", s.bound)
	}
	if _, err := s.start(backward, inverse(t)); err != nil {
		return game.Outcome{}, err
	}
	back, err := backward.Tune(s.bound, ahead)
	if err != nil {
		return game.Outcome{}, err
	}
	if back < ahead*turningShare(t, s.bound) {
		s.forecast.sampled = back
		outcome, err := backward.Within("", s.bound)
		if err != nil || !outcome.Found {
			return game.Outcome{}, err
		}
		if t.LengthOnly {
			moves := []byte(outcome.Moves)
			reverse(moves)
			return game.Outcome{Found: true, Moves: string(moves)}, nil
		}
		s.forecast = forecast{bound: s.bound, began: s.budget.Spent()}
	}
	s.forecast.sampled = ahead
	return forward.Within("", s.bound)
}

// turningShare returns the share of a bound's nodes that the inverse must be under.
//
// Only a forward search finds the alphabetically first solution, so the
// backward search of the last bound is wasted where that is wanted. At a third,
// what the bounds under it save pays for that. A search that has come as far as
// its limit is most often there to show that nothing is within it.
func turningShare(t game.Task, bound int) float64 {
	if t.LengthOnly || bound+2 > t.MaxMoves {
		return 1
	}
	return 1.0 / 3
}
