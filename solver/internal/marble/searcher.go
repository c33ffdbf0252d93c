package marble

import (
	"bytes"
	"errors"

	"github.com/fewest/fewest/solver/internal/game"
)

// surePairCells is the size up to which a pair's search has no need to guess, as only a crowd's can.
const surePairCells = 400

// A Searcher implements game.Searcher. It picks the smallest state that holds
// a board's marbles. Its zero value is ready.
type Searcher struct {
	pair    pair
	runways runways
	upTo4   crowd[[4]piece]
	upTo8   crowd[[8]piece]
	upTo16  crowd[[16]piece]
	upTo32  crowd[[MaxMarbles]piece]
}

// Search implements game.Searcher.
func (s *Searcher) Search(t game.Task, budget *game.Budget, answer *game.Answer) error {
	err := s.search(&t, budget, answer)
	// With a limit, running out of states early must read the same as reaching
	// the limit, or the status would depend on how the search prunes.
	if err != nil && t.MaxMoves != game.Unlimited && errors.Is(err, game.ErrUnsolvable) {
		err = game.ErrOverLimit
	}
	return err
}

func (s *Searcher) search(t *game.Task, budget *game.Budget, answer *game.Answer) error {
	reds, blues := bytes.Count(t.Cells, []byte{Red}), bytes.Count(t.Cells, []byte{Blue})
	if reds == 0 {
		if t.Analyze {
			answer.Solutions = 1
		}
		return nil
	}
	if reds == 1 && blues == 1 && max(t.Rows, t.Cols) <= maxPairSide && (!t.BestEffort || len(t.Cells) <= surePairCells) {
		return s.pair.solve(t, budget, answer)
	}
	s.runways.load(*t)
	switch marbles := reds + blues; {
	case marbles <= 4:
		return s.upTo4.solve(*t, &s.runways, budget, answer)
	case marbles <= 8:
		return s.upTo8.solve(*t, &s.runways, budget, answer)
	case marbles <= 16:
		return s.upTo16.solve(*t, &s.runways, budget, answer)
	default:
		return s.upTo32.solve(*t, &s.runways, budget, answer)
	}
}
