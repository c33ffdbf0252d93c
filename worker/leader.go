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
	keeper keeper
	logged int // the last bound that was logged
}

// lead returns nil once the search is answered, handed back or no longer wanted.
func (c *chunk) lead(running, ctx context.Context) error {
	l := &leader{chunk: c, keeper: newKeeper(c.queue, c.delivery, c.long, c.config.Log)}
	template := queue.Assignment{Task: c.long.task, Options: c.long.instance.Options()}
	stop, err := c.queue.ServeParts(c.job.Batch, template, c.long.deal, l.hear)
	if err != nil {
		return err
	}
	remove := c.searches.add(c.long)
	c.thread.release()
	c.thread = new(thread) // for its reply
	err = l.follow(ctx)
	remove()
	stop()

	switch {
	case errors.Is(err, errSuperseded):
		return nil
	case c.long.hasEnded():
		c.answer(c.long.index, c.long.id, c.job.Kind, &c.long.result)
		c.long = nil
		err = c.storeReply(ctx)
		if err == nil && running.Err() != nil {
			err = c.giveWay(running)
		}
		if err == nil {
			l.keeper.drop(ctx)
		}
		return err
	case err != nil:
		return err
	case ctx.Err() != nil && running.Err() == nil: // nobody wants the batch
		l.keeper.drop(ctx)
		return nil
	case ctx.Err() == nil: // it is a suspect no more
		c.job.Lane = queue.Returned
	}
	l.keeper.leave(running)
	return c.giveWay(running)
}

// follow returns nil when the search or ctx has ended, or a suspect is cleared.
func (l *leader) follow(ctx context.Context) error {
	tick := time.NewTicker(callEvery)
	defer tick.Stop()
	// Others may have given up on the batch's last call a moment ago.
	l.callForThreads(callEvery / 5)
	for {
		if err := l.keeper.storeIfDue(ctx); err != nil {
			return err
		}
		if l.job.Lane == queue.Suspect && l.keeper.gained >= timeToClear {
			return nil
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

// callForThreads stays silent if any leader of the batch has called lately, or
// a fleet with a long search on every worker would do little but call.
func (l *leader) callForThreads(lately time.Duration) {
	if l.searches.sinceCall(l.job.Batch) > lately {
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
