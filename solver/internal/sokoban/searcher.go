package sokoban

import (
	"errors"

	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
)

// A Searcher implements game.Searcher. It picks the quickest search that holds
// a level. Its zero value is ready.
type Searcher struct {
	level  level
	twoWay twoWay
	// The general searches, by the words of their state.
	oneWay1 oneWay[[1]uint64]
	oneWay2 oneWay[[2]uint64]
	oneWay4 oneWay[[4]uint64]
	oneWay9 oneWay[[maxWords]uint64]
}

// Search implements game.Searcher.
func (s *Searcher) Search(t game.Task, budget *game.Budget, answer *game.Answer) error {
	if (Rules{}).Solved(t) {
		if t.Analyze {
			answer.Solutions = 1
		}
		return nil
	}
	s.level.load(&t)
	s.level.measure()
	return t.UnderLimit(bfs.ProveOrGuess(&t, budget, answer,
		func() error { return s.prove(&t, budget, answer) },
		func() []byte { return s.general().guess(&s.level, t.MaxMoves, budget) }))
}

func (s *Searcher) prove(t *game.Task, budget *game.Budget, answer *game.Answer) (err error) {
	l := &s.level
	switch {
	case l.deadEnd():
		return game.ErrUnsolvable
	case l.fewestPushes() > t.MaxMoves:
		return game.ErrOverLimit
	case len(l.boxes) > 1 && s.twoWay.load(l): // which judges pairs of boxes
		err = s.twoWay.solve(t, budget, answer)
	default:
		err = s.general().solve(l, t, budget, answer)
	}
	if gaveUp, ok := errors.AsType[*game.GaveUpError](err); ok {
		gaveUp.LowerBound = max(gaveUp.LowerBound, l.fewestPushes())
	}
	return err
}

// A general search is a oneWay of any width.
type general interface {
	solve(l *level, t *game.Task, budget *game.Budget, answer *game.Answer) error
	guess(l *level, maxMoves int, budget *game.Budget) []byte
}

func (s *Searcher) general() general {
	switch words := s.level.words(); {
	case words == 1:
		return &s.oneWay1
	case words == 2:
		return &s.oneWay2
	case words <= 4:
		return &s.oneWay4
	default:
		return &s.oneWay9
	}
}
