package worker

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
)

// A sweeper stops and removes the work of batches that nobody waits for: those
// whose producer is gone, and those that were cancelled while a worker was away.
// The workers take turns, so a fleet of any size sweeps once a period.
type sweeper struct {
	queue *queue.Queue
	log   zerolog.Logger
	// grace is how long a batch is watched before it is dropped. After an outage
	// every manifest is old, and its producer is about to renew it.
	grace time.Duration
	// running returns this worker's threads by batch, and stop stops them.
	running func() map[string]int
	stop    func(batch string)

	// stored remembers the batches that need no producer, so that they are read once.
	stored     map[string]bool
	reconnects uint64
	expired    time.Time // when it last removed the expired batches
}

func (s *sweeper) run(ctx context.Context) {
	for queue.Pause(ctx, queue.SweepEvery+rand.N(queue.SweepEvery)) == nil {
		err := s.catchUp(ctx)
		if err == nil && s.queue.ClaimSweep(ctx) {
			err = errors.Join(s.sweep(ctx), s.expire(ctx))
		}
		if err != nil {
			s.log.Debug().Err(err).Msg("could not sweep the batches") // the next sweep makes up for it
		}
	}
}

// expire removes the expired batches. That only frees the store, so it need not be prompt.
func (s *sweeper) expire(ctx context.Context) error {
	const looksPerRetention = 100
	if time.Since(s.expired) < s.queue.Retention()/looksPerRetention || s.queue.Retention() <= 0 {
		return nil
	}
	s.expired = time.Now()
	return s.queue.Expire(ctx)
}

// catchUp stops the running jobs whose notice an outage may have swallowed.
func (s *sweeper) catchUp(ctx context.Context) error {
	reconnects := s.queue.Reconnects()
	if reconnects == s.reconnects {
		return nil
	}
	for batch := range s.running() {
		queued, err := s.queue.HasJobs(ctx, batch)
		if err != nil {
			return err
		}
		if !queued {
			s.stop(batch)
		}
	}
	s.reconnects = reconnects
	return nil
}

func (s *sweeper) sweep(ctx context.Context) error {
	reconnects := s.queue.Reconnects()
	batches, err := s.queue.BatchesInUse(ctx)
	if err != nil {
		return err
	}
	stored := map[string]bool{}
	for batch := range batches {
		if s.stored[batch] {
			stored[batch] = true
			delete(batches, batch)
		}
	}
	s.stored = stored
	if err := s.narrowToAbandoned(ctx, batches); err != nil || len(batches) == 0 {
		return err
	}
	alive, err := s.queue.HearProducers(ctx, s.grace)
	if err != nil {
		return err
	}
	maps.DeleteFunc(batches, func(batch string, _ bool) bool { return alive[batch] })
	if err := s.narrowToAbandoned(ctx, batches); err != nil || s.queue.Reconnects() != reconnects {
		return err
	}
	for batch := range batches {
		if err := s.queue.Abandon(ctx, batch); err != nil {
			return err
		}
		s.log.Info().Str("batch", batch).Msg("dropped a batch whose producer is gone")
	}
	return nil
}

// narrowToAbandoned deletes all other batches from the set.
func (s *sweeper) narrowToAbandoned(ctx context.Context, batches map[string]bool) error {
	for batch := range batches {
		now := s.queue.Now() // before the manifest is read, in case this process is then frozen
		m, err := s.queue.Manifest(ctx, batch)
		if err != nil && (!queue.Permanent(err) || errors.Is(err, queue.ErrDenied)) {
			return err
		}
		if m.Stored {
			s.stored[batch] = true
		}
		if err != nil || !m.AbandonedAt(now) {
			delete(batches, batch)
		}
	}
	return nil
}
