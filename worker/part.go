package worker

import (
	"context"
	"errors"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// A Splitter is a Solver that can share a long search with other threads, as
// *solver.Splitter does. A *solver.Solver counts as one. Any other Solver keeps
// its thread to the end of each search, and its worker joins no other's.
type Splitter interface {
	Solver
	Begin(ctx context.Context, in solver.Instance, timeout, slice time.Duration) (solver.Result, *solver.Proof)
	Search(ctx context.Context, in solver.Instance, part solver.Part) (solver.Finding, error)
}

// ensureSolver gives a thread its Solver, unless it has one.
func (r *runner) ensureSolver(t *thread) {
	if t.solver != nil {
		return
	}
	t.solver = r.config.NewSolver()
	if plain, ok := t.solver.(*solver.Solver); ok {
		t.solver = (*solver.Splitter)(plain)
	}
	t.splitter, _ = t.solver.(Splitter)
}

// join does one part of a long search on a thread.
func (r *runner) join(running context.Context, t *thread, o joinable) {
	ctx, leave := r.active.enter(running, o.batch, 1)
	defer leave()
	if o.search != nil {
		r.joinOwn(ctx, t, o.search)
		// The leader of a stopped batch may still be waiting for the server. Until it
		// removes its search, threads would join it and leave at once, without pause.
		if ctx.Err() != nil {
			r.searches.remove(o.search)
		}
		return
	}
	err := r.joinOther(ctx, t, o.batch)
	if err == nil || errors.Is(err, queue.ErrNoPart) {
		return
	}
	r.searches.forget(o.batch)
	if !errors.Is(err, queue.ErrNoSearch) && r.queue.Err() == nil {
		r.config.Log.Warn().Err(err).Str("batch", o.batch).Msg("refused a part")
	}
}

// joinOwn needs no server, so a search goes on through an outage.
func (r *runner) joinOwn(ctx context.Context, t *thread, s *search) {
	waiting, cancel := context.WithTimeout(ctx, queue.PartWait)
	defer cancel()
	part, dealt := s.dealHere(waiting)
	if !dealt {
		return
	}
	finding, err := r.searchPart(ctx, t, s.instance, part)
	if err == nil {
		err = s.record(queue.Report{Part: part, Finding: finding})
	}
	if crash, ok := errors.AsType[crashError](err); ok {
		s.fail(crash.result())
	} else if err != nil { // no other thread would do better
		_ = s.change(func(p *solver.Proof) error {
			p.GiveUp(err)
			return nil
		})
	}
}

func (r *runner) joinOther(ctx context.Context, t *thread, batch string) error {
	r.ensureSolver(t)
	if t.splitter == nil {
		r.searches.ignoreCalls()
		return nil
	}
	assignment, err := r.queue.AskForPart(ctx, batch)
	if err != nil {
		return err
	}
	report := queue.Report{Worker: r.config.Name}
	in, err := assignment.Instance()
	if err == nil {
		report.Finding, err = r.searchPart(ctx, t, in, assignment.Part)
	}
	if err != nil {
		report.Error = err.Error()
	}
	return errors.Join(err, r.queue.SendReport(assignment, report))
}

// searchPart returns what a thread has found in a slice, or by the time that ctx ends.
func (r *runner) searchPart(ctx context.Context, t *thread, in solver.Instance, part solver.Part) (finding solver.Finding, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = crashed(t, r.config.Log, cause)
		}
	}()
	r.ensureSolver(t)
	if t.splitter == nil {
		return finding, errors.New("this thread's solver cannot do parts")
	}
	part.Slice = min(part.Slice, r.config.Slice)
	r.counters.parts.Add(1)
	finding, err = t.splitter.Search(ctx, in, part)
	if err != nil && errors.Is(err, ctx.Err()) {
		err = nil
	}
	return finding, err
}
