package producer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

const (
	// The auditor counts in rounds of this length.
	auditEvery = time.Second
	// announceAfter is sooner, so that workers can tell even a run that is
	// killed early to be abandoned.
	announceAfter = 100 * time.Millisecond
)

const (
	// A worker stores its reply before its job leaves the queue. So a page with
	// missing rows and no job has a reply on its way, or has lost something: in
	// one round that is a race, in two the reply is read again, and in three the
	// rows are sent again. A search of any length keeps its job, and runs once.
	roundsToReread = 2
	roundsToResend = 3
	// roundsToFail is how long a server that answers may refuse to store anything.
	roundsToFail = 10
)

// errStore means that the server takes requests but stores nothing.
var errStore = errors.New("the server cannot store more: is its disk or its stream full?")

// An auditor finds what the server has lost, whatever the cause: a restart, a
// deleted stream, a dropped link or a stale acknowledgement.
type auditor struct {
	*run
	orphaned  map[int64]int // rounds for which each page has had no job
	heard     int64         // replies at the last round
	stuck     int           // rounds in which nothing could be stored
	unserved  map[solver.Kind]bool
	resending sync.WaitGroup
}

func (r *run) audit(ctx context.Context) error {
	a := &auditor{run: r, unserved: map[solver.Kind]bool{}}
	defer a.resending.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	select {
	case <-time.After(announceAfter):
		a.announce(ctx, a.window.survey())
	case <-ctx.Done():
	}
	for {
		select {
		case <-time.After(auditEvery):
		case <-ctx.Done():
			return ctx.Err()
		}
		switch err := a.round(ctx); {
		case errors.Is(err, errStore) || queue.Permanent(err):
			return err
		case r.queue.Err() != nil:
			return r.queue.Err()
		case err != nil: // an outage, which the connection reports
			a.stuck = 0
			r.config.Log.Debug().Err(err).Msg("could not audit the batch")
		}
	}
}

func (a *auditor) round(ctx context.Context) error {
	if err := a.queue.CheckCancelled(ctx, a.template.Batch); err != nil {
		return err
	}
	state := a.window.survey()
	a.announce(ctx, state)
	queued, err := a.queue.QueuedTags(ctx, a.template.Batch)
	if err != nil {
		return err
	}
	a.mend(ctx, state, queued)
	before := a.heard
	if a.heard = a.listener.replies.Load(); a.heard != before || len(state.kinds) == 0 {
		a.stuck = 0
		return nil
	}
	return a.explainSilence(ctx, state, len(queued) > 0)
}

// announce lets Status show a batch whose rows only this producer has.
func (a *auditor) announce(ctx context.Context, state survey) {
	if a.manifest.Stored {
		return
	}
	progress := a.manifest
	progress.Rows, progress.Settled, progress.Whole = state.end, state.written, state.closed
	a.announced = true
	_ = a.queue.PutManifest(ctx, a.template.Batch, progress) // the next round tries again
}

func (a *auditor) mend(ctx context.Context, state survey, queued map[string]bool) {
	if !a.listener.caughtUp.Load() {
		return
	}
	before, reread := a.orphaned, false
	a.orphaned = map[int64]int{}
	var lost []int64
	for _, first := range state.waiting {
		switch rounds := before[first] + 1; {
		case queued[queue.PageTag(first)]:
		case rounds >= roundsToResend:
			lost = append(lost, first)
		default:
			a.orphaned[first], reread = rounds, reread || rounds == roundsToReread
		}
	}
	if reread {
		a.listener.restart()
	}
	if len(lost) > 0 {
		a.config.Log.Warn().Str("batch", a.template.Batch).Int64("index", lost[0]).
			Msg("the server lost work; sending it again")
	}
	for _, first := range lost {
		pg, jobs := a.window.repack(first, a.template, a.queue.MaxBody())
		// Posting waits for the server, and the auditor must go on watching it.
		a.resending.Go(func() { _ = a.post(ctx, pg, jobs) })
	}
}

// explainSilence says why no reply has come, and fails if none ever can.
func (a *auditor) explainSilence(ctx context.Context, state survey, hasJobs bool) error {
	workers, err := a.queue.RollCall(ctx)
	if err != nil {
		return err
	}
	for kind := range state.kinds {
		served := slices.ContainsFunc(workers, func(w queue.Presence) bool { return slices.Contains(w.Kinds, kind.String()) })
		if !served && !a.unserved[kind] {
			a.config.Log.Warn().Stringer("kind", kind).Msgf("no worker serves %s boards; waiting for one", kind)
		}
		a.unserved[kind] = !served
	}

	// A store that is full of jobs drains as they are solved. One that cannot
	// write does not answer at all, and stays so.
	cause := a.sendErr()
	if hasJobs && !errors.Is(cause, context.DeadlineExceeded) {
		cause = nil
	}
	for _, w := range workers {
		if w.Trouble != "" && w.Busy > 0 {
			cause = fmt.Errorf("worker %s: %s", w.Name, w.Trouble)
		}
	}
	if a.stuck++; cause == nil {
		a.stuck = 0
	} else if a.stuck >= roundsToFail {
		return fmt.Errorf("%w (%w)", errStore, cause)
	}
	return nil
}
