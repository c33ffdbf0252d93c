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
	batch    string
	manifest queue.Manifest
	log      zerolog.Logger
	window   *window
	outbox   chan pageJob
	listener listener

	sendResult atomic.Pointer[error] // of storing the last job
	notified   sync.Once             // workers have been told of the batch
	announced  atomic.Bool           // it may have a manifest
}

func (p *Producer) newRun(batch string, m queue.Manifest, first int64) *run {
	r := &run{
		Producer: p, batch: batch, manifest: m, log: p.config.Log.With().Str("batch", batch).Logger(),
		outbox: make(chan pageJob), window: newWindow(p.config.Window, first, p.queue.Embedded()),
	}
	r.window.retried, r.window.faults.log = m.Retried, r.log
	return r
}

// template returns what all of the batch's jobs have in common.
func (r *run) template() queue.Job {
	return queue.Job{Batch: r.batch, Timeout: time.Duration(r.manifest.TimeoutMs) * time.Millisecond, Priority: r.manifest.Priority}
}

// run writes every page that supply adds to the window. The duties beside it
// end when the writer does, and any of them can fail the whole.
func (r *run) run(ctx context.Context, sink Sink, supply func(context.Context) error) error {
	if r.config.OnSearch != nil {
		stop, err := r.queue.OnSearch(r.batch, r.config.OnSearch)
		defer stop()
		if err != nil {
			return err
		}
	}
	group, failing := errgroup.WithContext(ctx)
	duties, finish := context.WithCancel(failing)
	defer finish()
	var supplyErr error
	for _, duty := range []func(context.Context) error{
		r.listen, r.heartbeat, (&resender{run: r}).watch, (&stallDetector{run: r}).watch,
		func(ctx context.Context) error { return r.send(ctx, r.outbox, r.queue.Retry) },
		func(ctx context.Context) error {
			defer r.window.close()
			supplyErr = supply(ctx) // the rows before a source's fault are still written
			return nil
		},
	} {
		group.Go(func() error {
			if err := duty(duties); duties.Err() == nil { // else it was only told to stop
				return err
			}
			return nil
		})
	}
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
	jobs := pg.jobs(r.template(), r.sizer.size(ctx, pg, pg.first == r.config.FirstIndex), nil)
	pg.sending = len(jobs)
	r.window.add(pg)
	if slices.ContainsFunc(jobs, pageJob.mayLast) && !r.announced.Load() {
		r.announced.Store(true)
		// Without a manifest, nothing would stop their searches if this process were killed now.
		_ = r.queue.PutManifest(ctx, r.batch, r.manifest) // the heartbeat tries again
	}
	return r.post(ctx, jobs)
}

// write gives the sink each row as soon as it and all before it are answered.
func (r *run) write(ctx context.Context, sink Sink) error {
	answer := &Answer{Batch: r.batch}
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
func (r *run) everyRound(ctx context.Context, first time.Duration, do func(context.Context) error) error {
	for wait := first; ; wait = round {
		if err := queue.Pause(ctx, wait); err != nil {
			return err
		}
		err := do(ctx)
		switch _, stalled := errors.AsType[stallError](err); {
		case stalled || queue.Permanent(err):
			return err
		case r.queue.Err() != nil:
			return r.queue.Err()
		case err != nil:
			r.log.Debug().Err(err).Msg("could not check on the batch")
		}
	}
}

// cleanUp removes what a batch that was never stored has left on the server.
func (r *run) cleanUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	err := r.queue.Withdraw(ctx, r.batch)
	if err == nil && r.announced.Load() {
		err = r.queue.Forget(ctx, r.batch)
	}
	if err != nil {
		r.log.Debug().Err(err).Msg("left the batch to expire")
	}
}
