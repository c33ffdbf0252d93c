package marble

import "github.com/fewest/fewest/solver/internal/game"

// surePairCells is the size up to which a pair's search has no need to guess, as only a crowd's can.
const surePairCells = 400

// A Searcher implements game.Searcher. It picks the quickest search that holds
// a board. Its zero value is ready.
type Searcher struct {
	contest contest
	pair    pair
	tracks  tracks
	// The crowds, by the words of their state.
	crowd1 crowd[[1]uint64]
	crowd2 crowd[[2]uint64]
	crowd3 crowd[[3]uint64]
	crowd4 crowd[[4]uint64]
	crowd6 crowd[[6]uint64]
	crowd8 crowd[[maxWords]uint64]
}

// Search implements game.Searcher.
func (s *Searcher) Search(t game.Task, budget *game.Budget, answer *game.Answer) error {
	return t.UnderLimit(s.search(&t, budget, answer))
}

func (s *Searcher) search(t *game.Task, budget *game.Budget, answer *game.Answer) error {
	if start, fits := s.contest.load(t); fits {
		return s.contest.solve(t, start, answer)
	}
	switch c := count(t.Cells); {
	case c.of(oneRed) == 0:
		if t.Analyze {
			answer.Solutions = 1
		}
		return nil
	case c.of(oneRed) == 1 && c.of(oneBlue) == 1 && max(t.Rows, t.Cols) <= maxPairSide && (!t.BestEffort || len(t.Cells) <= surePairCells):
		return s.pair.solve(t, budget, answer)
	}
	return s.searchCrowd(t, budget, answer)
}

func (s *Searcher) searchCrowd(t *game.Task, budget *game.Budget, answer *game.Answer) error {
	ts := &s.tracks
	ts.load(t)
	switch p, marbles := newPacking(ts), ts[sideways].start.count; {
	case p.holds(1, marbles):
		return s.crowd1.solve(t, ts, budget, answer)
	case p.holds(2, marbles):
		return s.crowd2.solve(t, ts, budget, answer)
	case p.holds(3, marbles):
		return s.crowd3.solve(t, ts, budget, answer)
	case p.holds(4, marbles):
		return s.crowd4.solve(t, ts, budget, answer)
	case p.holds(6, marbles):
		return s.crowd6.solve(t, ts, budget, answer)
	default:
		return s.crowd8.solve(t, ts, budget, answer)
	}
}
