package worker

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

// timeToClear is the search time that clears a suspect. A search of hours may
// outlive any number of workers, and must not fail for that.
const timeToClear = 2 * time.Second

// A leader sees a chunk's long search through. It holds the job but no thread:
// the dispatchers of this and other workers lend those, a part at a time.
type leader struct {
	*chunk
	checkpointer *checkpointer
	// stopParts stops answering requests for parts. It is nil while no thread may join the search.
	stopParts func()
	logged    int // the last bound that was logged
}

// lead returns nil once the search is answered, handed back or no longer wanted.
func (c *chunk) lead(running, ctx context.Context) error {
	l := &leader{chunk: c, checkpointer: newCheckpointer(&c.checkpoints, c.delivery, c.long, c.config.Log)}
	release := c.thread.release
	c.thread = new(thread) // for its reply
	err := errors.Join(l.follow(ctx, release), l.admitThreads(false))
	if c.long.hasEnded() {
		return l.finish(running, ctx)
	}
	l.checkpointer.leave(running)
	switch {
	case errors.Is(err, errJobGone) || ctx.Err() != nil && running.Err() == nil: // nobody wants the row
		return nil
	case err != nil:
		return err
	case ctx.Err() == nil: // it is a suspect no more
		c.job.Lane = queue.Returned
	}
	return c.handBackRest(running)
}

// follow returns nil when the search or ctx has ended, or a suspect is cleared.
// It releases the job's thread as soon as the search can use it again.
func (l *leader) follow(ctx context.Context, release func()) error {
	tick := time.NewTicker(callEvery)
	defer tick.Stop()
	for {
		err := l.checkpointer.syncIfDue(ctx)
		if err == nil {
			err = l.admitThreads(!l.checkpointer.waiting)
		}
		release()
		if err != nil || l.job.Lane == queue.Suspect && l.checkpointer.saved-l.checkpointer.inherited >= timeToClear {
			return err
		}
		l.announce()
		select {
		case <-tick.C:
			l.callForThreads(callEvery/2 + rand.N(callEvery/2))
		case <-l.long.proved:
		case <-l.long.ended:
			return nil
		case <-ctx.Done():
			return nil
		}
	}
}

// admitThreads lets the threads of this and other workers join the search, or stops that.
func (l *leader) admitThreads(admit bool) error {
	switch {
	case admit && l.stopParts == nil:
		template := queue.Assignment{Task: l.long.task, Options: l.long.instance.Options()}
		stop, err := l.queue.ServeParts(l.job.Batch, template, l.long.deal, l.hear)
		if l.stopParts = stop; err != nil {
			return err
		}
		l.searches.add(l.long)
		l.callForThreads(callEvery / 5) // others may have given up on the batch's last call a moment ago
	case !admit && l.stopParts != nil:
		l.searches.remove(l.long)
		l.stopParts()
		l.stopParts = nil
	}
	return nil
}

// finish stores the result of a search that has ended, and disposes of its checkpoint.
func (l *leader) finish(running, ctx context.Context) error {
	key := l.checkpointer.key
	drop := l.checkpointer.owns() && !l.checkpoints.keepUntilWritten(ctx, l.job.Batch, key)
	l.answer(l.long.index, l.long.id, l.job.Kind, &l.long.result)
	l.long = nil
	err := l.storeReply(ctx)
	if err == nil && running.Err() != nil {
		err = l.handBackRest(running)
	}
	if err == nil && drop {
		l.checkpoints.drop(ctx, key)
	}
	return err
}

// callForThreads stays silent if any leader of the batch has called lately, or
// a fleet with a long search on every worker would do little but call.
func (l *leader) callForThreads(lately time.Duration) {
	if l.stopParts != nil && l.searches.sinceCall(l.job.Batch) > lately {
		_ = l.queue.Notify(queue.Wanted, l.job.Batch, l.job.Priority.String()) // the next makes up for it
	}
}

// announce tells the producer how the search stands, and logs each new bound.
func (l *leader) announce() {
	now := l.long.describe()
	_ = l.queue.Announce(now) // the next makes up for it
	if now.LowerBound == l.logged {
		return
	}
	l.logged = now.LowerBound
	l.lease.mayBlock(func() { now.Log(&l.config.Log) })
}

func (l *leader) hear(report queue.Report, err error) {
	if err == nil {
		err = l.long.record(report)
	}
	if err != nil {
		l.config.Log.Warn().Str("batch", l.job.Batch).Int64("index", l.long.index).
			Msgf("a part came back undone from worker %.64q, and is dealt again: %.300s", report.Worker, err)
	}
}
