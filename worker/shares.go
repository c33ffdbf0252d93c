package worker

import (
	"time"

	"github.com/fewest/fewest/internal/queue"
)

// shares divides one worker's threads among batches by start-time fair
// queueing. Each batch has a virtual time, which is the thread time that it has
// had over its weight, and the batch that is furthest behind goes next. Every
// worker being fair, the fleet is too, with no word passing between workers.
//
// The clock is the virtual time at which the last turn began. No batch counts
// as earlier, so one cannot save up while it has nothing waiting.
type shares struct {
	clock    float64
	accounts map[string]*account
}

type account struct {
	priority queue.Priority
	used     float64       // virtual seconds, of turns that have ended
	typical  time.Duration // the length of the last turn
	turns    map[*turn]struct{}
}

// A turn is one thread's time on one job.
type turn struct {
	account *account
	start   time.Time
}

func (s *shares) account(batch string) *account {
	if s.accounts[batch] == nil {
		if s.accounts == nil {
			s.accounts = map[string]*account{}
		}
		s.accounts[batch] = &account{used: s.clock}
	}
	return s.accounts[batch]
}

func (a *account) virtual(spent time.Duration) float64 {
	return spent.Seconds() / float64(a.priority.Weight())
}

// at counts a running turn as at least a typical one, or threads that come free
// together would all go to the same batch.
func (a *account) at(now time.Time) float64 {
	total := a.used
	for t := range a.turns {
		total += a.virtual(max(now.Sub(t.start), a.typical))
	}
	return total
}

// before reports whether batch a is owed a thread sooner than b. Of two that are
// level, that is the higher priority and then the newer, since ids begin with the time.
func (s *shares) before(a, b string, now time.Time) bool {
	first, second := s.account(a), s.account(b)
	if x, y := max(first.at(now), s.clock), max(second.at(now), s.clock); x != y {
		return x < y
	}
	if first.priority != second.priority {
		return first.priority > second.priority
	}
	return a > b
}

// advance notes that no batch with work waiting is behind this one.
func (s *shares) advance(batch string, now time.Time) {
	s.clock = max(s.clock, s.account(batch).at(now))
}

func (s *shares) begin(batch string, priority queue.Priority, now time.Time) *turn {
	a := s.account(batch)
	a.priority = priority
	a.used += max(s.clock-a.at(now), 0)
	t := &turn{a, now}
	if a.turns == nil {
		a.turns = map[*turn]struct{}{}
	}
	a.turns[t] = struct{}{}
	return t
}

func (t *turn) end(now time.Time) {
	a := t.account
	delete(a.turns, t)
	a.typical = now.Sub(t.start)
	a.used += a.virtual(a.typical)
}

// keep forgets each batch that has no turn and is not queued.
func (s *shares) keep(queued map[string]bool) {
	for batch, a := range s.accounts {
		if len(a.turns) == 0 && !queued[batch] {
			delete(s.accounts, batch)
		}
	}
}
