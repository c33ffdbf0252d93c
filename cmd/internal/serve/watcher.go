package serve

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/fewest/fewest/producer"
)

const (
	// leastInterval is the least time from the start of one look at the fleet to that of the next.
	leastInterval = time.Second
	// lookTimeout is how long NATS may take before the page says that it is away.
	lookTimeout = 8 * time.Second
	// historySpan is how far back the plots go.
	historySpan = 5 * time.Minute
)

// A watcher looks at the fleet for all callers together, and only while one is
// asking. So the load on NATS does not grow with the number of open pages.
type watcher struct {
	newProducer func(context.Context, producer.Config) (*producer.Producer, error)
	looking     singleflight.Group
	// producer is made by the first look. It remembers the replies that it has counted, even in a look that fails.
	producer *producer.Producer
	last     atomic.Pointer[snapshot]
	// changed is when this server last changed a batch, in Unix nanoseconds.
	changed atomic.Int64
}

// A snapshot is one look at the fleet.
type snapshot struct {
	producer.Status
	history []sample
	began   time.Time
	// interval is how long after this look began the next is due.
	interval time.Duration
	// rows holds a func() (shownRows, error) for each stretch of a batch that a caller has asked for.
	rows sync.Map
}

// A sample is a point of the plots.
type sample struct {
	Time           time.Time `json:"time"`
	RowsPerSecond  float64   `json:"rows_per_second"`
	BacklogSeconds float64   `json:"backlog_seconds"`
}

// outdate makes the next caller get a look that began after now.
func (w *watcher) outdate() { w.changed.Store(time.Now().UnixNano()) }

// look returns a recent snapshot. While pages keep asking, each gets the last
// one at once and the next is made meanwhile, so a large fleet slows no reply.
func (w *watcher) look(ctx context.Context) (*snapshot, error) {
	asked, changed := time.Now(), w.changed.Load()
	for {
		s := w.last.Load()
		current := s != nil && s.began.UnixNano() > changed
		if current && asked.Sub(s.began) < s.interval {
			return s, nil
		}
		next := w.looking.DoChan("", func() (any, error) { return nil, w.refresh(context.WithoutCancel(ctx)) })
		if current && asked.Sub(s.began) < 3*s.interval {
			return s, nil
		}
		select {
		case result := <-next:
			if result.Err != nil {
				return nil, result.Err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (w *watcher) refresh(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, lookTimeout)
	defer cancel()
	if w.producer == nil {
		if w.producer, err = w.newProducer(ctx, producer.Config{ReadOnly: true}); err != nil {
			return err
		}
	}
	s := &snapshot{began: time.Now()}
	if s.Status, err = w.producer.Status(ctx); err != nil {
		return refuse(http.StatusServiceUnavailable, "the NATS server does not answer: %v", err)
	}
	// A large fleet is looked at less often, so that the watcher never keeps the server busy.
	s.interval = max(leastInterval, 2*time.Since(s.began))
	s.history = s.follow(cmp.Or(w.last.Load(), new(snapshot)))
	w.last.Store(s)
	return nil
}

// follow returns an earlier snapshot's history, and the sample for the time since.
func (s *snapshot) follow(before *snapshot) []sample {
	history := slices.DeleteFunc(slices.Clone(before.history), func(old sample) bool { return s.began.Sub(old.Time) > historySpan })
	point, gap := sample{Time: s.began, BacklogSeconds: s.BacklogSeconds}, s.began.Sub(before.began)
	earlier := map[string]producer.BatchStatus{}
	for _, batch := range before.Batches {
		earlier[batch.ID] = batch
	}
	for _, batch := range s.Batches {
		// A batch's answers are not counted while it is being submitted, and would all seem to come at once.
		if was := earlier[batch.ID]; gap < historySpan && was.State != producer.Submitting {
			point.RowsPerSecond += float64(max(batch.Answered-was.Answered, 0)) / gap.Seconds()
		} else {
			point.RowsPerSecond += batch.RowsPerSecond
		}
	}
	return append(history, point)
}

// fleet answers GET /fleet.
func (s *server) fleet(out *response, r *http.Request) error {
	seen, err := s.watcher.look(r.Context())
	if err != nil {
		return err
	}
	status := seen.Status
	status.Batches = slices.Clone(status.Batches)
	for i := range status.Batches {
		status.Batches[i].Lengths, status.Batches[i].Labels = nil, nil
	}
	return sendJSON(out, struct {
		producer.Status
		Refusals []string `json:"refusals,omitempty"`
		InMemory bool     `json:"in_memory"`
		History  []sample `json:"history"`
	}{status, s.watcher.producer.Refusals(), s.InMemory, seen.history})
}

// batch answers GET /batches/{id}.
func (s *server) batch(out *response, r *http.Request) error {
	seen, err := s.watcher.look(r.Context())
	if err != nil {
		return err
	}
	id := r.PathValue("id")
	if i := slices.IndexFunc(seen.Batches, func(b producer.BatchStatus) bool { return b.ID == id }); i >= 0 {
		return sendJSON(out, seen.Batches[i])
	}
	batch, err := s.watcher.producer.Batch(r.Context(), id) // it may be newer than the snapshot
	if err != nil {
		return err
	}
	return sendJSON(out, batch)
}
