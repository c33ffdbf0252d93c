package puzzle

import (
	"fmt"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
)

// An upgrade is the loading or building of a shelf's next tables. It belongs to
// the Library, and goes on whatever becomes of the search that made it due.
type upgrade struct {
	done chan struct{}
	// slow says that it takes seconds or more.
	slow bool
}

// await waits for the upgrade, and stops the search's clock meanwhile. A search
// that may yet end quickly does not wait for a slow one.
func (u *upgrade) await(budget *game.Budget) error {
	patience := time.Second
	if budget.Timeout > 0 {
		patience = min(patience, budget.Timeout/4)
	}
	if u.slow && budget.Spent() < patience {
		return nil
	}
	budget.Pause()
	select {
	case <-u.done:
		return nil
	case <-budget.SliceEnd():
		return game.ErrSliceOver
	case <-budget.Context.Done():
		return budget.Context.Err()
	}
}

// startUpgrade starts on the tables that are due on a shelf. Without them a
// search is slower but still right, so a failure is only reported.
func (l *Library) startUpgrade(s *shelf) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.upgrade.Load() != nil || !s.isDue() || l.lifetime.Err() != nil {
		return
	}
	next := &upgrade{done: make(chan struct{})}
	lock, step := &l.smallBuild, l.addFirst
	switch {
	case s.grid.Cells() <= maxExactCells:
		lock, step = &l.exactBuild, l.addExact
	case s.best.Load().blob == nil && s.due.Load() > 0 && s.spent.Load() < s.smallDue && !l.config.Cache.Has(s.large.name):
		s.due.Store(s.smallDue)
		return
	case s.best.Load().blob == nil: // the first tables are due
	case l.config.Cache.Has(s.large.name) || s.spent.Load() >= s.largeDue():
		lock, step, next.slow = &l.largeBuild, l.addLarge, true
	default:
		s.due.Store(s.spent.Load() + recheck)
		return
	}
	s.due.Store(never)
	s.upgrade.Store(next)
	l.upgrades.Go(func() {
		lock.Lock()
		defer lock.Unlock()
		// Tables that were discarded meanwhile have made the next upgrade due at once.
		s.due.CompareAndSwap(never, step(s))
		s.upgrade.Store(nil)
		close(next.done)
	})
}

// The add methods return when the next upgrade is due.

func (l *Library) addExact(s *shelf) int64 {
	table, err := buildExact(s.grid, &game.Budget{Context: l.lifetime, Memory: l.config.Memory})
	if err == nil {
		s.best.Store(&tier{exact: table})
	}
	l.report(fmt.Sprintf("%dx%d", s.grid.Rows, s.grid.Cols), err)
	return never
}

// addFirst takes the large tables if they are stored and sound, and else the small.
func (l *Library) addFirst(s *shelf) int64 {
	if large := l.load(s.large); large != nil {
		s.best.Store(large)
		return never
	}
	if added := l.add(s, s.small); !added {
		return never
	}
	return s.spent.Load() + recheck
}

func (l *Library) addLarge(s *shelf) int64 {
	l.add(s, s.large)
	return never
}

func (l *Library) add(s *shelf, r recipe) bool {
	built, err := l.obtain(l.lifetime, r)
	if err != nil {
		l.report(r.name, err)
		return false
	}
	s.best.Store(built)
	l.report(r.name, built.blob.Unsaved)
	return true
}

func (l *Library) report(name string, trouble error) {
	if trouble != nil && l.lifetime.Err() == nil {
		l.config.Trouble(name, trouble)
	}
}
