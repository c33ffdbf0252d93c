package fleettest

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/fewest/fewest/solver"
)

// Forever is the duration of a search that ends only when it is stopped.
const Forever = 1000 * time.Hour

// A board is what the Fleet knows of one board's searches. The Fleet's lock guards it.
type board struct {
	takes    time.Duration
	splits   bool
	spent    time.Duration
	searcher *Process
}

// withBoard gives a function the record of a board.
func (f *Fleet) withBoard(in solver.Instance, use func(*board)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	b := f.boards[string(in.Cells)]
	if b == nil {
		b = new(board)
		f.boards[string(in.Cells)] = b
	}
	use(b)
}

// Takes sets how long each search of a board lasts, those under way included. The default is no time.
func (f *Fleet) Takes(in solver.Instance, duration time.Duration) {
	f.withBoard(in, func(b *board) { b.takes = duration })
}

// Duration returns what Takes has set.
func (f *Fleet) Duration(in solver.Instance) (duration time.Duration) {
	f.withBoard(in, func(b *board) { duration = b.takes })
	return duration
}

// Splits has a puzzle searched for real, at a thousand nodes a second. So a search
// of some thousand nodes is a long one, with parts and checkpoints. The puzzle must need no tables.
func (f *Fleet) Splits(in solver.Instance) { f.withBoard(in, func(b *board) { b.splits = true }) }

// Spent returns the time that all threads have spent on a board.
func (f *Fleet) Spent(in solver.Instance) (spent time.Duration) {
	f.withBoard(in, func(b *board) { spent = b.spent })
	return spent
}

// Searcher returns the process that last began a search of a board, or nil.
func (f *Fleet) Searcher(in solver.Instance) (p *Process) {
	f.withBoard(in, func(b *board) { p = b.searcher })
	return p
}

type question struct {
	kind        solver.Kind
	rows        int
	cells, goal string
	limit       solver.Limit
	options     solver.Options
}

// answers remembers results from one Fleet to the next, so that a board is really solved only once.
var answers sync.Map

// Answer returns the true result of an instance, in no virtual time.
func (f *Fleet) Answer(in solver.Instance) solver.Result {
	key := question{in.Kind, in.Rows, string(in.Cells), string(in.Goal), in.Limit, in.Options()}
	if known, ok := answers.Load(key); ok {
		return known.(solver.Result)
	}
	result := f.newSolver().Solve(context.Background(), in, 0)
	answers.Store(key, result)
	return result
}

func (f *Fleet) newSolver() *solver.Solver {
	return solver.New(solver.Config{Tables: f.tables, Memory: 1 << 30})
}

// A Solver sleeps for as long as a board Takes, and then gives the true answer. It is a worker.Splitter.
type Solver struct {
	process *Process
	real    *solver.Splitter
}

// NewSolver returns a Solver for one thread of the process.
func (p *Process) NewSolver() *Solver { return &Solver{p, (*solver.Splitter)(p.fleet.newSolver())} }

// step is how often a search looks whether its board's duration has changed or its process is frozen.
const step = 250 * time.Millisecond

// work spends time on a board, unless ctx ends. Time in which the process is frozen does not count.
func (s *Solver) work(ctx context.Context, in solver.Instance, length time.Duration) {
	for wait := length; ; wait = step {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
		if s.process.freezes.Load() == 0 {
			s.process.fleet.withBoard(in, func(b *board) { b.spent += length })
			return
		}
	}
}

// Solve gives up, as the real one does, when ctx ends or the timeout is shorter than the search.
func (s *Solver) Solve(ctx context.Context, in solver.Instance, timeout time.Duration) solver.Result {
	b := s.begin(in)
	if b.splits {
		return s.real.Solve(slowContext{ctx, func() { s.work(ctx, in, step) }}, in, timeout)
	}
	for spent := time.Duration(0); spent < b.takes; s.process.fleet.withBoard(in, func(now *board) { b = *now }) {
		if timeout > 0 && spent >= timeout {
			return solver.Result{Status: solver.GaveUp, Error: fmt.Sprint("timed out after ", timeout)}
		}
		length := min(step, b.takes-spent)
		if s.work(ctx, in, length); ctx.Err() != nil {
			return solver.Result{Status: solver.GaveUp, Error: ctx.Err().Error()}
		}
		spent += length
	}
	return s.process.fleet.Answer(in)
}

// begin notes who searches a board, and returns its record.
func (s *Solver) begin(in solver.Instance) (record board) {
	s.process.fleet.withBoard(in, func(b *board) {
		b.searcher = s.process
		record = *b
	})
	return record
}

// perNode is the virtual time of one node of a board that Splits.
const perNode = time.Millisecond

// shrink returns the context and the slice under which the real solver does as many
// nodes as fit in a virtual slice. It looks at its context and the clock after a node for
// every ten nanoseconds of its slice, and the context then makes the slice be over.
func shrink(ctx context.Context, slice time.Duration) (context.Context, time.Duration) {
	tiny := time.Duration(10 * max(int64(slice/perNode), 1))
	return slowContext{ctx, func() { time.Sleep(2 * tiny) }}, tiny
}

// Begin returns a Proof only for a board that Splits.
func (s *Solver) Begin(ctx context.Context, in solver.Instance, timeout, slice time.Duration) (solver.Result, *solver.Proof) {
	if !s.begin(in).splits {
		return s.Solve(ctx, in, timeout), nil
	}
	s.work(ctx, in, slice)
	ctx, slice = shrink(ctx, slice)
	return s.real.Begin(ctx, in, timeout, slice)
}

// Search does a part for real, and then sleeps for its nodes.
func (s *Solver) Search(ctx context.Context, in solver.Instance, part solver.Part) (solver.Finding, error) {
	var shrunk context.Context
	shrunk, part.Slice = shrink(ctx, part.Slice)
	finding, err := s.real.Search(shrunk, in, part)
	finding.Spent = time.Duration(finding.Nodes+1) * perNode
	s.work(ctx, in, finding.Spent)
	return finding, err
}

// A slowContext takes time whenever it is asked whether it has ended.
type slowContext struct {
	context.Context
	wait func()
}

func (c slowContext) Err() error {
	c.wait()
	return c.Context.Err()
}
