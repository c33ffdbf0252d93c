package producer

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"

	"github.com/fewest/fewest/internal/queue"
)

const (
	// cleanUpTimeout bounds the wait for a server that may be gone. What is
	// left behind expires.
	cleanUpTimeout = 2 * time.Second
	// round is the period of the duties that watch over a batch.
	round = time.Second
)

// A run is one batch on its way through the window.
type run struct {
	*Producer
	template queue.Job // what all of the batch's jobs have in common
	manifest queue.Manifest
	window   *window
	outbox   chan pageJob
	listener listener

	sendResult atomic.Pointer[error] // of storing the last job
	notified   sync.Once             // workers have been told of the batch
	announced  atomic.Bool           // it may have a manifest
}

func (p *Producer) newRun(batch string, m queue.Manifest, first int64) *run {
	r := &run{
		Producer: p, template: m.Job(batch), manifest: m, outbox: make(chan pageJob),
		window: newWindow(p.config.Window, first, p.queue.Embedded()),
	}
	r.window.retried, r.window.faults.log = m.Retried, p.config.Log.With().Str("batch", batch).Logger()
	r.listener = listener{queue: p.queue, batch: batch, window: r.window, stored: m.Stored, storeFull: func() bool { return r.sendErr() != nil }}
	return r
}

// run writes every page that supply adds to the window. The duties beside it
// end when the writer does, and any of them can fail the whole.
func (r *run) run(ctx context.Context, sink Sink, supply func(context.Context) error) error {
	if r.config.OnSearch != nil {
		sub, err := r.queue.OnSearch(r.template.Batch, r.config.OnSearch)
		if err != nil {
			return err
		}
		defer sub.Unsubscribe() //nolint:errcheck // fails only on a closed connection
	}
	group, failing := errgroup.WithContext(ctx)
	duties, finish := context.WithCancel(failing)
	defer finish()
	duty := func(do func(context.Context) error) {
		group.Go(func() error {
			err := do(duties)
			if duties.Err() != nil {
				return nil //nolint:nilerr // it was only told to stop
			}
			return err
		})
	}
	var supplyErr error
	duty(func(ctx context.Context) error {
		defer r.window.close()
		supplyErr = supply(ctx)
		return nil
	})
	batch, log := r.template.Batch, r.config.Log.With().Str("batch", r.template.Batch).Logger()
	duty(r.listener.run)
	duty((&heartbeat{queue: r.queue, batch: batch, manifest: r.manifest, window: r.window, announced: &r.announced, log: log}).run)
	duty((&resender{queue: r.queue, batch: batch, window: r.window, listener: &r.listener, resend: r.resend, log: log}).run)
	duty((&stallDetector{queue: r.queue, batch: batch, window: r.window, replies: r.listener.replies.Load, sendErr: r.sendErr, log: log}).run)
	duty(func(ctx context.Context) error { return r.send(ctx, r.posted, r.queue.Retry) })
	defer r.window.spool.close()
	group.Go(func() error {
		defer finish()
		return r.write(failing, sink)
	})
	if err := group.Wait(); err != nil {
		return err
	}
	return supplyErr
}

// admit sends a new page's rows once the window has room for it.
func (r *run) admit(ctx context.Context, pg *page) error {
	if r.config.Backup != nil {
		pg.recall(r.config.Backup)
	}
	pg.failOversized(r.queue.MaxTask())
	if err := r.window.reserve(ctx, pg); err != nil {
		return err
	}
	jobs := pg.jobs(r.template, r.sizer.size(ctx, pg, pg.first == r.config.FirstIndex), nil)
	pg.sending = len(jobs)
	r.window.add(pg)
	if slices.ContainsFunc(jobs, mayLast) && !r.announced.Load() {
		r.announced.Store(true)
		// Without a manifest, nothing would stop their searches if this process were killed now.
		_ = r.queue.PutManifest(ctx, r.template.Batch, r.manifest) // the heartbeat tries again
	}
	return r.post(ctx, pg, jobs)
}

func mayLast(job queue.Job) bool { return job.Lane != queue.Quick }

// resend sends the missing rows of the page that starts at first again.
func (r *run) resend(ctx context.Context, first int64) error {
	pg, jobs := r.window.repack(first, r.template, r.sizer.known())
	for i := range jobs {
		if jobs[i].Lane == queue.Slow { // at the end of that lane it would hold up every later row
			jobs[i].Lane = queue.Returned
		}
	}
	return r.post(ctx, pg, jobs)
}

// write gives the sink each row as soon as it and all before it are answered.
func (r *run) write(ctx context.Context, sink Sink) error {
	answer := &Answer{Batch: r.template.Batch}
	var backUp <-chan time.Time
	if r.config.Backup != nil {
		backUp = time.Tick(round)
		defer r.window.backUp(r.config.Backup)
	}
	for unflushed := false; ctx.Err() == nil; {
		pg, from, to, err := r.window.ready()
		if from < to {
			if err := pg.write(sink, answer, from, to); err != nil {
				return err
			}
			unflushed = true
			continue
		}
		if unflushed {
			if err := sink.Flush(); err != nil {
				return err
			}
		}
		unflushed = false
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		select {
		case <-r.window.changed:
		case <-backUp:
			r.window.backUp(r.config.Backup)
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// everyRound calls do each round, until it meets a fault that cannot pass. The
// others are outages, which the connection reports, and refusals, which the queue does.
func everyRound(ctx context.Context, q *queue.Queue, log zerolog.Logger, first time.Duration, do func(context.Context) error) error {
	for wait := first; ; wait = round {
		if err := queue.Pause(ctx, wait); err != nil {
			return err
		}
		err := do(ctx)
		switch _, stalled := errors.AsType[stallError](err); {
		case stalled || queue.Permanent(err):
			return err
		case q.Err() != nil:
			return q.Err()
		case err != nil:
			log.Debug().Err(err).Msg("could not check on the batch")
		}
	}
}

// cleanUp removes what a batch that was never stored has left on the server.
func (r *run) cleanUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	err := r.queue.Withdraw(ctx, r.template.Batch)
	if err == nil && r.announced.Load() {
		err = r.queue.Forget(ctx, r.template.Batch)
	}
	if err != nil {
		r.config.Log.Debug().Err(err).Str("batch", r.template.Batch).Msg("left the batch to expire")
	}
}
