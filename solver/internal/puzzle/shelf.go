package puzzle

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/fewest/fewest/solver/internal/cache"
	"github.com/fewest/fewest/solver/internal/pdb"
)

// A tier is one set of tables: exact, patterns, or neither.
type tier struct {
	exact    *exact
	patterns *pdb.Tables
	blob     *cache.Blob
}

// A shelf holds the best tables of one grid, and counts the nodes searched on
// that grid. Better tables fall due once those nodes have cost a good part of
// what building them would, so a few boards never wait for a build and many
// boards never lose much by starting without one.
type shelf struct {
	grid  pdb.Grid
	best  atomic.Pointer[tier]
	spent atomic.Int64
	due   atomic.Int64
	// largeBytes returns the size of the large tables.
	largeBytes func() int
}

const (
	// smallDue is about 10 ms of plain search; small tables take about 100.
	smallDue = 200_000
	// largeDuePerByte puts the large tables of 4x4 at about 3 s of search.
	largeDuePerByte = 0.5
	// recheck is how often to look whether another process has stored the large tables.
	recheck = 10_000_000
	never   = math.MaxInt64
)

func newShelf(g pdb.Grid) *shelf {
	s := &shelf{grid: g, largeBytes: sync.OnceValue(func() int { return pdb.NewLayout(g, pdb.Large).Bytes() })}
	s.best.Store(&tier{})
	s.due.Store(smallDue)
	if g.Cells() <= maxExactCells {
		s.due.Store(int64(states(g) / 2))
	}
	return s
}

// charge counts searched nodes and reports whether better tables may be due.
func (s *shelf) charge(nodes int64) bool { return s.spent.Add(nodes) >= s.due.Load() }

// discard drops tables that proved damaged, so that they are built again.
func (s *shelf) discard(damaged *tier) {
	if s.best.CompareAndSwap(damaged, &tier{}) {
		s.due.Store(0)
	}
}
