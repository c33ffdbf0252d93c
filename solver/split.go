package solver

import (
	"context"
	"errors"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/proof"
	"github.com/fewest/fewest/solver/internal/puzzle"
)

// A Splitter is a Solver that lets other threads join a long puzzle search.
// Convert a *Solver to get one.
type Splitter Solver

type (
	// A Part is one thread's work on a Proof for a slice of time: some of the
	// paths of one length. It can be sent as JSON, and done any number of times.
	Part = proof.Part
	// A Finding is what came of a Part. It can be sent as JSON.
	Finding = proof.Finding
	// Progress is how far a Proof has come.
	Progress = proof.Progress
)

// Solve is Solver.Solve.
func (s *Splitter) Solve(ctx context.Context, in Instance, timeout time.Duration) Result {
	result, _ := s.begin(ctx, &in, timeout, 0)
	return result
}

// Begin is Solve, except that a puzzle search that lasts longer than slice is
// returned unfinished, as a Proof.
func (s *Splitter) Begin(ctx context.Context, in Instance, timeout, slice time.Duration) (Result, *Proof) {
	return s.begin(ctx, &in, timeout, slice)
}

func (s *Splitter) begin(ctx context.Context, in *Instance, timeout, slice time.Duration) (Result, *Proof) {
	task := in.task()
	task.Options = in.Options()
	if err := in.check(&task); err != nil {
		return Result{Status: Invalid, Error: err.Error()}, nil
	}
	(*Solver)(s).startBudget(ctx, timeout)
	defer s.share.release()
	if in.Kind == Puzzle {
		s.budget.Slice = slice
	}
	s.answer = game.Answer{Moves: s.answer.Moves[:0], Best: s.answer.Best[:0]}
	if in.Stats {
		_ = s.budget.Check() // starts the clock, which a quick search would never read
	}
	err := (*Solver)(s).searcher(in.Kind).Search(task, &s.budget, &s.answer)
	if err != nil {
		if unfinished, ok := errors.AsType[*puzzle.UnfinishedError](err); ok {
			return Result{}, &Proof{unfinished.Proof, in.Copy()}
		}
	}
	result := resultOf(&s.answer, err)
	if in.Stats {
		result.addStats(s.answer.Nodes, s.budget.Stop())
	}
	return result, nil
}

// Search does a part of the Proof of an instance. Both may come from anywhere:
// it checks them, and fails if they make no sense or ctx ends.
func (s *Splitter) Search(ctx context.Context, in Instance, part Part) (Finding, error) {
	if err := errors.Join(in.Validate(), part.Validate()); err != nil {
		return Finding{}, err
	}
	searcher, splits := (*Solver)(s).searcher(in.Kind).(*puzzle.Searcher)
	if !splits {
		return Finding{}, errors.New("only a puzzle's search has parts")
	}
	(*Solver)(s).startBudget(ctx, 0)
	defer s.share.release()
	task := in.task()
	task.Options = in.Options()
	return searcher.SearchPart(task, part, &s.budget)
}

// A Proof is a puzzle search that is under way. It deals out parts and takes in
// their findings, and its Result is the one that Solve would give. Findings may
// be lost, late or repeated. It is not safe for concurrent use.
type Proof struct {
	books    *proof.Proof
	instance Instance
}

// Instance returns what is being solved.
func (p *Proof) Instance() Instance { return p.instance }

// Deal returns the next part, or false if none is waiting. A part that has
// brought no finding a few seconds after its slice is dealt again.
func (p *Proof) Deal(now time.Time) (Part, bool) { return p.books.Deal(now) }

// DealHere is Deal for a thread of this process. With BestEffort some parts are
// for such threads only, and the search does not end without them.
func (p *Proof) DealHere(now time.Time) (Part, bool) { return p.books.DealHere(now) }

// Record enters the finding of a part that Deal has returned. If it cannot be
// that part's, Record says why and releases the part.
func (p *Proof) Record(part Part, finding Finding) error {
	if err := p.books.Check(part, finding); err != nil {
		p.books.Release(part)
		return err
	}
	p.books.Record(part, finding)
	return nil
}

// Release lets a part be dealt again at once.
func (p *Proof) Release(part Part) { p.books.Release(part) }

// GiveUp ends the search with the status GaveUp, unless it has ended.
func (p *Proof) GiveUp(cause error) { p.books.GiveUp(cause) }

// Result returns the result, or false if the search has not ended.
func (p *Proof) Result() (Result, bool) {
	if !p.books.Done() {
		return Result{}, false
	}
	var answer game.Answer
	err := p.books.Answer(&answer)
	result := resultOf(&answer, err)
	if p.instance.Stats {
		result.addStats(answer.Nodes, p.books.Spent)
	}
	return result, true
}

// Progress describes the search as it is now.
func (p *Proof) Progress(now time.Time) Progress { return p.books.Progress(now) }

// Checkpoint returns what Restore needs to go on from here, as JSON with a version.
func (p *Proof) Checkpoint() ([]byte, error) { return p.books.Checkpoint() }

// Restore goes on from the Checkpoint of another Proof of the same instance,
// unless this one is further on. It refuses any other.
func (p *Proof) Restore(checkpoint []byte) error { return p.books.Restore(checkpoint) }
