package worker

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// A job is delivered again only if its holder died or fell silent, because
// work that is handed back is published afresh. Most deaths have nothing to do
// with the job, so it takes several to count against an instance.
const (
	// lossesToSplit is the number of holders after which each instance goes on alone.
	lossesToSplit = 2
	// lossesToFail is the number that a lone instance may then cost.
	lossesToFail = 3
	// handBackTimeout bounds the calls that hand work back, which go on at shutdown.
	handBackTimeout = 3 * time.Second
)

// A thread is what one search at a time reuses from job to job.
type thread struct {
	solver Solver // nil until needed, and after a panic
	// splitter is the same, if it is one.
	splitter Splitter
	reply    []byte
	// A spare thread is kept free for cheap work, so it gives up a job that proves costly.
	spare bool
	// release gives the thread back to its dispatcher, which may be before its job is done. Further calls do nothing.
	release func()
}

// A runner does what delivered jobs need. It is safe for concurrent use.
type runner struct {
	config      Config
	queue       *queue.Queue
	active      activeWork
	searches    searches
	checkpoints checkpointStore
	counters    counters
	// handedBack is called when a job has been queued again.
	handedBack func()
	// unstored holds the error of each *chunk whose reply the server is refusing.
	unstored sync.Map
}

// serve does a job, and acknowledges it once its outcome is stored.
func (r *runner) serve(running context.Context, t *thread, d *queue.Delivery) {
	r.counters.chunks.Add(1)
	if d.Losses > 0 {
		r.counters.redelivered.Add(1)
		r.config.Log.Warn().Str("batch", d.Batch).Int("losses", d.Losses).Msg("taking up a chunk that was lost")
	}
	if classOf(d.Lane) != cheap {
		r.counters.held.Add(1)
		defer r.counters.held.Add(-1)
	}
	lease := keepLease(d.Lease, d.Renew)
	if r.active.isWithdrawn(d.Batch) && r.queue.IsOpen(running, d.Batch) {
		r.active.readmit(d.Batch)
	}
	c := &chunk{runner: r, thread: t, delivery: d, job: d.Job, lease: lease}
	var err error
	switch {
	case d.Unreadable != nil:
		err = d.Unreadable
	case d.Lane != queue.Suspect && d.Losses >= lossesToSplit:
		err = r.isolate(running, d.Job)
	case d.Lane == queue.Suspect && d.Losses >= lossesToFail:
		c.thread = &thread{solver: failing{}}
		err = c.solve(running)
	default:
		err = c.solve(running)
	}
	lease.release()
	if d.Unreadable != nil || errors.Is(err, queue.ErrMalformed) {
		err = r.refuse(running, d.Job, err)
	}
	r.ack(d, err)
}

// ack acknowledges a job, unless an error leaves it to come again when its lease ends.
func (r *runner) ack(d *queue.Delivery, err error) {
	if err == nil {
		err = d.Ack()
	}
	if err != nil && r.queue.Err() == nil {
		r.config.Log.Warn().Err(err).Msg("left a chunk to be delivered again")
	}
}

// refuse reports a job that cannot be read, to its producer if it names one.
func (r *runner) refuse(ctx context.Context, job queue.Job, cause error) error {
	r.config.Log.Error().Err(cause).Str("batch", job.Batch).Msg("refused a job")
	if job.Batch == "" {
		return nil
	}
	return r.queue.PublishRefusal(ctx, job.Batch, r.config.Name, cause)
}

// isolate publishes each task of a job as a suspect of its own.
func (r *runner) isolate(ctx context.Context, job queue.Job) error {
	tasks, err := queue.Split(job.Chunk)
	job.Lane = queue.Suspect
	for i := 0; i < len(tasks) && err == nil; i++ {
		err = r.handBack(ctx, job, tasks[i])
	}
	return err
}

// decline returns a job that no thread is free for.
func (r *runner) decline(ctx context.Context, d *queue.Delivery) {
	if d.Unreadable != nil {
		r.ack(d, r.refuse(ctx, d.Job, d.Unreadable))
	} else {
		r.ack(d, r.handBack(ctx, d.Job, d.Chunk))
	}
}

// handBack publishes part of a job afresh. A negative acknowledgement would
// count as a delivery, and so against the instances. It works after ctx has ended.
func (r *runner) handBack(ctx context.Context, job queue.Job, chunk []byte) error {
	if r.active.isWithdrawn(job.Batch) {
		return nil // it would land behind the producer's purge
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handBackTimeout)
	defer cancel()
	defer r.handedBack()
	r.counters.handedBack.Add(1)
	job.Chunk = chunk
	// At the end of a long queue, it would hold up the output of every row before that.
	if job.Lane == queue.Slow || job.Lane == queue.Brief || job.Lane == queue.Next {
		job.Lane = queue.Returned
	}
	return r.queue.PublishJob(ctx, job)
}

// trouble says why a reply cannot be stored now, or returns "".
func (r *runner) trouble() (text string) {
	for _, err := range r.unstored.Range {
		text = fmt.Sprint(err)
	}
	return text
}

// A crashError is what a solver panicked with.
type crashError string

func (e crashError) Error() string { return "the solver crashed: " + string(e) }

// result answers the instance, since the panic would only recur.
func (e crashError) result() solver.Result {
	return solver.Result{Status: solver.Failed, Error: e.Error()}
}

// crashed logs a panic, and discards the solver that it has left in an unknown state.
func crashed(t *thread, log zerolog.Logger, cause any) crashError {
	log.Error().Bytes("stack", debug.Stack()).Msgf("the solver crashed: %v", cause)
	t.solver = nil
	return crashError(fmt.Sprintf("%.200s", fmt.Sprint(cause)))
}

// failing answers for an instance that must not be searched again.
type failing struct{}

func (failing) Solve(context.Context, solver.Instance, time.Duration) solver.Result {
	return solver.Result{
		Status: solver.Failed,
		Error:  fmt.Sprintf("%d workers died or fell silent while solving it", lossesToSplit+lossesToFail),
	}
}
