package producer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

const (
	// roundsToFail is how long a refusal may keep a batch from all progress.
	roundsToFail = 10
	// roundsToMakeRoom is that for a full store. It outlasts the sweep of abandoned batches.
	roundsToMakeRoom = 20
	// mostNamed bounds the batches that a waiting one names.
	mostNamed = 3
)

// A stallError is why a batch cannot go on.
type stallError struct{ error }

func (e stallError) Unwrap() error { return e.error }

// A workerError is a refusal that a worker has reported.
type workerError struct{ worker, text string }

func (e workerError) Error() string { return "worker " + e.worker + ": " + e.text }

// Is goes by the text, which begins with the reason.
func (e workerError) Is(target error) bool {
	return (target == ErrDenied || target == ErrLimit || target == ErrStoreFull) && strings.HasPrefix(e.text, target.Error())
}

// A stallDetector says why no reply has come, and ends the run if none ever can.
type stallDetector struct {
	*run
	heard    int64 // replies at the last round
	stuck    int   // rounds in a row in which a refusal has held the batch up
	unserved []solver.Kind
	behind   []string // the batches that it last said it waits behind
}

func (s *stallDetector) watch(ctx context.Context) error { return s.everyRound(ctx, round, s.check) }

func (s *stallDetector) check(ctx context.Context) error {
	before, stuck := s.heard, s.stuck
	s.heard, s.stuck = s.listener.replies.Load(), 0
	if s.heard != before {
		return nil
	}
	kinds := s.window.missingKinds()
	if len(kinds) == 0 {
		return nil
	}
	queued, err := s.queue.HasJobs(ctx, s.batch)
	if err != nil {
		return err
	}
	workers, err := s.queue.RollCall(ctx)
	if err != nil {
		return err
	}
	workers = s.serving(workers, kinds)
	cause := obstacle(s.batch, workers, s.sendErr(), queued)
	if cause == nil {
		s.explainWait(ctx, workers)
		return nil
	}
	patience := roundsToFail
	if errors.Is(cause, ErrStoreFull) && !errors.Is(cause, queue.ErrCannotWrite) {
		patience = roundsToMakeRoom
	}
	s.stuck = stuck + 1
	if s.stuck >= patience {
		return stallError{cause}
	}
	return nil
}

// serving returns the workers that serve any of the games, and warns of a game that none serves.
func (s *stallDetector) serving(workers []queue.Presence, kinds []solver.Kind) []queue.Presence {
	where := ""
	if namespace := s.queue.Namespace(); namespace != "" {
		where = " in namespace " + string(namespace)
	}
	var unserved []solver.Kind
	for _, kind := range kinds {
		if slices.ContainsFunc(workers, func(w queue.Presence) bool { return w.Serves(kind) }) {
			continue
		}
		if unserved = append(unserved, kind); !slices.Contains(s.unserved, kind) {
			s.log.Warn().Stringer("kind", kind).Msgf("no worker serves %s boards%s; waiting for one", kind, where)
		}
	}
	s.unserved = unserved
	return slices.DeleteFunc(workers, func(w queue.Presence) bool { return !slices.ContainsFunc(kinds, w.Serves) })
}

// obstacle returns the refusal that keeps a silent batch from going on, or nil
// if it is only waiting for a search or a thread.
func obstacle(batch string, workers []queue.Presence, sendErr error, hasJobs bool) error {
	// A store that is full of jobs drains as they are solved.
	if errors.Is(sendErr, ErrStoreFull) && (!hasJobs || errors.Is(sendErr, queue.ErrCannotWrite)) {
		return sendErr
	}
	var idle error
	able := false
	for _, w := range workers {
		// A stream that does not answer is an outage, which a run waits out.
		refused := slices.IndexFunc(w.Refusals, func(text string) bool { return !strings.HasPrefix(text, queue.ErrUnavailable.Error()) })
		switch {
		case w.Trouble != "" && w.Busy > 0:
			return workerError{w.Name, w.Trouble}
		case refused < 0 || w.Batches[batch] > 0:
			able = true
		case w.Busy < w.Threads:
			idle = workerError{w.Name, w.Refusals[refused]}
		}
	}
	if able || !hasJobs {
		return nil
	}
	return idle
}

// explainWait names the batches that have the threads, if this one has none.
func (s *stallDetector) explainWait(ctx context.Context, workers []queue.Presence) {
	threads := map[string]int{}
	for _, w := range workers {
		if w.Busy < w.Threads {
			return
		}
		for batch, count := range w.Batches {
			threads[batch] += count
		}
	}
	_, searching := threads[s.batch] // a long search counts between its slices too
	maps.DeleteFunc(threads, func(_ string, count int) bool { return count == 0 })
	behind := slices.Sorted(maps.Keys(threads))
	if len(behind) == 0 || searching || s.behind != nil && slices.Contains(behind, s.behind[0]) {
		return
	}
	s.behind = behind
	var names []string
	for _, batch := range behind[:min(len(behind), mostNamed)] {
		m, _ := s.queue.Manifest(ctx, batch) // without one, the id must do
		names = append(names, describe(batch, m))
	}
	if more := len(behind) - len(names); more > 0 {
		names = append(names, fmt.Sprint(more, " more"))
	}
	s.log.Info().Strs("behind", behind[:min(len(behind), mostNamed)]).
		Msg("every thread is busy; waiting behind " + strings.Join(names, ", "))
}

func describe(batch string, m queue.Manifest) string {
	if m.Name != "" {
		batch += fmt.Sprintf(" %.64q", m.Name)
	}
	if m.Owner != "" {
		batch += fmt.Sprintf(" of %.64s (%v priority)", m.Owner, m.Priority)
	}
	return batch
}
