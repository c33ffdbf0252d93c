package worker

import (
	"context"
	"maps"
	"sync"
	"time"
)

// remembered outlasts any job that was on its way here when its batch was withdrawn.
const remembered = time.Minute

// A roster lists the running jobs by batch, so that they can be counted and stopped.
type roster struct {
	mu        sync.Mutex
	running   map[*entry]struct{}
	withdrawn map[string]time.Time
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
	if time.Since(r.withdrawn[batch]) <= remembered {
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
	if r.withdrawn == nil {
		r.withdrawn = map[string]time.Time{}
	}
	maps.DeleteFunc(r.withdrawn, func(_ string, at time.Time) bool { return time.Since(at) > remembered })
	r.withdrawn[batch] = time.Now()
}

func (r *roster) isWithdrawn(batch string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return time.Since(r.withdrawn[batch]) <= remembered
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
