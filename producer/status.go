package producer

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fewest/fewest/internal/queue"
)

// A State is how far a batch has come.
type State string

// The states.
const (
	Submitting State = "submitting" // Submit has not stored the last row
	Running    State = "running"
	Finished   State = "finished"
	Cancelled  State = "cancelled"
	Abandoned  State = "abandoned" // the producer that held its rows has fallen silent
)

// A BatchStatus describes one batch on a server.
type BatchStatus struct {
	ID       string            `json:"id"`
	State    State             `json:"state"`
	Rows     int64             `json:"rows"` // read so far, if the batch was not submitted
	Answered int64             `json:"answered"`
	Created  time.Time         `json:"created"`
	Expires  time.Time         `json:"expires,omitzero"` // zero until it has ended
	Labels   map[string]string `json:"labels,omitempty"`

	Name     string   `json:"name"`
	Owner    string   `json:"owner"`
	Priority Priority `json:"priority"`
	// Statuses counts the answered rows by the name of their status.
	Statuses map[string]int64 `json:"statuses"`
	// Submitted says that the server keeps the rows and their results. Lengths then counts the solved rows by length.
	Submitted bool          `json:"submitted"`
	Lengths   map[int]int64 `json:"lengths,omitempty"`
	// RowsPerSecond is the recent rate of a running batch.
	RowsPerSecond float64 `json:"rows_per_second"`
	// SecondsLeft is nil while the rate or the number of rows is unknown.
	SecondsLeft *float64 `json:"seconds_left"`
	// Threads counts those that are searching for the batch. Only Status fills it in.
	Threads int `json:"threads"`
	// Searches lists its long searches by index. Only Status fills it in.
	Searches []Search `json:"searches,omitempty"`
}

// A WorkerStatus describes one live worker.
type WorkerStatus struct {
	Name    string   `json:"name"`
	Kinds   []string `json:"kinds"`
	Threads int      `json:"threads"`
	Busy    int      `json:"busy"`
	// Refusals is what the server is refusing the worker, each with what to change.
	Refusals []string `json:"refusals,omitempty"`
}

// A Status describes a server.
type Status struct {
	Batches []BatchStatus `json:"batches"`
	// Queue counts the chunks that are waiting or running, by kind and lane.
	Queue   map[string]uint64 `json:"queue"`
	Workers []WorkerStatus    `json:"workers"`
	// BacklogSeconds is the forecast search time of the waiting chunks and the
	// long searches, and OldestWaitSeconds the age of the oldest waiting chunk.
	BacklogSeconds    float64 `json:"backlog_seconds"`
	OldestWaitSeconds float64 `json:"oldest_wait_seconds"`
}

// Status describes the queue, the workers, and these batches, or all if none is named.
func (p *Producer) Status(ctx context.Context, batches ...string) (Status, error) {
	return ask(ctx, p.queue, func() (status Status, err error) {
		status = Status{Queue: map[string]uint64{}, Workers: []WorkerStatus{}}
		if status.Batches, err = p.batches(ctx, batches); err == nil {
			err = p.describeFleet(ctx, &status)
		}
		return status, err
	})
}

func (p *Producer) batches(ctx context.Context, ids []string) (_ []BatchStatus, err error) {
	all := len(ids) == 0
	if all {
		if ids, err = p.queue.Batches(ctx); err != nil {
			return nil, err
		}
	}
	// Each batch takes a few round trips, which a thousand of them must not take in turn.
	const atOnce = 8
	batches := make([]BatchStatus, len(ids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, id := range ids {
		group.Go(func() error {
			batch, err := p.Batch(ctx, id)
			switch {
			case err == nil:
				batches[i] = batch
			case all && (errors.Is(err, queue.ErrMalformed) || errors.Is(err, ErrVersion)):
				p.config.Log.Warn().Err(err).Msg("left out a batch that cannot be read")
			case !all || !errors.Is(err, ErrExpired) && !errors.Is(err, ErrUnknownBatch):
				return err
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(batches, func(b BatchStatus) bool { return b.ID == "" }), nil
}

func (p *Producer) describeFleet(ctx context.Context, status *Status) error {
	flows, err := p.queue.Flows(ctx)
	if err != nil {
		return err
	}
	for flow, jobs := range flows {
		status.Queue[flow.String()] += jobs
	}
	backlog, err := p.queue.Backlog(ctx)
	if err != nil {
		return err
	}
	status.BacklogSeconds, status.OldestWaitSeconds = rounded(backlog.Work.Seconds()), rounded(backlog.OldestWait.Seconds())
	workers, err := p.queue.RollCall(ctx)
	byID := map[string]*BatchStatus{}
	for i := range status.Batches {
		byID[status.Batches[i].ID] = &status.Batches[i]
	}
	for _, w := range workers {
		status.Workers = append(status.Workers, WorkerStatus{w.Name, w.Kinds, w.Threads, w.Busy, w.Refusals})
		for id, threads := range w.Batches {
			if batch := byID[id]; batch != nil {
				batch.Threads += threads
			}
		}
		for _, search := range w.Searches {
			if batch := byID[search.Batch]; batch != nil {
				batch.Searches = append(batch.Searches, search)
			}
		}
	}
	for _, batch := range byID {
		slices.SortFunc(batch.Searches, func(x, y Search) int { return cmp.Compare(x.Index, y.Index) })
	}
	return err
}

func rounded(x float64) float64 { return math.Round(x*1000) / 1000 }

// Batch describes one batch.
func (p *Producer) Batch(ctx context.Context, id string) (batch BatchStatus, err error) {
	m, err := p.manifest(ctx, id)
	if err == nil {
		batch, err = ask(ctx, p.queue, func() (BatchStatus, error) { return p.describe(ctx, id, m) })
	}
	return batch, about(id, err)
}

func (p *Producer) describe(ctx context.Context, id string, m queue.Manifest) (batch BatchStatus, err error) {
	if m, err = p.queue.Progress(ctx, id, m); err != nil {
		return batch, err
	}
	batch = BatchStatus{
		ID: id, State: Running, Rows: m.Rows, Answered: m.Settled, Created: m.Created, Labels: m.Labels, Submitted: m.Stored,
		Name: m.Name, Owner: m.Owner, Priority: m.Priority, Statuses: map[string]int64{}, Lengths: m.Lengths,
	}
	maps.Copy(batch.Statuses, m.Statuses)
	switch cancelled := p.queue.CheckCancelled(ctx, id); {
	case errors.Is(cancelled, ErrCancelled):
		if batch.State = Cancelled; m.Stored {
			batch.Expires, err = p.queue.Expires(ctx, id)
		}
	case cancelled != nil:
		err = cancelled
	case m.Abandoned:
		batch.State = Abandoned
	case m.Stored && !m.Whole:
		batch.State = Submitting
	case m.Stored && m.Settled >= m.Rows:
		if batch.State, batch.SecondsLeft = Finished, new(0.0); p.queue.Retention() > 0 {
			batch.Expires = m.Updated.Add(p.queue.Retention())
		}
	case m.Rate > 0:
		if batch.RowsPerSecond = rounded(m.Rate); m.Whole {
			batch.SecondsLeft = new(rounded(float64(m.Rows-m.Settled) / m.Rate))
		}
	}
	return batch, err
}
