package producer

import (
	"context"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// PartialResults writes the answers that a submitted batch has now, in order,
// and returns the number of rows that it has skipped for want of one.
func (p *Producer) PartialResults(ctx context.Context, batch string, sink Sink) (missing int64, err error) {
	r, err := p.openStored(ctx, batch)
	if err != nil {
		return 0, about(batch, err)
	}
	answer := &Answer{Batch: batch}
	err = r.snapshot(ctx, func(pg *page, replies []queue.Reply) error {
		if err := pg.take(replies, func(solver.Status) bool { return true }); err != nil {
			return err
		}
		missing += int64(pg.missing)
		for i := range pg.rows {
			if pg.answers[i].status == 0 {
				continue
			}
			if err := writeRows(sink, answer, pg, i, i+1); err != nil {
				return err
			}
		}
		return sink.Flush()
	})
	return missing, about(batch, err)
}

// Retry has the gave_up and failed rows of a submitted batch solved again, with
// this Producer's Timeout, and returns their number. Each goes on from its
// LowerBound. From then on they count as unanswered, so Results waits for them.
func (p *Producer) Retry(ctx context.Context, batch string) (rows int64, err error) {
	r, err := p.openStored(ctx, batch)
	if err != nil {
		return 0, about(batch, err)
	}
	r.manifest.TimeoutMs = queue.Milliseconds(p.config.Timeout)
	r.template.Terms = r.manifest.Terms()
	putManifest := func() error {
		return persist(ctx, p.queue, func() error { return p.queue.PutManifest(ctx, batch, r.manifest) })
	}
	// The first lets Results finish a retry that is cut off. The second tells Status to count afresh.
	if err = putManifest(); err == nil {
		err = r.snapshot(ctx, func(pg *page, replies []queue.Reply) error {
			retried, err := r.retryPage(ctx, pg, replies)
			rows += retried
			return err
		})
	}
	if err == nil {
		err = putManifest()
	}
	return rows, about(batch, err)
}

func unproved(status solver.Status) bool { return status == solver.GaveUp || status == solver.Failed }

// retryPage queues a page's unproved rows, and rewrites its replies without
// them. A reader that keeps the first result of each row then gets the new one.
func (r *run) retryPage(ctx context.Context, pg *page, replies []queue.Reply) (rows int64, err error) {
	if err := pg.take(replies, func(s solver.Status) bool { return !unproved(s) }); err != nil {
		return 0, err
	}
	// What has no answer at all still has its job, and is left alone.
	again := make([]bool, len(pg.rows))
	rewritten := map[uint64][]byte{}
	for _, reply := range replies {
		var kept []byte
		_ = queue.EachResult(reply.Body, func(index int64, result solver.Result) { // take has read it once
			if !unproved(result.Status) {
				kept = queue.AppendResult(kept, index, &result)
			} else if index >= pg.first && index < pg.end() {
				again[index-pg.first] = pg.answers[index-pg.first].status == 0
				pg.rows[index-pg.first].lowerBound = max(pg.rows[index-pg.first].lowerBound, boundOf(result.LowerBound))
			}
		})
		if len(kept) < len(reply.Body) {
			rewritten[reply.Sequence] = kept
		}
	}
	for i := range pg.rows {
		if again[i] {
			rows++
			// It has been hard once, whatever the forecast.
			pg.rows[i].lane, pg.rows[i].work = slow, uint32(mostWork)
		} else if pg.answers[i].status == 0 {
			pg.answers[i].status = solver.Solved // so that it gets no job
		}
	}
	if err := r.publishAll(ctx, pg, pg.jobs(r.template, r.sizer.known())); err != nil {
		return 0, err
	}
	for _, reply := range replies {
		kept, changed := rewritten[reply.Sequence]
		if len(kept) > 0 {
			err = persist(ctx, r.queue, func() error { return r.queue.PublishReply(ctx, r.template.Batch, reply.Worker, kept) })
		}
		if changed && err == nil {
			err = r.queue.Retry(ctx, func() error { return r.queue.DeleteReply(ctx, reply.Sequence) })
		}
		if err != nil {
			return 0, err
		}
	}
	return rows, nil
}

// snapshot visits each stored page with the replies that it had at the start, oldest first.
func (r *run) snapshot(ctx context.Context, visit func(*page, []queue.Reply) error) error {
	var early earlyReplies
	from := uint64(0)
	err := r.queue.Retry(ctx, func() error {
		return r.queue.EachReply(ctx, r.template.Batch, from, func(reply queue.Reply) error {
			early.add(reply)
			from = reply.Sequence + 1
			return nil
		})
	})
	if err != nil {
		return err
	}
	return r.eachPage(ctx, func(pg *page) (err error) {
		replies := early.takeBefore(pg.end())
		for i := range replies {
			if replies[i], err = r.withBody(ctx, replies[i]); err != nil {
				return err
			}
		}
		return visit(pg, replies)
	})
}

// take gives each missing row its first result of a wanted status.
func (pg *page) take(replies []queue.Reply, wanted func(solver.Status) bool) error {
	for _, reply := range replies {
		err := queue.EachResult(reply.Body, func(index int64, result solver.Result) {
			if index >= pg.first && index < pg.end() && pg.answers[index-pg.first].status == 0 && wanted(result.Status) {
				pg.answers[index-pg.first] = newAnswer(result, &reply.Worker)
				pg.missing--
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
