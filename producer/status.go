package producer

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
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
	Expires  time.Time         `json:"expires,omitzero"`
	Labels   map[string]string `json:"labels,omitempty"`
}

// A WorkerStatus describes one live worker.
type WorkerStatus struct {
	Name    string   `json:"name"`
	Kinds   []string `json:"kinds"`
	Threads int      `json:"threads"`
	Busy    int      `json:"busy"`
}

// A Status describes a server.
type Status struct {
	Batches []BatchStatus `json:"batches"`
	// Queue counts the chunks that are waiting or running, by kind and lane.
	Queue   map[string]uint64 `json:"queue"`
	Workers []WorkerStatus    `json:"workers"`
}

// Status describes the queue, the workers, and these batches, or all if none is named.
func (p *Producer) Status(ctx context.Context, batches ...string) (status Status, err error) {
	all := len(batches) == 0
	if all {
		if batches, err = p.queue.Batches(ctx); err != nil {
			return Status{}, err
		}
	}
	status.Batches, status.Workers = []BatchStatus{}, []WorkerStatus{}
	for _, id := range batches {
		batch, err := p.Batch(ctx, id)
		if all && (errors.Is(err, ErrExpired) || errors.Is(err, ErrUnknownBatch)) {
			continue
		}
		if err != nil {
			return Status{}, err
		}
		status.Batches = append(status.Batches, batch)
	}
	if status.Queue, err = p.queue.Depth(ctx); err != nil {
		return Status{}, err
	}
	workers, err := p.queue.RollCall(ctx)
	for _, w := range workers {
		status.Workers = append(status.Workers, WorkerStatus{w.Name, w.Kinds, w.Threads, w.Busy})
	}
	return status, err
}

// Batch describes one batch.
func (p *Producer) Batch(ctx context.Context, id string) (BatchStatus, error) {
	m, err := p.manifest(ctx, id)
	if err != nil {
		return BatchStatus{}, about(id, err)
	}
	batch := BatchStatus{ID: id, State: Running, Rows: m.Rows, Answered: m.Settled, Created: m.Created, Labels: m.Labels}
	if m.Stored && p.queue.Retention() > 0 {
		batch.Expires = m.Created.Add(p.queue.Retention())
	}
	switch err = p.queue.CheckCancelled(ctx, id); {
	case errors.Is(err, ErrCancelled):
		batch.State, err = Cancelled, nil
	case err != nil:
	case m.AbandonedAt(time.Now()):
		batch.State = Abandoned
	case m.Stored && !m.Whole:
		batch.State = Submitting
	case m.Stored:
		var replied int64
		replied, err = p.countReplied(ctx, id, m.Rows)
		if batch.Answered += replied; batch.Answered >= m.Rows {
			batch.State = Finished
		}
	}
	return batch, about(id, err)
}

// countReplied counts the distinct rows in a batch's stored replies.
func (p *Producer) countReplied(ctx context.Context, batch string, rows int64) (count int64, err error) {
	seen := map[int64]uint64{} // 64 rows a word
	for from := uint64(0); err == nil; {
		var reply queue.Reply
		if reply, err = p.queue.NextReply(ctx, batch, from); err != nil {
			break
		}
		from = reply.Sequence + 1
		err = queue.EachResult(reply.Body, func(index int64, _ solver.Result) {
			if bit := uint64(1) << (index % 64); index < rows && seen[index/64]&bit == 0 {
				seen[index/64] |= bit
				count++
			}
		})
	}
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return count, nil
	}
	return count, err
}
