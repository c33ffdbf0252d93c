package worker

import (
	"context"
	"fmt"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// A chunk is delivered again only if its holder died or fell silent, because
// work that is handed back is published afresh. Most deaths have nothing to do
// with the chunk, so it takes several to count against an instance.
const (
	// lossesToSplit is the number of holders after which each instance goes on alone.
	lossesToSplit = 2
	// lossesToFail is the number that a lone instance may then cost.
	lossesToFail = 3
	// farewell bounds the calls that hand work back at shutdown.
	farewell = 3 * time.Second
)

// serve does what a delivery needs, and acknowledges it once that is stored.
func (w *Worker) serve(ctx context.Context, t *thread, d delivery) {
	start := time.Now()
	w.counters.chunks.Add(1)
	w.counters.busy.Add(1)
	defer func() {
		w.counters.busy.Add(-1)
		w.counters.busyTime.Add(int64(time.Since(start)))
	}()

	losses, waited := d.history()
	job, err := queue.ParseJob(d.route, d.msg)
	if losses > 0 {
		w.counters.redelivered.Add(1)
		w.config.Log.Warn().Str("batch", job.Batch).Int("losses", losses).Msg("taking up a chunk that was lost")
	}
	switch {
	case err != nil:
		err = w.refuse(ctx, job, err)
	case waited > queue.SilenceToAbandon && w.queue.Abandoned(ctx, job.Batch):
		// If its producer comes back, it misses the job and sends it again.
		w.config.Log.Info().Str("batch", job.Batch).Msg("dropped a chunk whose producer is gone")
	case job.Lane != queue.Suspect && losses >= lossesToSplit:
		err = w.isolate(ctx, job, d)
	case job.Lane == queue.Suspect && losses >= lossesToFail:
		err = w.work(ctx, &thread{solver: condemned{}}, job, d)
	default:
		err = w.work(ctx, t, job, d)
	}
	w.settle(d, err)
}

// history returns how many holders a delivery has lost, and how long ago it was published.
func (d delivery) history() (losses int, waited time.Duration) {
	meta, err := d.msg.Metadata()
	if err != nil {
		return 0, 0
	}
	return int(meta.NumDelivered) - 1, time.Since(meta.Timestamp)
}

// settle acknowledges a delivery, or leaves it to come again when its lease ends.
func (w *Worker) settle(d delivery, err error) {
	if err == nil {
		err = d.msg.Ack()
	}
	if err != nil && w.queue.Err() == nil {
		w.config.Log.Warn().Err(err).Msg("left a chunk to be delivered again")
	}
}

// refuse reports a job that cannot be read, to its producer if it names one.
func (w *Worker) refuse(ctx context.Context, job queue.Job, cause error) error {
	w.config.Log.Error().Err(cause).Str("batch", job.Batch).Msg("refused a job")
	if job.Batch == "" {
		return nil
	}
	return w.queue.PublishRefusal(ctx, job.Batch, w.config.Name, cause)
}

// isolate publishes each task of a chunk as a suspect of its own.
func (w *Worker) isolate(ctx context.Context, job queue.Job, d delivery) error {
	tasks, err := queue.Split(job.Chunk)
	if err != nil {
		return w.refuse(ctx, job, err)
	}
	job.Lane = queue.Suspect
	for i := range tasks {
		if i%64 == 0 {
			_ = d.msg.InProgress()
		}
		if err := w.handBack(ctx, job, tasks[i]); err != nil {
			return err
		}
	}
	return nil
}

// decline returns a chunk that no thread is free for.
func (w *Worker) decline(ctx context.Context, d delivery) {
	job, err := queue.ParseJob(d.route, d.msg)
	if err != nil {
		w.settle(d, w.refuse(ctx, job, err))
		return
	}
	w.settle(d, w.handBack(ctx, job, job.Chunk))
}

// handBack publishes part of a job afresh. A negative acknowledgement would
// count as a delivery, and so against the instances. It works after ctx has ended.
func (w *Worker) handBack(ctx context.Context, job queue.Job, chunk []byte) error {
	if w.withdrawn.has(job.Batch) {
		return nil // it would land behind the producer's purge
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
	defer cancel()
	w.counters.handedBack.Add(1)
	// At the end of a long queue, it would hold up the output of every row before that.
	if job.Chunk = chunk; job.Lane == queue.Slow || job.Lane == queue.Brief {
		job.Lane = queue.Returned
	}
	return w.queue.PublishJob(ctx, job)
}

// condemned answers for an instance that must not be searched again.
type condemned struct{}

func (condemned) Solve(context.Context, solver.Instance, time.Duration) solver.Result {
	return solver.Result{
		Status: solver.Failed,
		Error:  fmt.Sprintf("%d workers died or fell silent while solving it", lossesToSplit+lossesToFail),
	}
}
