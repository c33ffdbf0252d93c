package worker

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

// patience is how long a chunk keeps its unstarted tasks and its finished
// results to itself. Producers aim for a small part of it, so a chunk that
// takes this long has met a hard board, and the rest is better off elsewhere.
const patience = 250 * time.Millisecond

// work solves a job. When it returns nil, every task is answered, handed back
// or withdrawn, and the delivery can be acknowledged.
func (w *Worker) work(running context.Context, t *thread, job queue.Job, d delivery) error {
	ctx, release := w.withdrawn.watch(running, job.Batch)
	defer release()
	if t.spare && job.Lane == queue.Brief {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	t.reply = t.reply[:0]
	s := &shift{Worker: w, thread: t, job: job, unstarted: queue.NewDecoder(job.Chunk)}
	defer s.keepLease(d)()

	var err error
	for s.unstarted.More() && err == nil && ctx.Err() == nil {
		s.attend(ctx)
		err = w.queue.Retry(ctx, func() error { return s.flush(ctx) })
	}
	switch {
	case running.Err() != nil || errors.Is(ctx.Err(), context.DeadlineExceeded):
		return s.leave(running)
	case ctx.Err() != nil:
		return nil
	case err == nil && s.unstarted.Err() != nil:
		return w.refuse(ctx, job, s.unstarted.Err())
	}
	return err
}

// keepLease renews a delivery until stop is called. Four renewals a lease
// allow for some being lost, since none is confirmed.
func (s *shift) keepLease(d delivery) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for tick := time.Tick(max(d.lease/4, time.Millisecond)); ; {
			select {
			case <-tick:
				// A shift that is stuck, as on a log that nobody reads, must lose its chunk.
				s.mu.Lock()
				_ = d.msg.InProgress()
				s.mu.Unlock()
			case <-ctx.Done():
				return
			}
		}
	}()
	return cancel
}

// attend runs solveSome, and shares the chunk out while that is slow.
func (s *shift) attend(ctx context.Context) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.solveSome(ctx, s.queue.MaxBody())
	}()
	for tick := time.Tick(patience); ; {
		select {
		case <-done:
			return
		case <-tick:
			s.mu.Lock()
			if ctx.Err() == nil && s.flush(ctx) == nil {
				s.shed(ctx)
			}
			s.mu.Unlock()
		}
	}
}

// flush stores the results so far.
func (s *shift) flush(ctx context.Context) error {
	if len(s.thread.reply) == 0 {
		return nil
	}
	// They are counted first: a batch can end on this reply before the server confirms it.
	for status, count := range s.counts {
		s.counters.results[status].Add(count)
	}
	clear(s.counts[:])
	if err := s.queue.PublishReply(ctx, s.job.Batch, s.config.Name, s.thread.reply); err != nil {
		if ctx.Err() == nil && s.queue.Err() == nil && s.trouble.Swap(err.Error()) != err.Error() {
			s.config.Log.Warn().Err(err).Str("batch", s.job.Batch).Msg("cannot store a reply; retrying")
		}
		return err
	}
	s.trouble.Store("")
	s.thread.reply = s.thread.reply[:0]
	return nil
}

// shed hands the unstarted tasks back in several chunks, in case more of them
// are hard. What the server will not take stays here.
func (s *shift) shed(ctx context.Context) {
	const pieces = 8
	tasks, err := queue.Split(s.unstarted.Rest())
	if err != nil || len(tasks) == 0 {
		return
	}
	for piece := range slices.Chunk(tasks, (len(tasks)+pieces-1)/pieces) {
		chunk := bytes.Join(piece, nil)
		if s.handBack(ctx, s.job, chunk) != nil {
			return
		}
		s.unstarted = queue.NewDecoder(s.unstarted.Rest()[len(chunk):])
	}
}

// leave stores what is answered and hands back what is not.
func (s *shift) leave(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
	defer cancel()
	err := errors.Join(s.flush(ctx), s.unstarted.Err())
	if rest := slices.Concat(s.current, s.unstarted.Rest()); err == nil && len(rest) > 0 {
		return s.handBack(ctx, s.job, rest)
	}
	return err
}
