package producer

import (
	"context"

	"github.com/fewest/fewest/internal/queue"
)

// Retry has the rows of a submitted batch solved again that gave up or failed, or
// that Cancel left without an answer, and returns their number. They get this
// Producer's Timeout, and each goes on from its LowerBound. Results then waits
// for them, and gives each row the better of its old result and its new one.
func (p *Producer) Retry(ctx context.Context, batch string) (rows int64, err error) {
	err = p.withStored(ctx, batch, func(r *run) (err error) {
		rows, err = r.retry(ctx)
		return err
	})
	return rows, err
}

// retry deletes no reply. It only moves the manifest's Retried past them, so one
// that is cut off has lost nothing, and Results sends the jobs that it did not.
func (r *run) retry(ctx context.Context) (rows int64, err error) {
	// The jobs are listed before the replies, since a job leaves only after its reply is stored.
	queued, err := ask(ctx, r.queue, func() (map[string]bool, error) { return r.queue.QueuedTags(ctx, r.batch) })
	if err != nil {
		return 0, err
	}
	m := &r.manifest
	if m.Retried, err = r.readReplies(ctx); err != nil {
		return 0, err
	}
	m.TimeoutMs, m.Statuses, m.Lengths = queue.Milliseconds(r.config.Timeout), nil, nil
	err = r.queue.RetryWrite(ctx, func() error {
		if err := r.queue.PutManifest(ctx, r.batch, *m); err != nil {
			return err
		}
		return r.queue.Reopen(ctx, r.batch)
	})
	if err != nil {
		return 0, err
	}
	err = r.eachAnsweredPage(ctx, pagePosition{}, m.Rows, func(pg *page) error {
		running := pg.reopen(queued[queue.PageTag(pg.first)])
		rows += int64(pg.missing - len(running))
		return r.sendStored(ctx, pg.jobs(r.template(), r.sizer.known(), running))
	})
	return rows, err
}

// reopen takes back the answers of workers that are no proofs. If the page has
// jobs, it returns the rows that had no answer before, since the jobs are theirs.
func (pg *page) reopen(hasJobs bool) (running map[int]bool) {
	running = map[int]bool{}
	for i := range pg.answers {
		switch a := &pg.answers[i]; {
		case a.status == 0 && hasJobs:
			running[i] = true
		case a.status != 0 && !a.status.Answered() && a.worker != &noWorker:
			pg.searchAgain(i, a.result())
			*a = answer{}
			pg.missing++
		}
	}
	return running
}
