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

	"github.com/fewest/fewest/internal/host"
	"github.com/fewest/fewest/solver/internal/game"
)

// Config configures a Solver. The zero value is ready to use.
type Config struct {
	// Tables defaults to one set for the whole process.
	Tables *Tables
	// Memory bounds the bytes of one search. The default is DefaultMemory for
	// one Solver a core.
	Memory int64
}

// DefaultMemory shares two fifths of what the process may use among this many
// Solvers, and gives none more than 4 GiB.
func DefaultMemory(solvers int) int64 { return min(host.Memory()*2/5/int64(max(solvers, 1)), 4<<30) }

// A Solver solves one instance at a time and reuses its memory. It is not safe
// for concurrent use: give each goroutine its own.
type Solver struct {
	tables    *Tables
	memory    int64
	searchers [len(games)]game.Searcher
	budget    game.Budget
	answer    game.Answer
}

// New returns a Solver.
func New(config Config) *Solver {
	if config.Tables == nil {
		config.Tables = defaultTables()
	}
	return &Solver{tables: config.Tables, memory: cmp.Or(config.Memory, DefaultMemory(runtime.GOMAXPROCS(0)))}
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
