package worker

import (
	"errors"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/queue"
)

func TestASweepDropsOnlyBatchesWhoseProducerHasFallenSilent(t *testing.T) {
	inVirtualTime(t, func(f *sleepyFleet) { sweepsOnlyTheSilent(f.rig) })
}

func sweepsOnlyTheSilent(r *rig) {
	r.t.Helper()
	t, ctx := r.t, r.t.Context()
	batches := map[string]bool{"silent": false, "alive": true, "refused": true, "submitted": true, "bare": true}
	for batch := range batches {
		r.publish(batch, queue.Slow, 1)
		check(t, r.queue.PublishReply(ctx, batch, "w", []byte{0, 2, 0, 0}))
		if batch != "bare" {
			check(t, r.queue.PutManifest(ctx, batch, queue.Manifest{Created: time.Now(), Stored: batch == "submitted"}))
		}
	}
	notices := r.watch("fewest.abandoned.*")
	time.Sleep(queue.SilenceToAbandon + time.Second) // the silence itself
	check(t, r.queue.PutManifest(ctx, "alive", queue.Manifest{}))

	// From here on the stream is too full for any manifest.
	held, err := r.js.Stream(ctx, "FEWEST_BATCHES")
	check(t, err)
	r.reconfigure("FEWEST_BATCHES", func(config *jetstream.StreamConfig) { config.MaxBytes = int64(held.CachedInfo().State.Bytes) + 1 })
	time.AfterFunc(time.Second, func() {
		if err := r.queue.PutManifest(ctx, "refused", queue.Manifest{}); !errors.Is(err, queue.ErrStoreFull) {
			t.Errorf("storing a manifest gave %v", err)
		}
	})
	check(t, (&sweeper{queue: r.queue, grace: queue.SweepEvery}).sweep(ctx))
	for batch, want := range batches {
		if jobs, rows := r.queued(batch, queue.Slow), r.answered(batch); (jobs == 1) != want || (rows == 1) != want {
			t.Errorf("the %s batch has %d jobs and %d results", batch, jobs, rows)
		}
	}
	if got := r.seen(notices); got != 1 {
		t.Errorf("%d notices", got)
	}
}

func TestAfterAnOutageASweeperStopsTheJobsThatWerePurged(t *testing.T) {
	r := newRig(t)
	r.publish("wanted", queue.Slow, 1)
	var stopped []string
	s := &sweeper{
		queue: r.queue, reconnects: r.queue.Reconnects() + 1,
		running: func() map[string]int { return map[string]int{"wanted": 1, "purged": 1} },
		stop:    func(batch string) { stopped = append(stopped, batch) },
	}
	for range 2 {
		check(t, s.catchUp(t.Context()))
	}
	if len(stopped) != 1 || stopped[0] != "purged" {
		t.Errorf("it stopped %v", stopped)
	}
}
