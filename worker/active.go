package worker

import (
	"context"
	"sync"
	"time"
)

// remembered outlasts any job that was on its way here when its batch was withdrawn.
const remembered = time.Minute

// An activeWork lists the running jobs by batch, so that they can be counted and stopped.
type activeWork struct {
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
func (a *activeWork) enter(ctx context.Context, batch string, threads int) (_ context.Context, leave func()) {
	ctx, stop := context.WithCancel(ctx)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.remembers(batch) {
		stop()
	}
	if a.running == nil {
		a.running = map[*entry]struct{}{}
	}
	e := &entry{batch, threads, stop}
	a.running[e] = struct{}{}
	return ctx, func() {
		stop()
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.running, e)
	}
}

// stop stops a batch's running jobs.
func (a *activeWork) stop(batch string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for e := range a.running {
		if e.batch == batch {
			e.stop()
		}
	}
}

// withdraw stops those that are yet to come too.
func (a *activeWork) withdraw(batch string) {
	defer a.stop(batch)
	a.mu.Lock()
	defer a.mu.Unlock()
	if time.Since(a.rotated) > remembered {
		a.withdrawn, a.rotated = [2]map[string]time.Time{{}, a.withdrawn[0]}, time.Now()
	}
	a.withdrawn[0][batch] = time.Now()
}

// readmit undoes withdraw, for a batch that is tried again.
func (a *activeWork) readmit(batch string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.withdrawn[0], batch)
	delete(a.withdrawn[1], batch)
}

func (a *activeWork) isWithdrawn(batch string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.remembers(batch)
}

func (a *activeWork) remembers(batch string) bool {
	return min(time.Since(a.withdrawn[0][batch]), time.Since(a.withdrawn[1][batch])) <= remembered
}

// threads counts the threads of each batch that has work here.
func (a *activeWork) threads() map[string]int {
	a.mu.Lock()
	defer a.mu.Unlock()
	counts := map[string]int{}
	for e := range a.running {
		counts[e.batch] += e.threads
	}
	return counts
}
