package worker

import (
	"errors"
	"testing"
	"time"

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

	_, err := r.queue.OnManifestRequest("refused", func() queue.Manifest { return queue.Manifest{} })
	check(t, errors.Join(err, (&sweeper{runner: r.runner(nil), stored: map[string]bool{}}).sweep(ctx)))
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
	s := &sweeper{runner: r.runner(nil), interruptions: r.queue.Interruptions() + 1}
	wanted, _ := s.active.enter(t.Context(), "wanted", 1)
	purged, _ := s.active.enter(t.Context(), "purged", 1)
	check(t, s.catchUp(t.Context()))
	later, _ := s.active.enter(t.Context(), "later", 1)
	check(t, s.catchUp(t.Context()))
	if wanted.Err() != nil || purged.Err() == nil || later.Err() != nil {
		t.Errorf("the batches' work has ended with %v, %v and %v", wanted.Err(), purged.Err(), later.Err())
	}
}
