package worker

import (
	"context"
	"sync"
	"time"
)

// remembered outlasts any job that was on its way here when its batch was withdrawn.
const remembered = time.Minute

// A roster lists the running jobs by batch, so that they can be counted and stopped.
type roster struct {
	mu      sync.Mutex
	running map[*entry]struct{}
	// withdrawn has the batches that were withdrawn since rotated, and then those of the period before.
	// Dropping a whole set at a time keeps the cost of each withdrawal constant.
	withdrawn [2]map[string]time.Time
	rotated   time.Time
}

// An entry is work for a batch, on one thread or, for a leader, on none.
type entry struct {
	batch   string
	threads int
	stop    context.CancelFunc
}

// enter returns a context that ends with ctx or when the batch is stopped.
func (r *roster) enter(ctx context.Context, batch string, threads int) (_ context.Context, leave func()) {
	ctx, stop := context.WithCancel(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.remembers(batch) {
		stop()
	}
	if r.running == nil {
		r.running = map[*entry]struct{}{}
	}
	e := &entry{batch, threads, stop}
	r.running[e] = struct{}{}
	return ctx, func() {
		stop()
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.running, e)
	}
}

// stop stops a batch's running jobs.
func (r *roster) stop(batch string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for e := range r.running {
		if e.batch == batch {
			e.stop()
		}
	}
}

// withdraw stops those that are yet to come too.
func (r *roster) withdraw(batch string) {
	defer r.stop(batch)
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.rotated) > remembered {
		r.withdrawn, r.rotated = [2]map[string]time.Time{{}, r.withdrawn[0]}, time.Now()
	}
	r.withdrawn[0][batch] = time.Now()
}

// readmit undoes withdraw, for a batch that is tried again.
func (r *roster) readmit(batch string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.withdrawn[0], batch)
	delete(r.withdrawn[1], batch)
}

func (r *roster) isWithdrawn(batch string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.remembers(batch)
}

func (r *roster) remembers(batch string) bool {
	return min(time.Since(r.withdrawn[0][batch]), time.Since(r.withdrawn[1][batch])) <= remembered
}

// threads counts the threads of each batch that has work here.
func (r *roster) threads() map[string]int {
	r.mu.Lock()
	defer r.mu.Unlock()
	counts := map[string]int{}
	for e := range r.running {
		counts[e.batch] += e.threads
	}
	return counts
}
