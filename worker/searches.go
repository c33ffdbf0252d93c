package worker

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

const (
	// callEvery is how often a batch's leaders, between them, call for threads.
	callEvery = 500 * time.Millisecond
	// callLife is how long a call stands.
	callLife = 4 * callEvery
)

// An opening is a batch whose long searches can use a thread.
type opening struct {
	batch    string
	priority queue.Priority
	// search is the one to work on, if this worker leads it.
	search *search
	// idle says that none of this worker's threads is on that search. It is
	// then a whole board that a thread has begun, and goes before those that wait.
	idle bool
}

// searches lists the long searches that this worker's threads can work on. It
// is safe for concurrent use.
type searches struct {
	// news is signalled when there is a new opening. It may be nil.
	news chan struct{}

	mu sync.Mutex
	// led is oldest first.
	led     []*search
	threads map[*search]int
	calls   map[string]call // by batch
	// unable is set once the worker's solver has proved unable to do parts.
	unable bool
}

// A call is the last word that a batch has a long search somewhere.
type call struct {
	priority queue.Priority
	heard    time.Time
}

func (s *searches) add(led *search) (remove func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.led = append(s.led, led)
	signal(s.news)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.led = slices.DeleteFunc(s.led, func(other *search) bool { return other == led })
	}
}

// enter counts a thread as working on a search until it calls leave.
func (s *searches) enter(led *search) (leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.threads == nil {
		s.threads = map[*search]int{}
	}
	s.threads[led]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.threads[led]--
		if s.threads[led] == 0 {
			delete(s.threads, led)
		}
	}
}

// hear takes a leader's call for threads.
func (s *searches) hear(batch, text string) {
	c := call{heard: time.Now()}
	if queue.CheckBatch(batch) != nil || c.priority.UnmarshalText([]byte(text)) != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.calls == nil {
		s.calls = map[string]call{}
	}
	maps.DeleteFunc(s.calls, func(_ string, c call) bool { return time.Since(c.heard) > callLife })
	if _, known := s.calls[batch]; !known {
		signal(s.news)
	}
	s.calls[batch] = c
}

// sinceCall returns how long ago any leader called for a batch.
func (s *searches) sinceCall(batch string) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return time.Since(s.calls[batch].heard)
}

// forget drops a call that has come to nothing.
func (s *searches) forget(batch string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.calls, batch)
}

// ignoreCalls is for a worker whose solver cannot do parts, or that serves no game that has them.
func (s *searches) ignoreCalls() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unable = true
}

// openings returns the best opening of each batch: of the searches led here,
// the oldest of those with the fewest threads, and else whichever answers a request.
func (s *searches) openings() map[string]opening {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.led) == 0 && len(s.calls) == 0 {
		return nil
	}
	best := map[string]opening{}
	for _, led := range s.led {
		if rival, found := best[led.batch]; !led.hasEnded() && (!found || s.threads[led] < s.threads[rival.search]) {
			best[led.batch] = opening{led.batch, led.priority, led, s.threads[led] == 0}
		}
	}
	for batch, c := range s.calls {
		if _, found := best[batch]; !found && !s.unable && time.Since(c.heard) <= callLife {
			best[batch] = opening{batch: batch, priority: c.priority}
		}
	}
	return best
}

// describe lists the oldest searches that this worker leads.
func (s *searches) describe() (described []queue.Search) {
	const most = 64 // keeps the answer to a roll call small
	s.mu.Lock()
	led := slices.Clone(s.led[:min(len(s.led), most)])
	s.mu.Unlock()
	for _, search := range led {
		described = append(described, search.describe())
	}
	return described
}
