package puzzle

import (
	"errors"
	"runtime"

	"github.com/fewest/fewest/solver/internal/cache"
	"github.com/fewest/fewest/solver/internal/catalog"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pattern"
	"github.com/fewest/fewest/solver/internal/pdb"
)

// A Searcher implements game.Searcher. It searches with the best tables that
// the Library holds for a board, and changes to better ones as they fall due.
type Searcher struct {
	library *Library
	// settings caches the frame and shelf by rows, columns and the goal's blank.
	settings [catalog.MaxCells/2 + 1][catalog.MaxCells/2 + 1][]setting
	plain    plain
	patterns pdb.Search
	ways     *bothWays // made when first needed
	polls    int

	// The search at hand. Shelf and tier are nil for a board too large for tables.
	budget   *game.Budget
	shelf    *shelf
	tier     *tier
	bound    int // no solution is shorter
	forecast forecast
}

type setting struct {
	frame *frame
	shelf *shelf
}

// errOutgrown stops a search so that it can go on with better tables.
var errOutgrown = errors.New("better tables are ready")

// NewSearcher returns a Searcher that takes its tables from library.
func NewSearcher(library *Library) *Searcher {
	s := &Searcher{library: library}
	s.plain.poll, s.patterns.Poll = s.poll, s.poll
	return s
}

// Search implements game.Searcher.
func (s *Searcher) Search(t game.Task, budget *game.Budget, moves []byte) (_ []byte, err error) {
	if !Solvable(t) {
		return moves, game.ErrUnsolvable
	}
	s.budget, s.shelf, s.tier, s.bound, s.forecast = budget, nil, nil, 0, forecast{}
	first := len(moves)
	switch {
	case isLine(t):
		moves = slideAlong(t, moves)
	case len(t.Cells) > catalog.MaxCells:
		moves, err = s.plain.solve(t, &s.bound, moves)
	default:
		moves, err = s.climb(t, moves)
	}
	switch {
	case err == nil && len(moves)-first <= t.MaxMoves:
		return moves, nil
	case err == nil || errors.Is(err, game.ErrOverLimit):
		return moves[:first], game.ErrOverLimit
	case errors.Is(err, game.ErrTimedOut):
		err = s.forecast.explain(err, budget.Spent())
	}
	return moves[:first], &game.GaveUpError{LowerBound: s.bound, Cause: err}
}

// slideAlong solves a single row or column, where only the blank is out of place.
func slideAlong(t game.Task, moves []byte) []byte {
	distance := blankCell(goalOf(t)) - blankCell(t.Cells)
	d := game.Down
	if t.Rows == 1 {
		d = game.Right
	}
	if distance < 0 {
		d = d.Opposite()
	}
	for range abs(distance) {
		moves = append(moves, game.Letters[d])
	}
	return moves
}

// climb searches, and starts again from the proved bound whenever the tables change.
func (s *Searcher) climb(t game.Task, moves []byte) ([]byte, error) {
	s.shelf = s.setting(t).shelf
	if s.tier = s.shelf.best.Load(); s.tier.catalog != nil {
		// Looking a board up in a catalog takes as long as a plain search does up
		// to its first poll, and shallow boards are solved by then.
		s.tier, s.plain.unpolled = &tier{}, 0
	}
	for ; ; s.tier = s.shelf.best.Load() {
		solution, err := s.attempt(t, moves)
		switch {
		case err == nil:
			return solution, nil
		case errors.Is(err, cache.ErrDamaged) || errors.Is(err, pattern.ErrDamaged):
			s.bound = 0
			s.shelf.discard(s.tier)
		case !errors.Is(err, errOutgrown):
			return moves, err
		}
		s.forecast = forecast{}
	}
}

func (s *Searcher) attempt(t game.Task, moves []byte) ([]byte, error) {
	tier, search := s.tier, s.deepen
	switch {
	case tier.exact != nil:
		f := s.setting(t).frame
		return tier.exact.solve(f.packed(t.Cells, goalOf(t)), f, moves), nil
	case tier.blob == nil:
		return s.plain.solve(t, &s.bound, moves)
	case tier.patterns != nil:
		search = s.searchPacked
	}
	defer runtime.KeepAlive(tier) // its memory is unmapped when it is collected
	err := tier.blob.Read(func() (err error) {
		moves, err = search(t, moves)
		return err
	})
	return moves, err
}

// searchPacked searches with pdb's tables, and backwards if that is allowed and promises to be quicker.
func (s *Searcher) searchPacked(t game.Task, moves []byte) (_ []byte, err error) {
	tables, f := s.tier.patterns, s.setting(t).frame
	board, turned := f.packed(t.Cells, goalOf(t)), false
	if t.LengthOnly {
		// The inverse can use these tables if its goal has the blank in a like cell.
		if back := s.setting(inverse(t)).frame; back.grid == f.grid {
			other := back.packed(goalOf(t), t.Cells)
			ahead, errAhead := tables.Estimate(board)
			behind, errBehind := tables.Estimate(other)
			if err := errors.Join(errAhead, errBehind); err != nil {
				return moves, err
			}
			if turned = behind > ahead; turned {
				board, f = other, back
			}
		}
	}
	s.patterns.Use(tables, f.turn)
	first := len(moves)
	if moves, err = s.patterns.Solve(board, &s.bound, t.MaxMoves, moves); turned {
		reverse(moves[first:])
	}
	return moves, err
}

func (s *Searcher) setting(t game.Task) setting {
	settings, blank := &s.settings[t.Rows][t.Cols], blankCell(goalOf(t))
	if *settings == nil {
		*settings = make([]setting, len(t.Cells))
	}
	found := &(*settings)[blank]
	if found.frame == nil {
		found.frame = newFrame(t.Rows, t.Cols, blank)
		found.shelf = s.library.shelf(found.frame.grid)
	}
	return *found
}

// poll is called after every game.PollEvery nodes of any search.
func (s *Searcher) poll() error {
	s.forecast.reach(s.bound, s.budget.Spent())
	s.forecast.nodes += game.PollEvery
	if err := s.budget.Check(); err != nil || s.shelf == nil {
		return err
	}
	if s.shelf.charge(game.PollEvery) {
		s.library.startUpgrade(s.shelf)
	}
	if pending := s.shelf.upgrade.Load(); pending != nil {
		if err := pending.await(s.budget); err != nil {
			return err
		}
	}
	// Asking the system takes as long as hundreds of nodes, and Read asks again at the end.
	const checkEvery = 16
	if s.polls++; s.polls%checkEvery == 0 && s.tier.blob != nil && s.tier.blob.Changed() {
		return cache.ErrDamaged
	}
	if s.shelf.best.Load() != s.tier {
		return errOutgrown
	}
	return nil
}
