package producer

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// submittedQuickRows is how much of a submitted batch may use the quick lane.
// No window holds the rest back, and other batches would wait behind all of it.
const submittedQuickRows = 1 << 16

// Submit leaves every row of source on the server, where workers solve it
// with no producer present, and returns the batch's id. Labels are kept for
// Status to return. It outlasts the server's outages, even with the loss of its
// store, for which it keeps the rows in a temporary file. If Submit fails, it leaves no batch.
func (p *Producer) Submit(ctx context.Context, source Source, labels map[string]string) (string, error) {
	if err := p.queue.CheckStorage(); err != nil {
		return "", err
	}
	m := p.newManifest()
	m.Stored, m.Labels = true, labels
	s := &submission{run: p.newRun(p.queue.NewBatchID(), m, 0)}
	s.announced.Store(true)
	if err := s.submit(ctx, source); err != nil {
		s.cleanUp(ctx)
		return "", err
	}
	return s.batch, nil
}

// A submission is a batch on its way to being stored.
type submission struct {
	*run
	messages uint64 // messages of rows that the server has confirmed
}

// The ways in which a server can turn out not to hold what it has confirmed.
var (
	errStreamLost = errors.New("the server lost a stream while the batch was being submitted")
	errRowsLost   = fmt.Errorf("%w: its rows went from the server while it was being submitted; was it deleted?", ErrUnknownBatch)
)

func (s *submission) submit(ctx context.Context, source Source) error {
	// The copy is seldom needed, so a failure to keep it does not stop the submission.
	var spool spool
	var spooled []extent
	var spoolErr error
	defer spool.close()
	err := s.store(ctx, func(emit func(*page) error) error {
		return paginate(ctx, storable{source}, s.config.options(), 0, func(pg *page) error {
			var at extent
			if at, spoolErr = spool.add(pg.encode()); spoolErr == nil {
				spooled = append(spooled, at)
			}
			return emit(pg)
		})
	})
	for tries := 0; errors.Is(err, errStreamLost) || errors.Is(err, errRowsLost) && tries == 0; tries++ {
		if spoolErr != nil {
			return fmt.Errorf("%w, and there is no copy of its rows: %w", err, spoolErr)
		}
		s.log.Warn().Err(err).Msg("submitting it again")
		err = s.queue.RetryWrite(ctx, func() error {
			return errors.Join(s.queue.Abandon(ctx, s.batch), s.queue.Forget(ctx, s.batch))
		})
		if err == nil {
			err = s.store(ctx, func(emit func(*page) error) error { return eachSpooled(&spool, spooled, emit) })
		}
	}
	return err
}

func eachSpooled(spool *spool, pages []extent, emit func(*page) error) error {
	first := int64(0)
	for _, at := range pages {
		data, err := spool.read(at)
		if err != nil {
			return err
		}
		pg, err := decodePage(first, data)
		if err != nil {
			return err
		}
		first = pg.end
		if err := emit(pg); err != nil {
			return err
		}
	}
	return nil
}

// storable clears the fields of each row that a stored page has no room for.
type storable struct{ Source }

func (s storable) Read(row *Row) error {
	err := s.Source.Read(row)
	row.Value, row.Known, row.Earlier = nil, solver.Result{}, nil
	return err
}

// store stores the pages between two manifests, and checks that all are still there.
func (s *submission) store(ctx context.Context, pages func(emit func(*page) error) error) error {
	receipt := func() (queue.Receipt, error) { return s.queue.Receipt(ctx, s.batch) }
	putManifest := func() error { return s.queue.PutManifest(ctx, s.batch, s.manifest) }
	s.messages, s.manifest.Rows, s.manifest.Settled, s.manifest.Whole = 0, 0, 0, false
	before, err := ask(ctx, s.queue, receipt)
	if err != nil {
		return err
	}
	if err := s.queue.RetryWrite(ctx, putManifest); err != nil {
		return err
	}
	if err := pages(func(pg *page) error { return s.storePage(ctx, pg) }); err != nil {
		return err
	}
	s.manifest.Whole = true
	if err := s.queue.RetryWrite(ctx, putManifest); err != nil {
		return err
	}
	switch after, err := ask(ctx, s.queue, receipt); {
	case err != nil:
		return err
	case after.Streams != before.Streams:
		return errStreamLost
	case after.Messages < s.messages:
		return errRowsLost
	}
	return nil
}

// storePage stores a page's rows and queues its jobs.
func (s *submission) storePage(ctx context.Context, pg *page) error {
	pg.failOversized(s.queue.MaxTask())
	s.manifest.Rows = pg.end
	s.manifest.Settled += int64(len(pg.rows) - pg.missing)
	jobs := pg.jobs(s.template(), s.sizer.size(ctx, pg, pg.first == 0), nil)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		return s.queue.RetryWrite(ctx, func() error {
			messages, err := s.queue.PutPage(ctx, s.batch, pg.first, pg.encode())
			s.messages += uint64(messages)
			return err
		})
	})
	group.Go(func() error { return s.sendStored(ctx, jobs) })
	return group.Wait()
}

// sendStored queues the jobs of a stored page.
func (r *run) sendStored(ctx context.Context, jobs []pageJob) error {
	outbox := make(chan pageJob, len(jobs))
	for _, job := range jobs {
		if job.Lane == queue.Quick && job.page.first >= submittedQuickRows {
			job.Lane = queue.Brief
		}
		outbox <- job
	}
	close(outbox)
	return r.send(ctx, outbox, r.queue.RetryWrite)
}
