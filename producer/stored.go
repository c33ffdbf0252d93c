package producer

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/queue"
)

// ErrNotStored means that the server does not have all of a batch's rows.
var ErrNotStored = errors.New("the server does not hold the batch")

// Results writes the answers of a submitted batch to sink, waiting for those
// still to come and sending again any work that the server lost. It can be
// called any number of times until the batch expires or is deleted.
func (p *Producer) Results(ctx context.Context, batch string, sink Sink) error {
	r, err := p.openStored(ctx, batch)
	if err == nil {
		err = p.queue.Retry(ctx, func() error { return p.queue.CheckCancelled(ctx, batch) })
	}
	if err == nil {
		err = r.run(ctx, sink, func(ctx context.Context) error {
			return r.eachPage(ctx, pagePosition{}, r.manifest.Rows, func(pg *page) error { return r.load(ctx, pg) })
		})
	}
	return about(batch, err)
}

// openStored returns a run of a batch that was submitted whole.
func (p *Producer) openStored(ctx context.Context, batch string) (*run, error) {
	m, err := p.manifest(ctx, batch)
	switch {
	case err != nil:
		return nil, err
	case !m.Stored:
		return nil, fmt.Errorf("%w: it was not submitted, so its results go to the producer that runs it", ErrNotStored)
	case !m.Whole:
		return nil, fmt.Errorf("%w: it is still being submitted, or its submission was cut off", ErrNotStored)
	}
	return p.newRun(batch, m, 0), nil
}

// A pagePosition is a stored page's first index, and a sequence from which it is found. The zero value is the first page's.
type pagePosition struct {
	first    int64
	sequence uint64
}

// eachPage reads the stored pages in order, until it has had the rows before end.
func (r *run) eachPage(ctx context.Context, start pagePosition, end int64, visit func(*page) error) error {
	for first, from := start.first, start.sequence; first < end; {
		var pg *page
		err := r.queue.Retry(ctx, func() error {
			data, next, err := r.queue.Page(ctx, r.template.Batch, first, from)
			if err == nil {
				from = next
				pg, err = decodePage(first, data)
			}
			return err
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
	for _, early := range r.window.add(pg) {
		reply, err := r.withBody(ctx, early)
		if err != nil {
			return err
		}
		r.window.fill(reply)
	}
	return nil
}

// withBody reads an early reply again, unless its body was kept. If it is gone,
// the result is empty: its rows are then missing like any others.
func (r *run) withBody(ctx context.Context, early queue.Reply) (reply queue.Reply, err error) {
	if early.Body != nil {
		return early, nil
	}
	err = r.queue.Retry(ctx, func() error {
		reply, err = r.queue.NextReply(ctx, r.template.Batch, early.Sequence)
		if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && reply.Sequence != early.Sequence {
			reply, err = queue.Reply{}, nil
		}
		return err
	})
	return reply, err
}
