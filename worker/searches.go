package worker

import (
	"cmp"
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

// A joinable is a batch whose long searches can use a thread.
type joinable struct {
	batch    string
	priority queue.Priority
	// search is the one to work on, if this worker leads it, and idle says that none of this worker's threads is on it.
	search *search
	idle   bool
}

// searches lists the long searches that this worker's threads can work on. It
// is safe for concurrent use.
type searches struct {
	// news is signalled when there is something new to join. It may be nil.
	news chan struct{}

	mu sync.Mutex
	// led is oldest first.
	led   []*search
	calls map[string]call // by batch
	// unable is set once the worker's solver has proved unable to do parts.
	unable bool
}

// A call is the last word that a batch has a long search somewhere.
type call struct {
	priority queue.Priority
	heard    time.Time
}

func (s *searches) add(led *search) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.led = append(s.led, led)
	signal(s.news)
}

func (s *searches) remove(led *search) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.led = slices.DeleteFunc(s.led, func(other *search) bool { return other == led })
}

// hear takes a leader's call for threads.
func (s *searches) hear(batch string, priority queue.Priority) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.calls == nil {
		s.calls = map[string]call{}
	}
	if time.Since(s.calls[batch].heard) > callLife {
		signal(s.news)
	}
	s.calls[batch] = call{priority, time.Now()}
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

// joinables returns what each batch offers a thread. Of the searches that are led
// here, that is the lowest row among those with the fewest threads. Otherwise it is whichever search answers a request.
func (s *searches) joinables() map[string]*joinable {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.calls, func(_ string, c call) bool { return time.Since(c.heard) > callLife })
	best := map[string]*joinable{}
	for batch, c := range s.calls {
		if !s.unable {
			best[batch] = &joinable{batch: batch, priority: c.priority}
		}
	}
	for _, led := range s.led {
		rival := best[led.batch]
		if !led.hasEnded() && (rival == nil || rival.search == nil ||
			cmp.Or(cmp.Compare(led.threads.Load(), rival.search.threads.Load()), cmp.Compare(led.index, rival.search.index)) < 0) {
			best[led.batch] = &joinable{led.batch, led.priority, led, led.threads.Load() == 0}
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
