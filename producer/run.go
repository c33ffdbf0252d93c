package producer

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fewest/fewest/internal/queue"
)

const (
	// senders is the number of jobs on their way to the server at a time.
	senders = 4
	// cleanUpTimeout bounds the wait for a server that may be gone. What is
	// left behind expires.
	cleanUpTimeout = 2 * time.Second
)

// A run is one batch on its way through the window.
type run struct {
	*Producer
	template queue.Job // the batch and the terms of its searches
	window   *window
	outbox   chan parcel
	// manifest is as stored by Submit, or as the auditor last published it.
	manifest queue.Manifest
	listener listener

	sendTrouble atomic.Pointer[error] // why the last job was not stored
	announced   bool                  // the auditor has published a manifest
}

// A parcel is a job and the page that it is from.
type parcel struct {
	job  queue.Job
	page *page
}

func (p *Producer) newRun(batch string, timeout time.Duration, lengthOnly bool, first int64) *run {
	return &run{
		Producer: p, template: queue.Job{Batch: batch, Timeout: timeout, LengthOnly: lengthOnly},
		window: newWindow(p.config.Window, first), outbox: make(chan parcel),
		manifest: queue.Manifest{Created: time.Now(), TimeoutMs: timeout.Milliseconds(), LengthOnly: lengthOnly},
	}
}

// run writes every page that supply adds to the window. The duties beside it
// end when the writer does, and any of them can fail the whole.
func (r *run) run(ctx context.Context, sink Sink, supply func(context.Context) error) error {
	group, failing := errgroup.WithContext(ctx)
	duties, finish := context.WithCancel(failing)
	defer finish()
	duty := func(do func(context.Context) error) {
		group.Go(func() error {
			if err := do(duties); duties.Err() == nil {
				return err
			}
			return nil
		})
	}
	var supplyErr error
	duty(func(ctx context.Context) error {
		defer r.window.close()
		supplyErr = supply(ctx)
		return nil
	})
	duty(r.listen)
	duty(r.audit)
	for range senders {
		duty(r.send)
	}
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
	if err := r.window.reserve(ctx, pg); err != nil {
		return err
	}
	jobs := pg.jobs(r.template, r.queue.MaxBody())
	pg.sending = len(jobs)
	r.window.add(pg)
	return r.post(ctx, pg, jobs)
}

func (r *run) post(ctx context.Context, pg *page, jobs []queue.Job) error {
	for _, job := range jobs {
		select {
		case r.outbox <- parcel{job, pg}:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// send publishes jobs. It retries for as long as the auditor lets the run go on.
func (r *run) send(ctx context.Context) error {
	for {
		select {
		case next := <-r.outbox:
			err := r.queue.Retry(ctx, func() error {
				err := r.queue.PublishJob(ctx, next.job)
				r.sendTrouble.Store(&err)
				return err
			})
			if err != nil {
				return err
			}
			r.window.confirm(next.page)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// write gives the sink each row as soon as it and all before it are answered.
func (r *run) write(ctx context.Context, sink Sink) error {
	answer := &Answer{Batch: r.template.Batch}
	for unflushed := false; ctx.Err() == nil; {
		pg, from, to, finished := r.window.ready()
		if from < to {
			if err := writeRows(sink, answer, pg, from, to); err != nil {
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
		if unflushed = false; finished {
			return nil
		}
		select {
		case <-r.window.changed:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func writeRows(sink Sink, answer *Answer, pg *page, from, to int) error {
	rows := queue.NewDecoder(pg.data[pg.rows[from].start:])
	for i := from; i < to; i++ {
		decodeRow(&rows, &answer.Row)
		answer.Row.Instance.LengthOnly = pg.rows[i].lengthOnly
		answer.Index = pg.first + int64(i)
		pg.answers[i].copyTo(answer)
		if err := sink.Write(answer); err != nil {
			return err
		}
	}
	return nil
}

// cleanUp removes what a batch that was never stored has left on the server.
func (r *run) cleanUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanUpTimeout)
	defer cancel()
	err := r.queue.Withdraw(ctx, r.template.Batch)
	if err == nil && r.announced {
		err = r.queue.Forget(ctx, r.template.Batch)
	}
	if err != nil {
		r.config.Log.Debug().Err(err).Str("batch", r.template.Batch).Msg("left the batch to expire")
	}
}
