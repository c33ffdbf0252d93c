package producer

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// A worker stores its reply before its job leaves the queue. So a page with
// missing rows and no job has a reply on its way, or has lost something: in
// one round that is a race, in two the reply is read again, and in three the
// rows are sent again. A search of any length keeps its job, and runs once.
const (
	roundsToReread = 2
	roundsToResend = 3
)

// mostFutile is how many times in a row a page may be sent again and get only
// faulty replies. Then its missing rows fail, unless a worker is there that has
// sent no such reply. That one may be busy, while a faulty one is always free.
const mostFutile = 15

// A resender finds what the server has lost, whatever the cause: a restart, a
// deleted stream, a dropped link or a stale acknowledgement. A row whose result
// was refused is missing in the same way.
type resender struct {
	*run
	watched map[int64]watchedPage // the pages that wait for replies, by their first index
}

// A watchedPage is what a resender remembers of a page.
type watchedPage struct {
	jobless int // rounds in a row in which it has had no job
	// When it was last sent again, it lacked this many rows and the batch had had this many faulty replies.
	missing, faults int
	futile          int // times in a row that sending it again has brought only faults
}

func (r *resender) watch(ctx context.Context) error {
	// Sending waits for the server, and the resender must go on watching it.
	var sending sync.WaitGroup
	defer sending.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return r.everyRound(ctx, round, func(ctx context.Context) error {
		lost, err := r.findLost(ctx)
		var jobs []pageJob
		for _, first := range lost {
			jobs = append(jobs, r.window.repack(first, r.template(), r.sizer.known())...)
		}
		sending.Go(func() { _ = r.post(ctx, jobs) }) // fails only once ctx has ended
		return err
	})
}

// findLost makes one round, and returns the first index of each page to send again.
func (r *resender) findLost(ctx context.Context) (lost []int64, err error) {
	waiting := r.window.waiting()
	if len(waiting) == 0 {
		r.watched = nil
		return nil, nil
	}
	var tags []string
	for _, pg := range waiting {
		tags = append(tags, queue.PageTag(pg.first))
	}
	queued, err := r.queue.QueuedTags(ctx, r.batch, tags...)
	if err != nil || !r.listener.caughtUp.Load() {
		return nil, err
	}
	faults, lastFault := r.window.faults.latest()
	hopeless := sync.OnceValue(func() bool { return r.onlyFaultyWorkers(ctx) })
	before, reread, warned := r.watched, false, false
	r.watched = map[int64]watchedPage{}
	for _, pg := range waiting {
		w := before[pg.first]
		w.jobless++
		switch {
		case queued[queue.PageTag(pg.first)]:
			w.jobless = 0
		case faults > w.faults && w.missing == pg.missing && w.futile >= mostFutile && hopeless():
			if errors.Is(lastFault, ErrRefused) { // that is no fault of these rows, and all others would meet it too
				return nil, lastFault
			}
			r.window.fail(pg.first, lastFault.Error())
		case faults > w.faults: // no reply is on its way: it has come, and was refused
			if w.missing != pg.missing {
				w.futile = 0
			}
			w, lost = watchedPage{missing: pg.missing, faults: faults, futile: w.futile + 1}, append(lost, pg.first)
		case w.jobless >= roundsToResend:
			if !warned {
				r.log.Warn().Int64("index", pg.first).Msg("the server lost work; sending it again")
			}
			w.jobless, lost, warned = 0, append(lost, pg.first), true
		case w.jobless == roundsToReread:
			reread = true
		}
		r.watched[pg.first] = w
	}
	if reread {
		r.listener.restart()
	}
	return lost, nil
}

// onlyFaultyWorkers reports whether, for some game with rows missing, every worker has sent a faulty reply.
func (r *resender) onlyFaultyWorkers(ctx context.Context) bool {
	workers, err := r.queue.RollCall(ctx)
	sound := slices.DeleteFunc(workers, func(w queue.Presence) bool { return r.window.faults.hasNamed(w.Name) })
	return err == nil && slices.ContainsFunc(r.window.missingKinds(), func(kind solver.Kind) bool {
		return !slices.ContainsFunc(sound, func(w queue.Presence) bool { return w.Serves(kind) })
	})
}
