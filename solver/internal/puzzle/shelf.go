package puzzle

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/fewest/fewest/solver/internal/cache"
	"github.com/fewest/fewest/solver/internal/catalog"
	"github.com/fewest/fewest/solver/internal/pattern"
	"github.com/fewest/fewest/solver/internal/pdb"
)

// A tier is one set of tables: exact, patterns, a catalog, or none.
type tier struct {
	exact    *exact
	patterns *pdb.Tables
	catalog  *catalog.Tables
	blob     *cache.Blob // holds the patterns or the catalog
	// rank is 1 for a shelf's small tables and 2 for its large ones.
	rank int
}

// A layout says how big a set of stored tables is, and builds it.
type layout interface {
	Bytes() int
	BuildBytes() int64
	Build(ctx context.Context, data []byte, options pattern.BuildOptions) error
}

// A recipe describes one set of stored tables.
type recipe struct {
	name string
	// layout takes milliseconds, and its result megabytes.
	layout func() (layout, func(*cache.Blob) *tier)
}

func patternRecipe(g pdb.Grid, rank int, size pdb.Size) recipe {
	return recipe{g.Name(size), func() (layout, func(*cache.Blob) *tier) {
		l := pdb.NewLayout(g, size)
		return l, func(blob *cache.Blob) *tier { return &tier{patterns: l.With(blob.Data), blob: blob, rank: rank} }
	}}
}

func catalogRecipe(g pdb.Grid, name string, rank int, size catalog.Size) recipe {
	return recipe{fmt.Sprintf("%dx%d-%s", g.Rows, g.Cols, name), func() (layout, func(*cache.Blob) *tier) {
		l := catalog.NewLayout(g.Rows, g.Cols, size)
		return l, func(blob *cache.Blob) *tier { return &tier{catalog: l.With(blob.Data), blob: blob, rank: rank} }
	}}
}

// A shelf holds the best tables of one grid, and counts the nodes searched on
// that grid. Better tables fall due once those nodes have cost a good part of
// what building them would, so a few boards never wait for a build and many
// boards never lose much by starting without one.
type shelf struct {
	grid         pdb.Grid
	small, large recipe
	// smallDue is the nodes that justify building the small tables. Large ones that are stored fall due sooner.
	smallDue int64
	// largeDue returns the nodes that justify building the large tables.
	largeDue func() int64

	best  atomic.Pointer[tier]
	spent atomic.Int64
	due   atomic.Int64
	// upgrade is the one under way, if any.
	upgrade atomic.Pointer[upgrade]
}

const (
	// recheck is how often to look whether another process has stored the large tables.
	recheck = 10_000_000
	never   = math.MaxInt64
)

func newShelf(g pdb.Grid) *shelf {
	s := &shelf{grid: g}
	s.best.Store(&tier{})
	var nodesPerByte float64
	switch {
	case g.Cells() <= maxExactCells:
		s.due.Store(int64(states(g) / 2))
	case g.Cells() <= maxPackedCells:
		// On 4x4 that is 10 ms of search for a build of 100 ms, and 3 s for one of 7 s.
		s.small, s.large, nodesPerByte = patternRecipe(g, 1, pdb.Small), patternRecipe(g, 2, pdb.Large), 0.5
		s.due.Store(200_000)
	default:
		// On 5x5 it is 0.1 s of search for a build of 0.4 s, and 7 s for one of a minute.
		s.small, s.large, nodesPerByte = catalogRecipe(g, "small", 1, catalog.Small), catalogRecipe(g, "large", 2, catalog.Large), 0.5
		s.smallDue = 2_000_000
		s.due.Store(s.smallDue / 5)
	}
	s.largeDue = sync.OnceValue(func() int64 {
		l, _ := s.large.layout()
		return int64(nodesPerByte * float64(l.Bytes()))
	})
	return s
}

// isDue reports whether enough nodes are spent to look for better tables.
func (s *shelf) isDue() bool { return s.spent.Load() >= s.due.Load() }

// discard drops tables that proved damaged, so that they are built again.
func (s *shelf) discard(damaged *tier) {
	if s.best.CompareAndSwap(damaged, &tier{}) {
		s.due.Store(0)
	}
}
