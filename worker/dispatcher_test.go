package worker

import (
	"context"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// A heldTurn is a job or a part that a dispatcher has started, and that runs until the test finishes it.
type heldTurn struct {
	*queue.Delivery
	part   joinable
	spare  bool
	finish func()
}

// dispatch runs a dispatcher that leads these searches, and returns a function that waits for the next turn that it starts.
func (r *rig) dispatch(threads int, led ...*search) (next func() heldTurn) {
	started := make(chan heldTurn, 64)
	hold := func(ctx context.Context, turn heldTurn) {
		ctx, turn.finish = context.WithCancel(ctx)
		started <- turn
		<-ctx.Done()
	}
	run := &runner{queue: r.queue, handedBack: func() {}, config: Config{Threads: threads}}
	for _, s := range led {
		run.searches.add(s)
	}
	d := newDispatcher(newFetcher(r.queue, queue.Routes(solver.Kinds()), time.Hour, func(d *queue.Delivery) { run.decline(r.t.Context(), d) }), run)
	d.join = func(ctx context.Context, _ *thread, j joinable) { hold(ctx, heldTurn{part: j}) }
	d.serve = func(ctx context.Context, t *thread, job *queue.Delivery) {
		hold(ctx, heldTurn{Delivery: job, spare: t.spare})
		_ = job.Ack() // fails only once the test is over
	}
	r.background(func(ctx context.Context) { _ = d.run(ctx) })
	return func() heldTurn { return receive(r.t, started) }
}

func TestABatchThatIsAloneGetsEveryThreadAndNoJobWaitsInside(t *testing.T) {
	r := newRig(t)
	r.publish("a", queue.Slow, 5)
	next := r.dispatch(3)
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
	next := r.dispatch(1)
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

func TestTheLowestRowOfABatchGoesFirstWhateverItsLane(t *testing.T) {
	r := newRig(t)
	hard := func(index int64) *search { return &search{batch: "a", index: index, ended: make(chan struct{})} }
	searches := map[int64]*search{3: hard(3), 6: hard(6)}
	marbles := queue.Route{Kind: solver.Marble, Lane: queue.Slow}
	for row, route := range []queue.Route{
		0: puzzles(queue.Returned), 1: puzzles(queue.Slow), 2: puzzles(queue.Slow), 4: marbles, 5: puzzles(queue.Slow), 7: marbles, 8: puzzles(queue.Returned),
	} {
		if route != (queue.Route{}) {
			r.publishRows("a", route, row)
		}
	}
	next := r.dispatch(1, searches[6], searches[3])
	for want := range int64(9) {
		turn := next()
		var got int64
		if turn.Delivery != nil {
			got = turn.FirstRow()
		} else {
			got = turn.part.search.index
			turn.part.search.fail(solver.Result{})
		}
		if got != want {
			t.Fatalf("row %d went before row %d", got, want)
		}
		turn.finish()
	}
}

func TestWholeBoardsGoBeforeMoreThreadsForASearch(t *testing.T) {
	r := newRig(t)
	r.publishRows("a", puzzles(queue.Slow), 1)
	next := r.dispatch(2, &search{batch: "a", ended: make(chan struct{})})
	job, other := next(), next()
	if job.Delivery == nil {
		job, other = other, job
	}
	if job.Delivery == nil || other.Delivery != nil {
		t.Fatal("the threads do not have a job and a part")
	}
	job.finish()
	if next().part.search == nil {
		t.Error("the search did not get the thread that no board needs")
	}
}

func TestSuspectsRunOneAtATime(t *testing.T) {
	r := newRig(t)
	r.publish("a", queue.Suspect, 2)
	next := r.dispatch(3)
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
