package producer

import (
	"context"
	"sync"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
)

// A worker stores its reply before its job leaves the queue. So a page with
// missing rows and no job has a reply on its way, or has lost something: in
// one round that is a race, in two the reply is read again, and in three the
// rows are sent again. A search of any length keeps its job, and runs once.
const (
	roundsToReread = 2
	roundsToResend = 3
)

// A resender finds what the server has lost, whatever the cause: a restart, a
// deleted stream, a dropped link or a stale acknowledgement.
type resender struct {
	queue    *queue.Queue
	batch    string
	window   *window
	listener *listener
	resend   func(ctx context.Context, first int64) error
	log      zerolog.Logger

	orphaned map[int64]int // rounds for which each page has had no job
}

func (r *resender) run(ctx context.Context) error {
	// Sending waits for the server, and the resender must go on watching it.
	var sending sync.WaitGroup
	defer sending.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return everyRound(ctx, r.queue, r.log, round, func(ctx context.Context) error {
		lost, err := r.findLost(ctx)
		if len(lost) > 0 {
			r.log.Warn().Int64("index", lost[0]).Msg("the server lost work; sending it again")
		}
		for _, first := range lost {
			sending.Go(func() { _ = r.resend(ctx, first) }) // fails only once ctx has ended
		}
		return err
	})
}

// findLost makes one round, and returns the first index of each page to send again.
func (r *resender) findLost(ctx context.Context) (lost []int64, err error) {
	waiting := r.window.waiting()
	if len(waiting) == 0 {
		r.orphaned = nil
		return nil, nil
	}
	queued, err := r.queue.QueuedTags(ctx, r.batch)
	if err != nil || !r.listener.caughtUp.Load() {
		return nil, err
	}
	before, reread := r.orphaned, false
	r.orphaned = map[int64]int{}
	for _, first := range waiting {
		switch rounds := before[first] + 1; {
		case queued[queue.PageTag(first)]:
		case rounds >= roundsToResend:
			lost = append(lost, first)
		default:
			r.orphaned[first], reread = rounds, reread || rounds == roundsToReread
		}
	}
	if reread {
		r.listener.restart()
	}
	return lost, nil
}
