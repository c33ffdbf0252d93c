package worker

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// fetcher returns an open fetcher of puzzles, and the jobs that it declines.
func (r *rig) fetcher() (*fetcher, <-chan *queue.Delivery) {
	declined := make(chan *queue.Delivery, 16)
	f := &fetcher{queue: r.queue, lease: time.Hour, decline: func(d *queue.Delivery) { declined <- d }}
	f.open(r.t.Context(), routesOf([]solver.Kind{solver.Puzzle}))
	r.t.Cleanup(f.running.Wait)
	return f, declined
}

func TestAFetcherTakesOnlyFromTheRouteThatIsAsked(t *testing.T) {
	r := newRig(t)
	f, _ := r.fetcher()
	r.publish("a", queue.Slow, 2)
	if _, err := f.take(t.Context(), puzzles(queue.Quick)); !errors.Is(err, queue.ErrNoJob) {
		t.Errorf("an empty route gave %v", err)
	}
	if d, err := f.take(t.Context(), puzzles(queue.Slow)); err != nil || d.Batch != "a" || d.Behind != 1 || d.Lease != time.Hour {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestAPollBringsOneJobEachTimeThatOneIsWanted(t *testing.T) {
	r := newRig(t)
	f, _ := r.fetcher()
	asked := r.watch("$JS.API.CONSUMER.MSG.NEXT.*.puzzle-slow")
	r.publish("a", queue.Slow, 3)
	for wanted := 1; wanted <= 2; wanted++ {
		d := awaitOffer(t, f, costly)
		if got := r.seen(asked); d.Lane != queue.Slow || got != 3-int(d.Behind) {
			t.Errorf("%d pulls for a job of lane %s with %d behind it", got, d.Lane, d.Behind)
		}
	}
}

// awaitOffer listens as a dispatcher does: again whenever it wakes.
func awaitOffer(t *testing.T, f *fetcher, c class) *queue.Delivery {
	t.Helper()
	f.listen(t.Context(), c)
	return receive(t, f.offers[c])
}

func TestAJobThatNoThreadTakesIsDeclined(t *testing.T) {
	r := newRig(t)
	f, declined := r.fetcher()
	f.listen(t.Context(), costly)
	r.publish("a", queue.Slow, 1)
	if d := receive(t, declined); d.Batch != "a" {
		t.Errorf("got %+v", d)
	}
}

func TestPollsEndOnceNoJobIsWanted(t *testing.T) {
	r := newRig(t)
	f, _ := r.fetcher()
	f.listen(t.Context(), costly)
	f.rest(costly)
	f.running.Wait()
	r.publish("a", queue.Slow, 1)
	if d := r.take(queue.Slow); d.Losses != 0 {
		t.Errorf("the job had %d holders before", d.Losses)
	}
}

func TestAFetcherMakesADeletedConsumerAgain(t *testing.T) {
	r := newRig(t)
	f, _ := r.fetcher()
	asked := r.watch("$JS.API.CONSUMER.MSG.NEXT.*.puzzle-suspect")
	f.listen(t.Context(), suspect)
	_, err := asked.NextMsg(patience)
	check(t, err)
	check(t, asked.Unsubscribe())
	check(t, r.js.DeleteConsumer(t.Context(), "FEWEST_JOBS", "puzzle-suspect"))
	r.publish("a", queue.Suspect, 1)
	if d := receive(t, f.offers[suspect]); d.Batch != "a" {
		t.Errorf("got %+v", d)
	}
}

func TestPollsBackOffFromALateServerButNotAfterAnOutage(t *testing.T) {
	var b backoff
	var wait time.Duration
	for range 10 {
		wait = b.after(context.DeadlineExceeded, true)
	}
	if wait < pollWait/2 || wait > 2*pollWait {
		t.Errorf("a late server is asked again after %v", wait)
	}
	if wait := b.after(context.DeadlineExceeded, false); wait != faultPause {
		t.Errorf("in an outage the pause is %v", wait)
	}
	if wait := b.after(context.DeadlineExceeded, true); wait > time.Second {
		t.Errorf("the first late answer costs %v", wait)
	}
	if wait := b.after(queue.ErrNoJob, true); wait != 0 {
		t.Errorf("an empty poll costs %v", wait)
	}
}

// Its polls, looks and sweeps are all that an idle worker sends.
func TestAnIdleWorkerPlansLessThanARequestASecond(t *testing.T) {
	const requestsOfASweep = 3
	polls := 0.0
	for range routesOf(solver.Kinds()) {
		polls += 1 / (1.5 * pollWait.Seconds())
	}
	if rate := polls + requestsOfASweep/(1.5*queue.SweepEvery.Seconds()); rate > 1 {
		t.Errorf("%.2f requests a second", rate)
	}
}
