package puzzle

import (
	"errors"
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

// An UnfinishedError ends a Search whose budget's Slice is over.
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
	if s.lookUp(t, answer) {
		return withinLimit(t, answer)
	}
	if s.shallow = len(t.Cells) > maxPackedCells; s.shallow {
		s.poller.Nodes = 0
	}
	p := &s.proof
	for p.Begin(Rules{}, t, budget.Timeout); !p.Done(); {
		part := p.Next()
		s.turn = part.Slice
		finding, err := s.work(t, part, budget)
		p.Record(part, finding)
		switch {
		case err == nil || p.Done():
		case s.lookUp(t, answer):
			return withinLimit(t, answer)
		case errors.Is(err, game.ErrSliceOver):
			return &UnfinishedError{p.Clone()}
		case !errors.Is(err, errOutgrown) && !errors.Is(err, errTurnOver):
			p.GiveUp(err)
		}
	}
	return p.Answer(answer)
}

// lookUp answers a task that needs no search, and else returns false.
func (s *Searcher) lookUp(t game.Task, answer *game.Answer) bool {
	if isLine(t) {
		only := proof.One(string(slideAlong(t, nil)))
		only.Fill(t, answer)
		return true
	}
	if len(t.Cells) > maxExactCells {
		return false
	}
	setting := s.setting(t)
	table := setting.shelf.best.Load().exact
	if table == nil {
		return false
	}
	board := setting.frame.packed(t.Cells, t.Goal)
	if answer.Moves = table.solve(board, setting.frame, answer.Moves); t.Analyze {
		table.analyze(board, setting.frame, answer)
	}
	return true
}

func withinLimit(t game.Task, answer *game.Answer) error {
	if len(answer.Moves) > t.MaxMoves {
		return game.ErrOverLimit
	}
	return nil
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
