package producer

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// ErrNotStored means that the server does not have all of a batch's rows.
var ErrNotStored = errors.New("the server does not hold the batch")

// Results writes the answers of a submitted batch to sink, waiting for those
// still to come and sending again any work that the server lost. It can be
// called any number of times until the batch expires or is deleted.
func (p *Producer) Results(ctx context.Context, batch string, sink Sink) error {
	return p.withStored(ctx, batch, func(r *run) error {
		if err := p.queue.Retry(ctx, func() error { return p.queue.CheckCancelled(ctx, batch) }); err != nil {
			return err
		}
		counted := lengthCounter{sink, map[int]int64{}}
		err := r.run(ctx, counted, func(ctx context.Context) error {
			return r.eachPage(ctx, pagePosition{}, r.manifest.Rows, func(pg *page) error { return r.load(ctx, pg) })
		})
		// Status counts false results too, until it has the counts of the true ones.
		if faults, _ := r.window.faults.latest(); err == nil && faults > 0 && !maps.Equal(r.window.statuses.ByName(), r.manifest.Statuses) {
			_ = p.queue.PutVerified(ctx, batch, r.manifest, r.window.statuses, counted.lengths) // the next call tries again
		}
		return err
	})
}

// A lengthCounter counts the solved rows by length on their way to a Sink.
type lengthCounter struct {
	Sink
	lengths map[int]int64
}

func (c lengthCounter) Write(answer *Answer) error {
	if answer.Result.Status == solver.Solved {
		c.lengths[len(answer.Result.Moves)]++
	}
	return c.Sink.Write(answer)
}

// PartialResults writes the answers that a submitted batch has now, in order,
// and returns the number of rows that it has skipped for want of one. A row
// whose retry has not ended has the answer that it had before.
func (p *Producer) PartialResults(ctx context.Context, batch string, sink Sink) (missing int64, err error) {
	err = p.withStored(ctx, batch, func(r *run) error {
		if _, err := r.readReplies(ctx); err != nil {
			return err
		}
		answer := &Answer{Batch: batch}
		return r.eachAnsweredPage(ctx, pagePosition{}, r.manifest.Rows, func(pg *page) error {
			pg.fallBack()
			for i := range pg.rows {
				if pg.answers[i].status == 0 {
					missing++
				} else if err := pg.write(sink, answer, i, i+1); err != nil {
					return err
				}
			}
			return sink.Flush()
		})
	})
	return missing, err
}

// Browse writes up to count rows of a submitted batch to sink, from an index on, as
// they stand now. A row that has no answer yet has the zero Result. It reads only
// those rows' pages and replies, so it is as quick at the end of a large batch as at its start.
func (p *Producer) Browse(ctx context.Context, batch string, from, count int64, sink Sink) error {
	return p.withStored(ctx, batch, func(r *run) error {
		from, to := max(from, 0), min(max(from, 0)+count, r.manifest.Rows)
		if from >= to {
			return nil
		}
		start, err := ask(ctx, p.queue, func() (start pagePosition, err error) {
			if err = p.queue.EachReplyAbout(ctx, batch, r.manifest, from, to, r.window.early.add); err == nil {
				start.first, start.sequence, err = p.queue.FindPage(ctx, batch, from)
			}
			return start, err
		})
		if err != nil {
			return err
		}
		return r.eachAnsweredPage(ctx, start, to, func(pg *page) error {
			pg.fallBack()
			return pg.write(sink, &Answer{Batch: batch}, int(max(from, pg.first)-pg.first), int(min(to, pg.end)-pg.first))
		})
	})
}

// fallBack gives each row without an answer the result of its earlier search, if it had one.
func (pg *page) fallBack() {
	for i := range pg.answers {
		if pg.answers[i].status == 0 {
			pg.answers[i] = newAnswer(new(pg.earlier[i]), &noWorker)
		}
	}
}

// withStored gives use a run of a batch that was submitted whole.
func (p *Producer) withStored(ctx context.Context, batch string, use func(*run) error) error {
	m, err := p.manifest(ctx, batch)
	switch {
	case err != nil:
	case !m.Stored:
		err = fmt.Errorf("%w: it was not submitted, so its results go to the producer that runs it", ErrNotStored)
	case !m.Whole:
		err = fmt.Errorf("%w: it is still being submitted, or its submission was cut off", ErrNotStored)
	default:
		err = use(p.newRun(batch, m, 0))
	}
	return about(batch, err)
}

// A pagePosition is a stored page's first index, and a sequence from which it is found. The zero value is the first page's.
type pagePosition struct {
	first    int64
	sequence uint64
}

// eachPage reads the stored pages in order, until it has had the rows before end.
func (r *run) eachPage(ctx context.Context, start pagePosition, end int64, visit func(*page) error) error {
	for first, from := start.first, start.sequence; first < end; {
		pg, err := ask(ctx, r.queue, func() (*page, error) {
			data, next, err := r.queue.Page(ctx, r.batch, first, from)
			if err != nil {
				return nil, err
			}
			from = next
			return decodePage(first, data)
		})
		if err != nil {
			return err
		}
		first = pg.end
		pg.failOversized(r.queue.MaxTask())
		if err := visit(pg); err != nil {
			return err
		}
	}
	return nil
}

// load adds a page whose jobs Submit has sent, with the replies that came before it did.
func (r *run) load(ctx context.Context, pg *page) error {
	if err := r.window.reserve(ctx, pg); err != nil {
		return err
	}
	pg.sending = 1 // so that the resender does not take its rows for lost meanwhile
	defer r.window.confirm(pg)
	return r.fillEarly(ctx, r.window.add(pg))
}

// readReplies gives the window the replies that the batch has now, as early ones, and returns where they end.
func (r *run) readReplies(ctx context.Context) (end queue.Mark, err error) {
	err = r.queue.Retry(ctx, func() error {
		return r.queue.EachReply(ctx, r.batch, end.Sequence+1, func(reply queue.Reply) {
			r.window.early.add(reply)
			end = reply.Mark()
		})
	})
	return end, err
}

// eachAnsweredPage is eachPage that gives each page the answers of the window's early replies.
func (r *run) eachAnsweredPage(ctx context.Context, start pagePosition, end int64, visit func(*page) error) error {
	return r.eachPage(ctx, start, end, func(pg *page) error {
		r.window.pages = nil // no duty is running, so the window is this loop's
		if err := r.fillEarly(ctx, r.window.add(pg)); err != nil {
			return err
		}
		return visit(pg)
	})
}

// fillEarly gives the window replies that came before their pages. It reads again those whose
// bodies were not kept. The rows of one that is gone are missing like any others.
func (r *run) fillEarly(ctx context.Context, replies []queue.Reply) (err error) {
	for _, reply := range replies {
		if sequence := reply.Sequence; reply.Body == nil {
			if reply, err = ask(ctx, r.queue, func() (queue.Reply, error) { return r.queue.NextReply(ctx, r.batch, sequence) }); err != nil {
				return err
			}
		}
		r.window.fill(reply)
	}
	return nil
}
