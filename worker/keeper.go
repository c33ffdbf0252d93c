package worker

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// A checkpoint is stored after a twentieth of the time that its leader has led, within these limits.
const (
	soonestCheckpoint = 400 * time.Millisecond
	latestCheckpoint  = 2 * time.Second
)

var (
	// errSuperseded means that the row is another job's concern, or nobody's.
	errSuperseded = errors.New("the search has been superseded")
	// errTakenOver means that the job itself has gone to another worker, so that it is not this one's to acknowledge.
	errTakenOver = errors.New("another worker has taken over the search")
)

// A keeper keeps a search's checkpoint on the server.
//
// The checkpoint also settles who leads, if an outage has given a row two
// leaders: the newcomer goes on from it, and the other stops on finding it replaced.
type keeper struct {
	queue  *queue.Queue
	job    *queue.Delivery
	search *search
	log    zerolog.Logger
	name   string

	began, due time.Time
	// tried is set before the first checkpoint is sent, and stored once one is confirmed.
	tried, stored bool
	// inherited is the search time of earlier leaders, and gained what has been stored since.
	inherited, gained time.Duration
}

func newKeeper(q *queue.Queue, job *queue.Delivery, s *search, log zerolog.Logger) keeper {
	k := keeper{queue: q, job: job, search: s, name: rand.Text(), began: time.Now()}
	k.log = log.With().Str("batch", s.batch).Int64("index", s.index).Logger()
	if job.Lane == queue.Slow && job.Losses == 0 { // so there is none to go on from
		k.due = k.began.Add(soonestCheckpoint)
	}
	return k
}

// storeIfDue fails only if this leader must
// stop. The connection reports an outage, and the queue a refusal.
func (k *keeper) storeIfDue(ctx context.Context) error {
	if time.Now().Before(k.due) {
		return nil
	}
	err := k.store(ctx)
	k.due = time.Now().Add(min(max(time.Since(k.began)/20, soonestCheckpoint), latestCheckpoint))
	if errors.Is(err, errSuperseded) || errors.Is(err, errTakenOver) {
		return err
	}
	if err != nil {
		k.log.Debug().Err(err).Msg("could not store a checkpoint")
	}
	return k.queue.Err()
}

func (k *keeper) store(ctx context.Context) error {
	found, err := k.queue.Checkpoint(ctx, k.search.batch, k.search.index)
	if err == nil {
		err = k.claim(ctx, found)
	}
	if err != nil || k.search.hasEnded() {
		return err
	}
	spent := k.spent()
	proof, err := k.search.checkpoint()
	if err != nil {
		return err
	}
	k.tried = true
	err = k.queue.PutCheckpoint(ctx, k.search.batch, k.search.index, queue.Checkpoint{
		Leader: k.name, Job: k.job.Sequence, Proof: proof, Sequence: found.Sequence,
	})
	if err == nil {
		k.stored, k.gained = true, spent-k.inherited
	}
	return err
}

func (k *keeper) spent() time.Duration {
	return k.search.progress().Spent
}

// claim returns nil if the checkpoint is this leader's to replace.
func (k *keeper) claim(ctx context.Context, found queue.Checkpoint) error {
	switch missing := found.Sequence == 0; {
	case missing && k.stored: // either the server has lost it, or the row is done with
		held, err := k.queue.Holds(ctx, k.job)
		if err == nil && !held {
			return errSuperseded
		}
		return err
	case missing || found.Leader == k.name:
		return nil
	case k.stored && found.Job == k.job.Sequence:
		return errTakenOver
	case k.stored:
		return errSuperseded
	}
	k.tried = true // there is one to drop
	if err := k.search.change(func(p *solver.Proof) error { return p.Restore(found.Proof) }); err != nil {
		k.log.Warn().Err(err).Msg("could not go on from a checkpoint")
	} else {
		k.inherited = k.spent()
		k.log.Info().Stringer("search_time", k.inherited.Round(time.Millisecond)).Msg("going on from a checkpoint")
	}
	return nil
}

// leave stores a last checkpoint for the next leader. It works after ctx has ended.
func (k *keeper) leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handBackTimeout)
	defer cancel()
	if err := k.store(ctx); err != nil {
		k.log.Debug().Err(err).Msg("could not store a last checkpoint")
	}
}

// drop removes the checkpoint. It works after ctx has ended.
func (k *keeper) drop(ctx context.Context) {
	if !k.tried {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handBackTimeout)
	defer cancel()
	if err := k.queue.DropCheckpoint(ctx, k.search.batch, k.search.index); err != nil {
		k.log.Debug().Err(err).Msg("left a checkpoint to go with its batch")
	}
}
