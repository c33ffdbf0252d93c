package producer

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
)

// firstBeat is soon, so that a run that is killed early is swept too, but spares the shortest runs a manifest.
const firstBeat = 100 * time.Millisecond

// A heartbeat shows that a batch's producer is alive and how far it has come,
// and ends the run if the batch is cancelled.
type heartbeat struct {
	queue    *queue.Queue
	batch    string
	manifest queue.Manifest
	window   *window
	log      zerolog.Logger
	// announced is set before the first manifest is stored.
	announced *atomic.Bool

	meter meter
}

func (h *heartbeat) run(ctx context.Context) error {
	h.meter.add(time.Now(), 0)
	return everyRound(ctx, h.queue, h.log, firstBeat, h.beat)
}

func (h *heartbeat) beat(ctx context.Context) error {
	if h.manifest.Stored {
		return h.queue.CheckCancelled(ctx, h.batch)
	}
	end, closed, statuses := h.window.progress()
	h.meter.add(time.Now(), statuses.total())
	m := h.manifest
	m.Rows, m.Whole, m.Settled = end, closed, h.window.first+statuses.total()
	m.Statuses, m.Rate = statuses.byName(), h.meter.rate(time.Now())
	h.announced.Store(true)
	return errors.Join(h.queue.PutManifest(ctx, h.batch, m), h.queue.CheckCancelled(ctx, h.batch))
}
