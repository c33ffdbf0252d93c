package producer

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/fewest/fewest/internal/queue"
)

// mostOnTheirWay is the number of jobs that a run sends without waiting for the server.
const mostOnTheirWay = 4

// A pageJob is a job and the page that it is from.
type pageJob struct {
	queue.Job
	page *page
}

// mayLast reports whether the job could keep a thread for long.
func (j pageJob) mayLast() bool { return j.Lane != queue.Quick }

// post hands jobs to the duty that sends them.
func (r *run) post(ctx context.Context, jobs []pageJob) error {
	for _, job := range jobs {
		select {
		case r.outbox <- job:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// send publishes jobs until their channel is closed, each under the retry policy that it is given.
//
// Jobs that are on their way together can overtake each other. If hard rows then
// took every thread, the easy rows before them could not be written for as long as
// those searches last. So fewer jobs may overtake one than the fleet has threads.
func (r *run) send(ctx context.Context, jobs <-chan pageJob, retry func(context.Context, func() error) error) error {
	group, failing := errgroup.WithContext(ctx)
	var onTheirWay []chan struct{} // each is closed when its job is stored; the oldest first
	for {
		var next pageJob
		select {
		case next = <-jobs:
		case <-failing.Done():
		}
		most := mostOnTheirWay
		if next.mayLast() {
			most = min(most, max(1, int(r.sizer.threads.Load())))
		}
		for ; len(onTheirWay) >= most; onTheirWay = onTheirWay[1:] {
			<-onTheirWay[0]
		}
		if next.page == nil || failing.Err() != nil {
			return cmp.Or(group.Wait(), ctx.Err())
		}
		stored := make(chan struct{})
		onTheirWay = append(onTheirWay, stored)
		group.Go(func() error {
			defer close(stored)
			err := retry(failing, func() error { return r.publish(failing, next) })
			if err == nil {
				r.window.confirm(next.page)
				recycle(next.Job)
			}
			return err
		})
	}
}

// publish stores a job. After the first that may wait for a thread, it tells
// busy workers of the batch, which would otherwise take a second to notice.
func (r *run) publish(ctx context.Context, job pageJob) error {
	err := r.queue.PublishJob(ctx, job.Job)
	r.sendResult.Store(&err)
	if err == nil && job.mayLast() {
		r.notified.Do(func() { _ = r.queue.Notify(queue.Queued, job.Batch, job.Priority.String()) }) // that second is all that its loss costs
	}
	return err
}

// sendErr returns why the last job was not stored, or nil.
func (r *run) sendErr() error {
	if err := r.sendResult.Load(); err != nil {
		return *err
	}
	return nil
}
