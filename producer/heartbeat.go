package producer

import (
	"context"
	"errors"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

// firstBeat is soon, so that a run that is killed early is swept too, but spares the shortest runs a manifest.
const firstBeat = 100 * time.Millisecond

// heartbeat ends the run if its batch is cancelled. Unless the server keeps
// the rows, it also shows that their producer is alive, and how far it has come.
func (r *run) heartbeat(ctx context.Context) error {
	if r.manifest.Stored {
		return r.everyRound(ctx, firstBeat, func(ctx context.Context) error { return r.queue.CheckCancelled(ctx, r.batch) })
	}
	stop, err := r.queue.OnManifestRequest(r.batch, r.progress)
	defer stop()
	if err != nil {
		return err
	}
	var meter queue.Meter
	meter.Add(time.Now(), r.window.first)
	return r.everyRound(ctx, firstBeat, func(ctx context.Context) error {
		m := r.progress()
		meter.Add(time.Now(), m.Settled)
		m.Rate = meter.Rate(time.Now())
		r.announced.Store(true)
		return errors.Join(r.queue.PutManifest(ctx, r.batch, m), r.queue.CheckCancelled(ctx, r.batch))
	})
}

// progress returns the manifest with the rows and the answers so far.
func (r *run) progress() queue.Manifest {
	m := r.manifest
	end, closed, statuses := r.window.progress()
	m.Rows, m.Whole, m.Settled, m.Statuses = end, closed, r.window.first+statuses.Total(), statuses.ByName()
	return m
}
