package puzzle

import (
	"errors"
	"strings"
	"time"

	"github.com/fewest/fewest/solver/internal/catalog"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pdb"
	"github.com/fewest/fewest/solver/internal/proof"
)

// A Searcher implements game.Searcher. It searches with the best tables that
// the Library holds for a board, and changes to better ones as they fall due.
type Searcher struct {
	library *Library
	// settings caches the frame and shelf by rows, columns and the goal's blank.
	settings [catalog.MaxCells/2 + 1][catalog.MaxCells/2 + 1][]setting
	plain    plain
	patterns pdb.Search
	catalog  *catalog.Search // made when first needed
	proof    proof.Proof
	poller   game.Poller
	polls    int

	// The part at hand. Shelf is nil for a board too large for tables.
	budget *game.Budget
	mode   proof.Mode
	shelf  *shelf
	tier   *tier
	nodes  int64
	marker marker
	// turn, if not zero, ends the part when the budget has spent that much since began.
	turn, began time.Duration
	// shallow is set until a new board's first poll. Looking a board up in a
	// catalog takes as long as a plain search does up to there, and many end sooner.
	shallow bool
}

type setting struct {
	frame *frame
	shelf *shelf
}

// An UnfinishedError ends a Search whose budget's Slice is over, or is sure to be too short.
type UnfinishedError struct{ Proof *proof.Proof }

func (*UnfinishedError) Error() string { return game.ErrSliceOver.Error() }

// NewSearcher returns a Searcher that takes its tables from library.
func NewSearcher(library *Library) *Searcher {
	s := &Searcher{library: library}
	s.poller.Poll = s.poll
	s.plain.poller, s.patterns.Poller = &s.poller, &s.poller
	return s
}

// Search implements game.Searcher, and may also fail with an *UnfinishedError.
func (s *Searcher) Search(t game.Task, budget *game.Budget, answer *game.Answer) error {
	if !Solvable(t) {
		return game.ErrUnsolvable
	}
	t.Goal = goalOf(t)
	if s.needsNoSearch(t) {
		return s.lookUp(t, answer)
	}
	s.shallow = len(t.Cells) > maxPackedCells
	if s.shallow {
		s.poller.Nodes = 0
	}
	p := &s.proof
	p.Begin(Rules{}, t, budget.Timeout)
	for !p.Done() {
		part := p.Next()
		s.turn = part.Slice
		finding, err := s.work(t, part, budget)
		p.Record(part, finding)
		if err == nil && budget.Slice > 0 && p.WorthSharing(budget.Slice) {
			err = game.ErrSliceOver
		}
		switch {
		case err == nil || p.Done():
		case s.needsNoSearch(t): // its exact table has been built meanwhile
			return s.lookUp(t, answer)
		case errors.Is(err, game.ErrSliceOver):
			return &UnfinishedError{p.Clone()}
		case !errors.Is(err, errOutgrown) && !errors.Is(err, errTurnOver):
			p.GiveUp(err)
		}
	}
	return p.Answer(answer)
}

// needsNoSearch reports whether the board is a line or has an exact table, which it then keeps for good.
func (s *Searcher) needsNoSearch(t game.Task) bool {
	return isLine(t) || len(t.Cells) <= maxExactCells && s.setting(t).shelf.best.Load().exact != nil
}

// lookUp answers a task that needs no search.
func (s *Searcher) lookUp(t game.Task, answer *game.Answer) error {
	if isLine(t) {
		only := proof.One(slideAlong(t))
		only.Fill(t, answer)
	} else {
		setting := s.setting(t)
		table, board := setting.shelf.best.Load().exact, setting.frame.packed(t.Cells, t.Goal)
		answer.Moves = table.solve(board, setting.frame, answer.Moves)
		if t.Analyze {
			table.analyze(board, setting.frame, answer)
		}
	}
	if len(answer.Moves) > t.MaxMoves {
		return game.ErrOverLimit
	}
	return nil
}

// slideAlong solves a single row or column, where only the blank is out of place.
func slideAlong(t game.Task) string {
	distance := blankCell(goalOf(t)) - blankCell(t.Cells)
	d := game.Down
	if t.Rows == 1 {
		d = game.Right
	}
	if distance < 0 {
		d = d.Opposite()
	}
	return strings.Repeat(game.Letters[d:d+1], abs(distance))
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
