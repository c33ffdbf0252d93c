package worker

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

const (
	// outlookLife is how long a busy worker goes by one look at the queue, unless it hears news.
	outlookLife = time.Second
	// A look is not repeated within lookSpacing times what it took, so a crowded
	// queue or a busy server is asked less often.
	lookSpacing = 20
	// mostNotices bounds what an idle worker remembers of new batches.
	mostNotices = 1024
)

// An outlook is the flows that may have a job waiting. It can be wrong either
// way, which costs a request or a moment's fairness but never a job: a worker
// whose outlook is empty polls every route.
type outlook struct {
	queue  *queue.Queue
	routes []queue.Route

	flows map[queue.Flow]struct{}
	taken time.Time
	cost  time.Duration

	// Any goroutine may bring news.
	mu         sync.Mutex
	outdated   bool
	priorities map[string]queue.Priority
}

// outdate says that there are jobs that the outlook may lack.
func (o *outlook) outdate() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.outdated = true
}

// hear takes the notice of a new batch.
func (o *outlook) hear(batch, text string) {
	var priority queue.Priority
	err := priority.UnmarshalText([]byte(text))
	o.mu.Lock()
	defer o.mu.Unlock()
	o.outdated = true
	if err != nil || priority == queue.Normal {
		return
	}
	if o.priorities == nil || len(o.priorities) >= mostNotices {
		o.priorities = map[string]queue.Priority{}
	}
	o.priorities[batch] = priority
}

// refresh looks at the queue if that is due, and tells the shares of its batches.
func (o *outlook) refresh(ctx context.Context, s *shares) error {
	age := time.Since(o.taken)
	o.mu.Lock()
	due := age >= min(lookSpacing*o.cost, 2*outlookLife) && (o.outdated || age >= outlookLife)
	priorities := o.priorities
	if due {
		o.outdated, o.priorities = false, nil
	}
	o.mu.Unlock()
	if !due {
		return nil
	}
	start := time.Now()
	found, err := o.queue.Flows(ctx)
	o.taken, o.cost = time.Now(), time.Since(start)
	if err != nil {
		return err
	}
	clear(o.flows)
	queued := map[string]bool{}
	for flow := range found {
		if slices.Contains(o.routes, flow.Route) {
			o.flows[flow], queued[flow.Batch] = struct{}{}, true
		}
	}
	for batch, priority := range priorities {
		s.account(batch).priority = priority
	}
	s.keep(queued)
	return nil
}

// saw learns from a delivery.
func (o *outlook) saw(d *queue.Delivery) {
	if d.Behind == 0 {
		o.drained(d.Route)
	} else {
		o.flows[queue.Flow{Route: d.Route, Batch: d.Batch}] = struct{}{}
	}
}

func (o *outlook) drained(route queue.Route) {
	maps.DeleteFunc(o.flows, func(flow queue.Flow, _ struct{}) bool { return flow.Route == route })
}

// shared reports whether another batch has jobs on the flow's route.
func (o *outlook) shared(flow queue.Flow) bool {
	for other := range o.flows {
		if other.Route == flow.Route && other.Batch != flow.Batch {
			return true
		}
	}
	return false
}
