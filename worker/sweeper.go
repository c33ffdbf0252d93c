package worker

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

// A sweeper does the chores of a whole fleet. Above all it stops and removes the work of batches
// that nobody waits for: those whose producer is gone, and those that were cancelled while a
// worker was away. The workers take turns, so a fleet of any size sweeps once a period.
type sweeper struct {
	*runner
	// rescue has the worker ask for the jobs on these routes whose leases have ended.
	rescue func([]queue.Route)

	// stored remembers the batches that need no producer, so that they are read once.
	stored        map[string]bool
	interruptions uint64
	expired       time.Time // when it last removed the expired batches
}

func (s *sweeper) run(ctx context.Context) {
	for queue.Pause(ctx, queue.SweepEvery+rand.N(queue.SweepEvery)) == nil {
		err := s.catchUp(ctx)
		if err == nil && s.queue.ClaimSweep(ctx) {
			err = errors.Join(s.findOrphans(ctx), s.sweep(ctx), s.expire(ctx), s.queue.AddReplicas(ctx))
		}
		if err != nil {
			s.config.Log.Debug().Err(err).Msg("could not sweep the batches") // the next sweep makes up for it
		}
	}
}

// findOrphans looks for the jobs of dead workers. The server delivers those again only
// to a worker that pulls from their lane. One that leads a long search does not pull
// while the jobs that wait there are of later rows, which may be for ever.
func (s *sweeper) findOrphans(ctx context.Context) error {
	if len(s.searches.describe()) == 0 {
		return nil
	}
	flows, err := s.queue.Flows(ctx)
	if err != nil {
		return err
	}
	orphans, held := int64(0), map[queue.Route]bool{}
	for flow := range flows {
		if classOf(flow.Lane) != cheap && !held[flow.Route] {
			// A route without a consumer has no job that is held.
			if at, _ := s.queue.Position(ctx, flow.Route); at.Held > 0 {
				orphans, held[flow.Route] = orphans+int64(at.Held), true
			}
		}
	}
	workers, err := s.queue.RollCall(ctx)
	for _, w := range workers {
		orphans -= w.Held
	}
	if err == nil && orphans > 0 {
		s.rescue(slices.Collect(maps.Keys(held)))
	}
	return err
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
	interruptions := s.queue.Interruptions()
	if interruptions == s.interruptions {
		return nil
	}
	for batch := range s.active.threads() {
		queued, err := s.queue.HasJobs(ctx, batch)
		if err != nil {
			return err
		}
		if !queued {
			s.active.stop(batch)
		}
	}
	s.interruptions = interruptions
	return nil
}

func (s *sweeper) sweep(ctx context.Context) error {
	interruptions := s.queue.Interruptions()
	batches, err := s.queue.BatchesInUse(ctx)
	if err != nil {
		return err
	}
	maps.DeleteFunc(s.stored, func(batch string, _ bool) bool { return !batches[batch] })
	maps.DeleteFunc(batches, func(batch string, _ bool) bool { return s.stored[batch] })
	if err := s.narrowToAbandoned(ctx, batches); err != nil || len(batches) == 0 {
		return err
	}
	// After an outage every manifest is old, and its producer is about to come back.
	if err := queue.Pause(ctx, queue.SweepEvery); err != nil {
		return err
	}
	if err := s.narrowToAbandoned(ctx, batches); err != nil || s.queue.Interruptions() != interruptions {
		return err
	}
	for batch := range batches {
		if err := s.queue.Abandon(ctx, batch); err != nil {
			return err
		}
		s.config.Log.Info().Str("batch", batch).Msg("dropped a batch whose producer is gone")
	}
	return nil
}

// narrowToAbandoned deletes all other batches from the set.
func (s *sweeper) narrowToAbandoned(ctx context.Context, batches map[string]bool) error {
	for batch := range batches {
		m, err := s.queue.Manifest(ctx, batch)
		if err != nil && (!queue.Permanent(err) || errors.Is(err, queue.ErrDenied)) {
			return err
		}
		if m.Stored {
			s.stored[batch] = true
		}
		if !m.Abandoned {
			delete(batches, batch)
		}
	}
	return nil
}
