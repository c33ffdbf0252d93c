package producer

import (
	"cmp"
	"context"
	"iter"

	"golang.org/x/sync/errgroup"

	"github.com/fewest/fewest/internal/queue"
)

// mostOnTheirWay is the number of jobs that a run sends without waiting for the server.
const mostOnTheirWay = 4

// A pageJob is a job and the page that it is from.
type pageJob struct {
	job  queue.Job
	page *page
}

// post hands a page's jobs to the duty that sends them.
func (r *run) post(ctx context.Context, pg *page, jobs []queue.Job) error {
	for _, job := range jobs {
		select {
		case r.outbox <- pageJob{job, pg}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// posted yields the jobs that are posted until ctx ends.
func (r *run) posted(ctx context.Context) iter.Seq[pageJob] {
	return func(yield func(pageJob) bool) {
		for {
			select {
			case next := <-r.outbox:
				if !yield(next) {
					return
				}
			case <-ctx.Done():
				return
			}
		}
	}
}

// send publishes jobs, each under the retry policy that it is given.
//
// Jobs that are on their way together can overtake each other. If hard rows then
// took every thread, the easy rows before them could not be written for as long as
// those searches last. So fewer jobs may overtake one than the fleet has threads.
func (r *run) send(ctx context.Context, jobs func(context.Context) iter.Seq[pageJob], retry func(context.Context, func() error) error) error {
	group, failing := errgroup.WithContext(ctx)
	var onTheirWay []chan struct{} // each is closed when its job is stored; the oldest first
	for next := range jobs(failing) {
		most := mostOnTheirWay
		if mayLast(next.job) {
			most = min(most, max(1, int(r.sizer.threads.Load())))
		}
		for ; len(onTheirWay) >= most; onTheirWay = onTheirWay[1:] {
			<-onTheirWay[0]
		}
		if failing.Err() != nil {
			break
		}
		stored := make(chan struct{})
		onTheirWay = append(onTheirWay, stored)
		group.Go(func() error {
			defer close(stored)
			err := retry(failing, func() error { return r.publish(failing, next.job) })
			if err == nil {
				r.window.confirm(next.page)
				recycle(next.job)
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

// publish stores a job. After the first that may wait for a thread, it tells
// busy workers of the batch, which would otherwise take a second to notice.
func (r *run) publish(ctx context.Context, job queue.Job) error {
	err := r.queue.PublishJob(ctx, job)
	r.sendResult.Store(&err)
	if err == nil && mayLast(job) {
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
