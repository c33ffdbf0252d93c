package producer

import (
	"context"
	"slices"

	"github.com/fewest/fewest/internal/queue"
)

// Browse writes up to count rows of a submitted batch to sink, from an index on, as
// they stand now. A row that has no answer yet has the zero Result. It reads only
// those rows' pages and replies, so it is as quick at the end of a large batch as at its start.
func (p *Producer) Browse(ctx context.Context, batch string, from, count int64, sink Sink) error {
	r, err := p.openStored(ctx, batch)
	if err == nil {
		err = r.browse(ctx, max(from, 0), min(max(from, 0)+count, r.manifest.Rows), sink)
	}
	return about(batch, err)
}

func (r *run) browse(ctx context.Context, from, to int64, sink Sink) error {
	if from >= to {
		return nil
	}
	var start pagePosition
	var counted tallied
	err := r.queue.Retry(ctx, func() (err error) {
		if counted, err = r.tallies.count(ctx, r.queue, r.template.Batch, r.manifest); err == nil {
			start.first, start.sequence, err = r.queue.FindPage(ctx, r.template.Batch, from)
		}
		return err
	})
	if err != nil {
		return err
	}
	replies := new(earlyReplies)
	for _, span := range counted.replies {
		if span.low < to && span.high >= from {
			replies.list = append(replies.list, earlyReply{span.low, queue.Reply{Sequence: span.sequence}})
		}
	}
	slices.SortFunc(replies.list, earlyReply.compare)
	answer := &Answer{Batch: r.template.Batch}
	return r.eachAnsweredPage(ctx, start, to, replies, func(pg *page) error {
		for i := range pg.answers {
			if pg.answers[i].status == 0 {
				pg.answers[i] = newAnswer(new(pg.earlier[i]), &noWorker)
			}
		}
		return pg.write(sink, answer, int(max(from, pg.first)-pg.first), int(min(to, pg.end)-pg.first))
	})
}
