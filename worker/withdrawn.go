package worker

import (
	"context"
	"maps"
	"sync"
	"time"
)

// remembered outlasts any chunk that was on its way here when its batch was withdrawn.
const remembered = time.Minute

// withdrawn stops the chunks of batches that nobody waits for any more.
type withdrawn struct {
	mu      sync.Mutex
	since   map[string]time.Time
	running map[*context.CancelFunc]string
}

func (w *withdrawn) add(batch string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.since == nil {
		w.since = map[string]time.Time{}
	}
	maps.DeleteFunc(w.since, func(_ string, at time.Time) bool { return time.Since(at) > remembered })
	w.since[batch] = time.Now()
	for stop, owner := range w.running {
		if owner == batch {
			(*stop)()
		}
	}
}

func (w *withdrawn) has(batch string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return time.Since(w.since[batch]) <= remembered
}

// watch returns a context that ends with ctx or when the batch is withdrawn.
func (w *withdrawn) watch(ctx context.Context, batch string) (_ context.Context, release func()) {
	ctx, stop := context.WithCancel(ctx)
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.since[batch]) <= remembered {
		stop()
	}
	if w.running == nil {
		w.running = map[*context.CancelFunc]string{}
	}
	w.running[&stop] = batch
	return ctx, func() {
		stop()
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.running, &stop)
	}
}
