package producer

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

const (
	// A chunk's expected search time is long against the round trips that it
	// costs, and short enough that a batch's last chunks keep few threads waiting.
	usualWork = 50 * time.Millisecond
	leastWork = 10 * time.Millisecond
	mostWork  = time.Second
	// workPerThread holds a fleet of any size to some 500 chunks a second, a small part of what a server carries.
	workPerThread = 2 * time.Millisecond
	// roundTripsPerChunk keeps the link to a tenth of a thread's time.
	roundTripsPerChunk = 20

	// The fleet is counted for a page of worthCounting, and one of worthWaiting waits for the count.
	worthCounting = 2 * usualWork
	worthWaiting  = 20 * time.Second
	countLife     = 10 * time.Second
)

// A chunkSize bounds a chunk's expected search time and its bytes.
type chunkSize struct {
	work  time.Duration
	bytes int
	// patience is how long a chunk may take before its worker shares it out.
	patience time.Duration
}

// fitChunks sizes the chunks for a number of threads, which is 0 if unknown.
// Supply is the work that can be queued at a time, or 0 if there is no telling.
// Every thread gets some of it, if that is worth the messages.
func fitChunks(threads int64, roundTrip, supply, least time.Duration) chunkSize {
	link := roundTripsPerChunk * roundTrip
	work := min(max(usualWork, time.Duration(threads)*workPerThread, link), mostWork)
	size := chunkSize{work: work, patience: 3 * work}
	if threads > 0 && supply > 0 {
		size.work = min(work, max(supply/time.Duration(threads), least, link/4))
	}
	return size
}

// A sizer fits chunks to the fleet and the link.
type sizer struct {
	queue   *queue.Queue
	threads atomic.Int64

	mu      sync.Mutex
	counted time.Time
}

// known goes by the last count of the fleet.
func (s *sizer) known() chunkSize { return s.fit(0, 0) }

func (s *sizer) fit(supply, least time.Duration) chunkSize {
	size := fitChunks(s.threads.Load(), s.queue.RoundTrip(), supply, least)
	size.bytes = s.queue.MaxBody()
	return size
}

// size counts the fleet first if the page is worth it. First says that the page begins its batch.
func (s *sizer) size(ctx context.Context, pg *page, first bool) chunkSize {
	switch {
	case pg.work >= worthWaiting:
		s.count(ctx)
	case pg.work >= worthCounting:
		go s.count(ctx)
	}
	if first && !pg.full() { // it is probably the whole batch
		return s.fit(pg.work, leastWork)
	}
	// Half of what the window lets out is with the threads, and half waits for them.
	const queuedRows = queueBytes / slowRowBytes
	return s.fit(pg.work/time.Duration(max(pg.missing, 1))*queuedRows/2, usualWork)
}

// count counts the fleet's threads, unless that has been done or begun lately.
func (s *sizer) count(ctx context.Context) {
	s.mu.Lock()
	due := time.Since(s.counted) > countLife
	if due {
		s.counted = time.Now()
	}
	s.mu.Unlock()
	if !due {
		return
	}
	if threads, err := s.queue.CountThreads(ctx); err == nil { // else the last count must do
		s.threads.Store(int64(threads))
	}
}
