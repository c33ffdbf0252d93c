package serve

import (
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
	// leastRest is the time after a look at the fleet in which all callers get that look.
	leastRest = time.Second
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
	last        atomic.Pointer[snapshot]
	// changed is when this server last changed a batch, in Unix nanoseconds.
	changed atomic.Int64
}

// A snapshot is one look at the fleet.
type snapshot struct {
	producer.Status
	// producer made the snapshot, and remembers the replies that it has counted.
	producer     *producer.Producer
	history      []sample
	began, stale time.Time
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

// look returns a recent snapshot.
func (w *watcher) look(ctx context.Context) (*snapshot, error) {
	asked, changed := time.Now(), w.changed.Load()
	for {
		if s := w.last.Load(); s != nil && s.stale.After(asked) && s.began.UnixNano() > changed {
			return s, nil
		}
		select {
		case result := <-w.looking.DoChan("", func() (any, error) { return nil, w.refresh(context.WithoutCancel(ctx)) }):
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
	before, s := w.last.Load(), &snapshot{began: time.Now()}
	if before != nil {
		s.producer = before.producer
	} else if s.producer, err = w.newProducer(ctx, producer.Config{ReadOnly: true}); err != nil {
		return err
	} else { // the replies that a slow first look has counted spare the next one
		before = &snapshot{producer: s.producer}
		w.last.Store(before)
	}
	if s.Status, err = s.producer.Status(ctx); err != nil {
		return refuse(http.StatusServiceUnavailable, "the NATS server does not answer: %v", err)
	}
	// A large fleet gets a longer rest, so that the watcher never keeps the server busy.
	s.stale = time.Now().Add(max(leastRest, time.Since(s.began)))
	s.history = s.follow(before)
	w.last.Store(s)
	return nil
}

// follow returns an earlier snapshot's history, and the sample for the time since.
func (s *snapshot) follow(before *snapshot) []sample {
	history := slices.DeleteFunc(slices.Clone(before.history), func(old sample) bool { return s.began.Sub(old.Time) > historySpan })
	point, gap := sample{Time: s.began, BacklogSeconds: s.BacklogSeconds}, s.began.Sub(before.began)
	answered := map[string]int64{}
	for _, batch := range before.Batches {
		answered[batch.ID] = batch.Answered
	}
	for _, batch := range s.Batches {
		if gap < historySpan {
			point.RowsPerSecond += float64(max(batch.Answered-answered[batch.ID], 0)) / gap.Seconds()
		} else {
			point.RowsPerSecond += batch.RowsPerSecond
		}
	}
	return append(history, point)
}

func (s *snapshot) batch(id string) (producer.BatchStatus, error) {
	i := slices.IndexFunc(s.Batches, func(b producer.BatchStatus) bool { return b.ID == id })
	if i < 0 {
		return producer.BatchStatus{}, producer.ErrUnknownBatch
	}
	return s.Batches[i], nil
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
	}{status, seen.producer.Refusals(), s.InMemory, seen.history})
}

// batch answers GET /batches/{id}.
func (s *server) batch(out *response, r *http.Request) error {
	seen, err := s.watcher.look(r.Context())
	if err != nil {
		return err
	}
	batch, err := seen.batch(r.PathValue("id"))
	if err != nil {
		return err
	}
	return sendJSON(out, batch)
}
