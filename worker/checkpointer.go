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

const (
	// checkpointEvery is a little under two of a leader's ticks, so that every second tick stores one.
	checkpointEvery = 2*callEvery - 100*time.Millisecond
	// leaderSilence is how long a checkpoint may stay the same before its leader counts as gone.
	leaderSilence = 3 * time.Second
)

// errJobGone means that the row is answered or no longer wanted.
var errJobGone = errors.New("the search's job has left the queue")

// A checkpointer restores and stores one search's checkpoint.
//
// The checkpoint also settles who searches when a search has several leaders, as
// it has after an outage, or when a run is resumed before its first batch is
// dropped. Whoever stored it last goes on. The others wait and copy its progress,
// and one of them takes over as soon as it stops changing.
type checkpointer struct {
	store  *checkpointStore
	job    *queue.Delivery
	search *search
	log    zerolog.Logger
	// name tells this leader from others, and key this search.
	name, key string

	// waiting says that another leader is searching.
	waiting bool
	// exists says that a checkpoint has been restored or sent.
	exists bool
	// synced is when the server's checkpoint was last read, and seen its sequence then.
	due, synced time.Time
	seen        uint64
	// These are search times: of earlier leaders, and of the last checkpoint that was stored or restored.
	inherited, saved time.Duration
}

func newCheckpointer(store *checkpointStore, job *queue.Delivery, s *search, log zerolog.Logger) *checkpointer {
	c := &checkpointer{store: store, job: job, search: s, name: rand.Text(), key: queue.SearchKey(&s.instance)}
	c.log, c.saved = log.With().Str("batch", s.batch).Int64("index", s.index).Logger(), c.spent()
	if sealed := store.load(c.key); sealed != nil {
		c.restore(unseal(c.key, sealed))
	}
	return c
}

func (c *checkpointer) spent() time.Duration { return c.search.progress().Spent }

// borrowed reports whether the checkpoint is of a search with a longer timeout.
// This one gives up at once with its bound, and leaves it as it is.
func (c *checkpointer) borrowed() bool { return c.job.Timeout > 0 && c.inherited >= c.job.Timeout }

// owns reports whether there may be a checkpoint that is this leader's to remove.
func (c *checkpointer) owns() bool { return c.exists && !c.borrowed() }

// syncIfDue fails only if this leader must stop. The connection reports an outage, and the queue a refusal.
func (c *checkpointer) syncIfDue(ctx context.Context) error {
	if time.Now().Before(c.due) {
		return nil
	}
	c.due = time.Now().Add(checkpointEvery)
	if err := c.sync(ctx, c.name); errors.Is(err, errJobGone) {
		return err
	}
	return c.store.queue.Err()
}

// leave stores a last checkpoint, which the next leader may take up at once. It works after ctx has ended.
func (c *checkpointer) leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handBackTimeout)
	defer cancel()
	if err := c.sync(ctx, ""); err != nil {
		c.log.Debug().Err(err).Msg("could not store a last checkpoint")
	}
}

// sync reads the server's checkpoint, and replaces it if this leader has made progress or is leaving.
func (c *checkpointer) sync(ctx context.Context, leader string) error {
	found, err := c.read(ctx)
	spent, leaving := c.spent(), leader == "" && found.Leader == c.name
	if c.waiting || c.borrowed() || spent == c.saved && !leaving {
		return err
	}
	proof, unfit := c.search.checkpoint()
	if unfit != nil {
		return errors.Join(err, unfit)
	}
	sealed := seal(c.key, proof)
	c.store.save(c.key, sealed)
	c.exists = true
	if err == nil {
		err = c.store.queue.PutCheckpoint(ctx, c.key, queue.Checkpoint{
			Leader: leader, Batch: c.job.Batch, Index: c.search.index, Job: c.job.Sequence, Spent: spent, Proof: sealed, Sequence: found.Sequence,
		})
	}
	if err == nil {
		c.saved = spent
	}
	return err
}

// read returns the server's checkpoint. It goes on from that if it is further on, and decides whether to wait.
func (c *checkpointer) read(ctx context.Context) (queue.Checkpoint, error) {
	q := c.store.queue
	found, err := q.Checkpoint(ctx, c.key)
	if err == nil && found.Sequence == 0 {
		err = c.explainMissing(ctx)
	}
	if err != nil {
		c.waiting = false
		return found, err
	}
	others, ahead := found.Sequence != 0 && found.Leader != c.name, found.Spent < c.spent()
	if others && found.Sequence != c.seen && (!ahead || c.synced.IsZero()) {
		c.restore(unseal(c.key, found.Proof))
	}
	// A leader that has searched on through an outage takes the search back from one that started behind it.
	takesBack := ahead && !c.synced.IsZero() && time.Since(c.synced) > leaderSilence
	c.waiting = others && found.Leader != "" && q.Now().Sub(found.Stored) < leaderSilence && !takesBack && !c.borrowed()
	c.synced, c.seen = time.Now(), found.Sequence
	return found, nil
}

// explainMissing is for a search that has no checkpoint on the server.
func (c *checkpointer) explainMissing(ctx context.Context) error {
	if c.synced.IsZero() {
		proof, err := c.store.queue.EarlierCheckpoint(ctx, c.job.Batch, c.search.index)
		if proof != nil {
			c.restore(proof, nil)
		}
		return err
	}
	if !c.exists {
		return nil
	}
	// Either the server has lost it, or another leader has finished.
	held, err := c.store.queue.Holds(ctx, c.job)
	if err == nil && !held {
		return errJobGone
	}
	return err
}

func (c *checkpointer) restore(proof []byte, err error) {
	if err == nil {
		err = c.search.change(func(p *solver.Proof) error { return p.Restore(proof) })
	}
	if err != nil {
		c.log.Warn().Err(err).Msg("could not go on from a checkpoint")
		return
	}
	if c.inherited == 0 {
		c.log.Info().Stringer("search_time", c.spent().Round(time.Millisecond)).Msg("going on from a checkpoint")
	}
	c.exists, c.inherited, c.saved = true, c.spent(), c.spent()
}
