package producer

import (
	"fmt"
	"sync"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
)

// faults counts a batch's faulty replies: those that are malformed, that refuse
// their job, or that have a result which cannot be right.
type faults struct {
	log zerolog.Logger

	mu     sync.Mutex
	count  int
	last   error
	newest queue.Mark      // of the last; a listener may read a reply twice
	named  map[string]bool // the workers that the log has named
}

// add names each worker once, since a faulty one may send thousands of replies.
func (f *faults) add(reply queue.Reply, cause error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !reply.Before(f.newest) {
		f.count, f.newest = f.count+1, reply.Mark()
		f.last = fmt.Errorf("no worker gave a result that can be right; the last was from worker %.64q: %w", reply.Worker, cause)
	}
	if f.named == nil {
		f.named = map[string]bool{}
	}
	if !f.named[reply.Worker] {
		f.named[reply.Worker] = true
		f.log.Warn().Str("worker", reply.Worker).Err(cause).Msg("a worker's reply is faulty, so its rows must be solved again")
	}
}

func (f *faults) latest() (count int, last error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.count, f.last
}

func (f *faults) hasNamed(worker string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.named[worker]
}
