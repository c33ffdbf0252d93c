package worker

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

const acknowledgements = "$JS.ACK.>"

type searchFunc func(context.Context)

func (f searchFunc) Solve(ctx context.Context, _ solver.Instance, _ time.Duration) solver.Result {
	f(ctx)
	return solver.Result{Status: solver.Unsolvable}
}

func (r *rig) runner(search searchFunc) *runner {
	return &runner{queue: r.queue, handedBack: func() {}, config: Config{NewSolver: func() Solver { return search }}}
}

// answered counts the results that a batch has on the server.
func (r *rig) answered(batch string) (rows int) {
	r.t.Helper()
	check(r.t, r.queue.EachReply(r.t.Context(), batch, 0, func(reply queue.Reply) {
		check(r.t, queue.EachResult(reply.Body, func(int64, *solver.Result) { rows++ }))
	}))
	return rows
}

// limit sets the most bytes that a stream takes in one message, or -1 for any.
func (r *rig) limit(name string, bytes int32) {
	r.t.Helper()
	r.reconfigure(name, func(config *jetstream.StreamConfig) { config.MaxMsgSize = bytes })
}

// stopAtSecondTask returns a context, and a search that ends it after one result.
func stopAtSecondTask(t *testing.T) (context.Context, searchFunc) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	t.Cleanup(stop)
	searches := 0
	return ctx, func(context.Context) {
		searches++
		if searches == 2 {
			stop()
		}
	}
}

func TestAStoppedRunnerStoresWhatItHasAndHandsBackTheRest(t *testing.T) {
	r := newRig(t)
	r.publish("a", queue.Slow, 1)
	acks := r.watch(acknowledgements)
	ctx, search := stopAtSecondTask(t)
	r.runner(search).serve(ctx, new(thread), r.take(queue.Slow))
	tasks, err := queue.Split(r.take(queue.Returned).Chunk)
	check(t, err)
	if len(tasks) != 1 || r.answered("a") != 1 || r.seen(acks) != 1 {
		t.Errorf("%d tasks handed back, %d answered, %d acknowledgements", len(tasks), r.answered("a"), r.seen(acks))
	}
}

func TestAChunkIsNotAcknowledgedUntilItsOutcomeIsStored(t *testing.T) {
	for _, refusing := range []string{"FEWEST_RESULTS", "FEWEST_JOBS"} {
		t.Run(refusing, func(t *testing.T) {
			r := newRig(t)
			r.publish("a", queue.Slow, 1)
			r.limit(refusing, 1)
			acks := r.watch(acknowledgements)
			ctx, search := stopAtSecondTask(t)
			r.runner(search).serve(ctx, new(thread), r.take(queue.Slow))
			if r.seen(acks) != 0 || r.queued("a", queue.Slow) != 1 {
				t.Error("the chunk was acknowledged")
			}
		})
	}
}

func TestARunnerKeepsRefusedResultsAndReportsThemOnlyMeanwhile(t *testing.T) {
	r := newRig(t)
	r.publish("a", queue.Slow, 1)
	r.limit("FEWEST_RESULTS", 1)
	replies, d, done := r.watch("fewest.results.a"), r.take(queue.Slow), make(chan struct{})
	run := r.runner(func(context.Context) {})
	r.background(func(ctx context.Context) {
		defer close(done)
		run.serve(ctx, new(thread), d)
	})
	for range 2 { // by the second try, the first has been refused
		_, err := replies.NextMsg(patience)
		check(t, err)
	}
	if trouble := run.trouble(); !strings.Contains(trouble, "max_msg_size") {
		t.Errorf("the trouble is %q", trouble)
	}
	r.limit("FEWEST_RESULTS", -1)
	receive(t, done)
	if run.trouble() != "" || r.answered("a") != 2 {
		t.Errorf("%d rows are answered, and the trouble is %q", r.answered("a"), run.trouble())
	}
}

func TestAChunkThatKeepsLosingItsHoldersIsSplitUnsearched(t *testing.T) {
	r := newRig(t)
	r.publish("a", queue.Slow, 1)
	d := r.take(queue.Slow)
	d.Losses = lossesToSplit
	r.runner(func(context.Context) { t.Error("it was searched") }).serve(t.Context(), new(thread), d)
	if got := r.queued("a", queue.Suspect); got != 2 {
		t.Errorf("%d suspects for 2 tasks", got)
	}
}

func TestAWithdrawnBatchLeavesNothingBehind(t *testing.T) {
	r := newRig(t)
	r.publish("a", queue.Slow, 1)
	var run *runner
	run = r.runner(func(ctx context.Context) {
		run.active.withdraw("a")
		<-ctx.Done()
	})
	run.serve(t.Context(), new(thread), r.take(queue.Slow))
	if r.answered("a") != 0 || r.queued("a", queue.Returned) != 0 || len(run.active.threads()) != 0 {
		t.Errorf("%d rows were answered, and %d jobs handed back", r.answered("a"), r.queued("a", queue.Returned))
	}
}

func TestTasksThatTheServerWillNotTakeBackAreSolvedHere(t *testing.T) {
	r := newRig(t)
	r.publish("a", queue.Slow, 1)
	r.limit("FEWEST_JOBS", 1)
	d, tries := r.take(queue.Slow), r.watch("fewest.jobs.puzzle.returned.>")
	d.Patience = time.Millisecond
	awaitTry := sync.OnceFunc(func() {
		if _, err := tries.NextMsg(patience); err != nil {
			t.Error(err)
		}
	})
	r.runner(func(context.Context) { awaitTry() }).serve(t.Context(), new(thread), d)
	if got := r.answered("a"); got != 2 {
		t.Errorf("%d of 2 rows are answered", got)
	}
}

func TestADeclinedJobKeepsItsTurnOrStaysUnacknowledged(t *testing.T) {
	r := newRig(t)
	run, acks := r.runner(nil), r.watch(acknowledgements)
	for from, to := range map[queue.Lane]queue.Lane{
		queue.Slow: queue.Returned, queue.Brief: queue.Returned, queue.Next: queue.Returned,
		queue.Quick: queue.Quick, queue.Suspect: queue.Suspect,
	} {
		batch := string(from)
		r.publish(batch, from, 1)
		d := r.take(from)
		run.decline(t.Context(), d)
		if job, err := r.queue.Peek(t.Context(), queue.Flow{Route: puzzles(to), Batch: batch}, d.Sequence+1); job.Sequence == 0 {
			t.Errorf("a job of lane %s is not in %s: %v", from, to, err)
		}
	}
	r.publish("refused", queue.Slow, 1)
	r.limit("FEWEST_JOBS", 1)
	run.decline(t.Context(), r.take(queue.Slow))
	if got := r.seen(acks); got != 5 {
		t.Errorf("%d acknowledgements for 5 jobs that were handed back", got)
	}
}
