package worker

import (
	"context"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// A heldJob is one that a dispatcher has started, and that runs until the test finishes it.
type heldJob struct {
	*queue.Delivery
	spare  bool
	finish func()
}

// dispatch runs a dispatcher, and returns a function that waits for the next job that it starts.
func (r *rig) dispatch(threads int) (next func() heldJob, o *outlook) {
	started := make(chan heldJob, 64)
	back := &runner{queue: r.queue}
	o = &outlook{queue: r.queue, routes: routesOf([]solver.Kind{solver.Puzzle}), flows: map[queue.Flow]struct{}{}}
	back.handedBack = o.outdate
	f := &fetcher{queue: r.queue, lease: time.Hour, decline: func(d *queue.Delivery) { back.decline(r.t.Context(), d) }}
	d := newDispatcher(f, o, threads, func(ctx context.Context, t *thread, d *queue.Delivery) {
		ctx, finish := context.WithCancel(ctx)
		started <- heldJob{d, t.spare, finish}
		<-ctx.Done()
		_ = d.Ack() // fails only once the test is over
	})
	r.background(func(ctx context.Context) { _ = d.run(ctx) })
	return func() heldJob { return receive(r.t, started) }, o
}

func TestABatchThatIsAloneGetsEveryThreadAndNoJobWaitsInside(t *testing.T) {
	r := newRig(t)
	r.publish("a", queue.Slow, 5)
	next, _ := r.dispatch(3)
	for range 3 {
		if job := next(); job.spare || job.Lane != queue.Slow {
			t.Errorf("a job of lane %s ran, on the spare thread: %v", job.Lane, job.spare)
		}
	}
	if d := r.take(queue.Slow); d.Behind != 1 {
		t.Errorf("another worker finds %d jobs, want 2", d.Behind+1)
	}
}

func TestTheSpareThreadServesCheapJobsBesideLongOnes(t *testing.T) {
	r := newRig(t)
	r.publish("long", queue.Slow, 3)
	next, _ := r.dispatch(1)
	next()
	for _, lane := range []queue.Lane{queue.Quick, queue.Brief} {
		r.publish("cheap", lane, 1)
		job := next()
		job.finish()
		if job.Batch != "cheap" || !job.spare {
			t.Errorf("a job of %s ran, on the spare thread: %v", job.Batch, job.spare)
		}
	}
}

func TestANewBatchPassesThoseQueuedBeforeIt(t *testing.T) {
	r := newRig(t)
	const queued = 500
	r.publish("old", queue.Slow, queued)
	next, o := r.dispatch(1)
	job := next()
	r.publish("new", queue.Slow, 1)
	o.hear("new", "normal")
	// The dispatcher spaces its looks at the queue, so each chunk lasts as a real one does.
	for served := 0; job.Batch != "new"; served++ {
		if served == queued/2 {
			t.Fatal("the new batch waits behind the old")
		}
		time.Sleep(50 * time.Millisecond)
		job.finish()
		job = next()
	}
	if left := r.queued("new", queue.Slow); left != 0 || job.Lane != queue.Next {
		t.Errorf("the job came by lane %s, and %d are left in its own", job.Lane, left)
	}
}

func TestWorkHandedBackGoesBeforeTheRestOfItsBatch(t *testing.T) {
	r := newRig(t)
	r.publish("a", queue.Slow, 3)
	r.publish("a", queue.Returned, 1)
	if next, _ := r.dispatch(1); next().Lane != queue.Returned {
		t.Error("a job of another lane went first")
	}
}

func TestSuspectsRunOneAtATime(t *testing.T) {
	r := newRig(t)
	r.publish("a", queue.Suspect, 2)
	next, _ := r.dispatch(3)
	first := next()
	// A second suspect would have taken a thread before this job is there.
	r.publish("a", queue.Slow, 1)
	if job := next(); first.Lane != queue.Suspect || job.Lane != queue.Slow {
		t.Fatalf("a job of lane %s ran beside one of lane %s", job.Lane, first.Lane)
	}
	if at, err := r.queue.Position(t.Context(), puzzles(queue.Suspect)); err != nil || at.Waiting != 1 {
		t.Errorf("%d suspects wait (%v)", at.Waiting, err)
	}
	first.finish()
	if job := next(); job.Lane != queue.Suspect {
		t.Errorf("a job of lane %s followed", job.Lane)
	}
}
