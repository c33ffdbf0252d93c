package producer

import (
	"context"

	"github.com/fewest/fewest/internal/queue"
)

// PartialResults writes the answers that a submitted batch has now, in order,
// and returns the number of rows that it has skipped for want of one. A row
// whose retry has not ended has the answer that it had before.
func (p *Producer) PartialResults(ctx context.Context, batch string, sink Sink) (missing int64, err error) {
	r, err := p.openStored(ctx, batch)
	if err != nil {
		return 0, about(batch, err)
	}
	replies, _, err := r.storedReplies(ctx)
	if err != nil {
		return 0, about(batch, err)
	}
	answer := &Answer{Batch: batch}
	err = r.eachAnsweredPage(ctx, pagePosition{}, r.manifest.Rows, replies, func(pg *page) error {
		for i := range pg.rows {
			if earlier, retried := pg.earlier[i]; retried && pg.answers[i].status == 0 {
				pg.answers[i] = newAnswer(&earlier, &noWorker)
			}
			if pg.answers[i].status == 0 {
				missing++
			} else if err := pg.write(sink, answer, i, i+1); err != nil {
				return err
			}
		}
		return sink.Flush()
	})
	return missing, about(batch, err)
}

// Retry has the rows of a submitted batch solved again that gave up or failed, or
// that Cancel left without an answer, and returns their number. They get this
// Producer's Timeout, and each goes on from its LowerBound. Results then waits
// for them, and gives each row the better of its old result and its new one.
func (p *Producer) Retry(ctx context.Context, batch string) (rows int64, err error) {
	r, err := p.openStored(ctx, batch)
	if err == nil {
		rows, err = r.retry(ctx)
	}
	return rows, about(batch, err)
}

// retry deletes no reply. It only moves the manifest's Retried past them, so one
// that is cut off has lost nothing, and Results sends the jobs that it did not.
func (r *run) retry(ctx context.Context) (rows int64, err error) {
	batch := r.template.Batch
	// The jobs are listed before the replies, since a job leaves only after its reply is stored.
	var queued map[string]bool
	err = r.queue.Retry(ctx, func() (err error) {
		queued, err = r.queue.QueuedTags(ctx, batch)
		return err
	})
	if err != nil {
		return 0, err
	}
	replies, end, err := r.storedReplies(ctx)
	if err != nil {
		return 0, err
	}
	m := r.manifest
	m.TimeoutMs, m.Retried = queue.Milliseconds(r.config.Timeout), end
	r.template = m.Job(batch)
	err = r.queue.RetryWrite(ctx, func() error {
		if err := r.queue.PutManifest(ctx, batch, m); err != nil {
			return err
		}
		return r.queue.Reopen(ctx, batch)
	})
	if err != nil {
		return 0, err
	}
	err = r.eachAnsweredPage(ctx, pagePosition{}, r.manifest.Rows, replies, func(pg *page) error {
		running := pg.reopen(queued[queue.PageTag(pg.first)])
		rows += int64(pg.missing - len(running))
		return r.sendStored(ctx, pg, pg.jobs(r.template, r.sizer.known(), running))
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

// storedReplies returns the replies that the batch has now, and where they end.
func (r *run) storedReplies(ctx context.Context) (replies *earlyReplies, end queue.Mark, err error) {
	replies, from := new(earlyReplies), uint64(0)
	err = r.queue.Retry(ctx, func() error {
		return r.queue.EachReply(ctx, r.template.Batch, from, func(reply queue.Reply) error {
			replies.add(reply)
			from, end = reply.Sequence+1, reply.Mark()
			return nil
		})
	})
	return replies, end, err
}

// eachAnsweredPage is eachPage that gives each page the answers of these replies.
func (r *run) eachAnsweredPage(ctx context.Context, start pagePosition, end int64, replies *earlyReplies, visit func(*page) error) error {
	w := r.window
	return r.eachPage(ctx, start, end, func(pg *page) error {
		w.pages = []*page{pg} // no duty is running, so the window is this loop's
		for _, early := range replies.takeBefore(pg.end) {
			reply, err := r.withBody(ctx, early)
			if err != nil {
				return err
			}
			w.fill(reply)
		}
		return visit(pg)
	})
}
