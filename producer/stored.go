package producer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/fewest/fewest/internal/queue"
)

// submitPatience is how long Submit retries one message. Nothing drains a
// store that stored batches have filled, so it cannot wait for ever.
const submitPatience = 15 * time.Second

// submittedQuickRows is how much of a submitted batch may use the quick lane.
// No window holds the rest back, and other batches would wait behind all of it.
const submittedQuickRows = 1 << 16

// Submit leaves every row of source on the server, where workers solve it
// with no producer present, and returns the batch's id. Labels are kept for
// Status to return. If Submit fails, it leaves no batch.
func (p *Producer) Submit(ctx context.Context, source Source, labels map[string]string) (string, error) {
	r := p.newRun(queue.NewBatchID(), p.config.Timeout, p.config.LengthOnly, 0)
	r.manifest.Stored, r.manifest.Labels, r.announced = true, labels, true
	err := r.putManifest(ctx)
	if err == nil {
		err = paginate(ctx, source, 0, func(pg *page) error { return r.deposit(ctx, pg) })
	}
	if r.manifest.Whole = true; err == nil {
		err = r.putManifest(ctx)
	}
	if err != nil {
		r.cleanUp(ctx)
		return "", err
	}
	return r.template.Batch, nil
}

func (r *run) persist(ctx context.Context, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, submitPatience, errors.New("the server did not store the batch"))
	defer cancel()
	return r.queue.Retry(ctx, func() error { return try(ctx) })
}

func (r *run) putManifest(ctx context.Context) error {
	return r.persist(ctx, func(ctx context.Context) error { return r.queue.PutManifest(ctx, r.template.Batch, r.manifest) })
}

// deposit stores a page's rows and queues its jobs.
func (r *run) deposit(ctx context.Context, pg *page) error {
	r.manifest.Rows = pg.end()
	r.manifest.Settled += int64(len(pg.rows) - pg.missing)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(senders)
	group.Go(func() error {
		return r.persist(ctx, func(ctx context.Context) error { return r.queue.PutPage(ctx, r.template.Batch, pg.first, pg.data) })
	})
	for _, job := range pg.jobs(r.template, r.queue.MaxBody()) {
		if job.Lane == queue.Quick && pg.first >= submittedQuickRows {
			job.Lane = queue.Brief
		}
		group.Go(func() error {
			return r.persist(ctx, func(ctx context.Context) error { return r.queue.PublishJob(ctx, job) })
		})
	}
	return group.Wait()
}

// Results writes the answers of a submitted batch to sink, waiting for those
// still to come and sending again any work that the server lost. It can be
// called any number of times until the batch expires.
func (p *Producer) Results(ctx context.Context, batch string, sink Sink) error {
	manifest, err := p.manifest(ctx, batch)
	if err == nil {
		err = p.queue.CheckCancelled(ctx, batch)
	}
	switch {
	case err != nil:
	case !manifest.Stored:
		err = errors.New("it was not submitted: its results go to the producer that runs it")
	case !manifest.Whole:
		err = errors.New("it is still being submitted, or its submission was cut off")
	default:
		r := p.newRun(batch, time.Duration(manifest.TimeoutMs)*time.Millisecond, manifest.LengthOnly, 0)
		r.manifest = manifest
		err = r.run(ctx, sink, r.load)
	}
	return about(batch, err)
}

// load fills the window with the stored pages, whose jobs were sent by Submit.
func (r *run) load(ctx context.Context) error {
	for first, from := int64(0), uint64(0); first < r.manifest.Rows; {
		var pg *page
		err := r.queue.Retry(ctx, func() error {
			data, next, err := r.queue.Page(ctx, r.template.Batch, first, from)
			if err == nil {
				from = next
				pg, err = loadPage(first, data)
			}
			return err
		})
		if err == nil {
			err = r.window.reserve(ctx, pg)
		}
		if err != nil {
			return err
		}
		first = pg.end()
		if err := r.fetchEarly(ctx, pg); err != nil {
			return err
		}
	}
	return nil
}

// fetchEarly adds a page, and reads again the replies that came before it did.
func (r *run) fetchEarly(ctx context.Context, pg *page) error {
	pg.sending = 1 // so that the auditor does not take its rows for lost meanwhile
	defer r.window.confirm(pg)
	for _, early := range r.window.add(pg) {
		err := r.queue.Retry(ctx, func() error {
			reply, err := r.queue.NextReply(ctx, r.template.Batch, early.sequence)
			if err == nil {
				return r.window.fill(reply)
			}
			if errors.Is(err, jetstream.ErrMsgNotFound) {
				return nil // the auditor will have it solved again
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Cancel stops a batch, submitted or running, and drops its results.
func (p *Producer) Cancel(ctx context.Context, batch string) error {
	_, err := p.manifest(ctx, batch)
	if err == nil {
		err = p.queue.Cancel(ctx, batch)
	}
	return about(batch, err)
}

func (p *Producer) manifest(ctx context.Context, batch string) (queue.Manifest, error) {
	if err := queue.CheckBatch(batch); err != nil {
		return queue.Manifest{}, fmt.Errorf("%w: %w", ErrUnknownBatch, err)
	}
	return p.queue.Manifest(ctx, batch)
}

func about(batch string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("batch %.64q: %w", batch, err)
}
