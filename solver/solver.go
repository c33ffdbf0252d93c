// Package solver finds the shortest solution of a sliding puzzle, a marble-tilt
// board or a Sokoban level. It knows nothing of queues, data files or logs.
//
// Among the shortest solutions it returns the alphabetically first, so an
// instance has one right Result whatever the tables or the machine.
package solver

import (
	"cmp"
	"context"
	"runtime"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
)

// Config configures a Solver. The zero value is ready to use.
type Config struct {
	// Tables defaults to one set for the whole process.
	Tables *Tables
	// Memory bounds the bytes of one search. The default is DefaultMemory, or
	// less while other processes that use the Tables' folder have large searches too.
	Memory int64
	// Solvers is how many in this process share the default Memory. The default is one a core.
	Solvers int
}

// A Solver solves one instance at a time and reuses its memory. It is not safe
// for concurrent use: give each goroutine its own.
type Solver struct {
	tables    *Tables
	memory    int64
	share     *hostShare // nil if the Config gave the memory
	searchers [len(games)]game.Searcher
	budget    game.Budget
	answer    game.Answer
}

// New returns a Solver.
func New(config Config) *Solver {
	if config.Tables == nil {
		config.Tables = defaultTables()
	}
	s := &Solver{tables: config.Tables, memory: config.Memory}
	if s.memory == 0 {
		s.memory, s.share = DefaultMemory(cmp.Or(config.Solvers, runtime.GOMAXPROCS(0))), newHostShare(s.tables.Dir())
	}
	return s
}

// startBudget readies the budget of the next search. The caller releases s.share after it.
func (s *Solver) startBudget(ctx context.Context, timeout time.Duration) {
	s.budget = game.Budget{Context: ctx, Timeout: timeout, Memory: s.memory}
	if s.share != nil {
		s.budget.Share = s.share
	}
}

// Solve solves one instance on a new Solver, for as long as ctx allows.
// A best effort plans its time by the deadline of ctx.
func Solve(ctx context.Context, in Instance) Result {
	var timeout time.Duration
	if deadline, ok := ctx.Deadline(); ok && in.BestEffort {
		timeout = max(time.Until(deadline), 1)
	}
	return New(Config{}).Solve(ctx, in, timeout)
}

// Solve solves an instance. It gives up when ctx ends, or after searching for
// timeout if that is positive. Time spent building tables does not count.
func (s *Solver) Solve(ctx context.Context, in Instance, timeout time.Duration) Result {
	result, _ := (*Splitter)(s).begin(ctx, &in, timeout, 0)
	return result
}

func (s *Solver) searcher(kind Kind) game.Searcher {
	if s.searchers[kind] == nil {
		s.searchers[kind] = games[kind].searcher(s.tables)
	}
	return s.searchers[kind]
}
