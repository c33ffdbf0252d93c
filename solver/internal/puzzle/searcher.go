package puzzle

import (
	"errors"
	"runtime"
	"time"

	"github.com/fewest/fewest/solver/internal/cache"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pdb"
)

// A Searcher implements game.Searcher. It searches with the best tables that
// the Library holds for a board, and changes to better ones as they fall due.
type Searcher struct {
	library *Library
	// settings caches the frame and shelf by rows, columns and the goal's blank.
	settings [maxPackedCells/2 + 1][maxPackedCells/2 + 1][]setting
	plain    plain
	patterns pdb.Search

	// The search at hand. Shelf and tier are nil for a board too large for tables.
	budget *game.Budget
	shelf  *shelf
	tier   *tier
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
	s.budget, s.shelf, s.tier = budget, nil, nil
	first, bound := len(moves), 0
	switch {
	case isLine(t):
		moves = slideAlong(t, moves)
	case len(t.Cells) > maxPackedCells:
		moves, err = s.plain.solve(t, &bound, moves)
	default:
		moves, err = s.climb(t, &bound, moves)
	}
	switch {
	case err == nil && len(moves)-first <= t.MaxMoves:
		return moves, nil
	case err == nil || errors.Is(err, game.ErrOverLimit):
		return moves[:first], game.ErrOverLimit
	}
	return moves[:first], &game.GaveUpError{LowerBound: bound, Cause: err}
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
func (s *Searcher) climb(t game.Task, bound *int, moves []byte) ([]byte, error) {
	goal := goalOf(t)
	setting := s.setting(t.Rows, t.Cols, blankCell(goal))
	board := setting.frame.board(t.Cells, goal)
	for s.shelf = setting.shelf; ; {
		s.tier = s.shelf.best.Load()
		solution, err := s.attempt(t, setting.frame, board, bound, moves)
		switch {
		case err == nil:
			return solution, nil
		case errors.Is(err, cache.ErrDamaged) || errors.Is(err, pdb.ErrDamaged):
			*bound = 0
			s.shelf.discard(s.tier)
		case !errors.Is(err, errOutgrown):
			return moves, err
		}
	}
}

func (s *Searcher) attempt(t game.Task, f *frame, board pdb.Board, bound *int, moves []byte) ([]byte, error) {
	tier := s.tier
	switch {
	case tier.exact != nil:
		return tier.exact.solve(board, f, moves), nil
	case tier.patterns == nil:
		return s.plain.solve(t, bound, moves)
	}
	defer runtime.KeepAlive(tier) // its memory is unmapped when it is collected
	s.patterns.Use(tier.patterns, f.turn)
	err := tier.blob.Read(func() (err error) {
		moves, err = s.patterns.Solve(board, bound, t.MaxMoves, moves)
		return err
	})
	return moves, err
}

func (s *Searcher) setting(rows, cols, blank int) setting {
	if s.settings[rows][cols] == nil {
		s.settings[rows][cols] = make([]setting, rows*cols)
	}
	found := &s.settings[rows][cols][blank]
	if found.frame == nil {
		found.frame = newFrame(rows, cols, blank)
		found.shelf = s.library.shelf(found.frame.grid)
	}
	return *found
}

// poll is called after every pdb.PollEvery nodes of either search.
func (s *Searcher) poll() error {
	if err := s.budget.Check(); err != nil || s.shelf == nil {
		return err
	}
	if s.tier.blob != nil && s.tier.blob.Changed() {
		return cache.ErrDamaged
	}
	if s.shelf.charge(pdb.PollEvery) {
		start := time.Now()
		if err := s.library.upgrade(s.budget.Context, s.shelf); err != nil {
			return err
		}
		s.budget.Refund(time.Since(start))
	}
	if s.shelf.best.Load() != s.tier {
		return errOutgrown
	}
	return nil
}
