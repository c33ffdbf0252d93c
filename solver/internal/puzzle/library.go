package puzzle

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/fewest/fewest/solver/internal/cache"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pdb"
)

// LibraryConfig configures a Library. Every field is required.
type LibraryConfig struct {
	Cache   cache.Dir
	Memory  int64 // for building tables, and for holding those that the cache cannot
	Threads int   // for building
	// Progress reports the share of a build that is done, from 0 to 1.
	Progress func(name string, done float64)
	// Trouble reports why tables are not cached, or not used at all.
	Trouble func(name string, err error)
}

// A Library builds and holds the tables of all Searchers in a process.
type Library struct {
	config  LibraryConfig
	private *atomic.Int64 // bytes of tables that only this process holds
	// Builds take turns, to bound their memory. Each kind has its own turn, so
	// that a quick build never waits for a slow one.
	exactTurn, smallTurn, largeTurn *semaphore.Weighted

	mu      sync.Mutex
	shelves map[pdb.Grid]*shelf
}

// NewLibrary returns a Library that holds no tables yet.
func NewLibrary(config LibraryConfig) *Library {
	return &Library{
		config: config, private: new(atomic.Int64), shelves: map[pdb.Grid]*shelf{},
		exactTurn: semaphore.NewWeighted(1), smallTurn: semaphore.NewWeighted(1), largeTurn: semaphore.NewWeighted(1),
	}
}

// Build stores the pattern tables for a task's shape and goal in the cache.
func (l *Library) Build(ctx context.Context, t game.Task) error {
	if len(t.Cells) <= maxExactCells || len(t.Cells) > maxPackedCells || isLine(t) {
		return fmt.Errorf("%dx%d has no stored tables: they are for rectangles of 12 to %d cells",
			t.Rows, t.Cols, maxPackedCells)
	}
	grid := newFrame(t.Rows, t.Cols, blankCell(goalOf(t))).grid
	for _, size := range []pdb.Size{pdb.Small, pdb.Large} {
		built, err := l.obtain(ctx, grid, size)
		if err == nil {
			err = built.blob.Unsaved
		}
		if err != nil {
			return fmt.Errorf("tables %s: %w", grid.Name(size), err)
		}
	}
	return nil
}

func (l *Library) shelf(g pdb.Grid) *shelf {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shelves[g] == nil {
		l.shelves[g] = newShelf(g)
	}
	return l.shelves[g]
}

// upgrade puts the tables that are due on a shelf. It fails only if ctx ends:
// without tables a search is slower, but still right.
func (l *Library) upgrade(ctx context.Context, s *shelf) error {
	before := s.best.Load()
	turn, step := l.largeTurn, l.addLarge
	if s.grid.Cells() <= maxExactCells {
		turn, step = l.exactTurn, l.addExact
	} else if before.patterns == nil {
		turn, step = l.smallTurn, l.addFirst
	}
	if err := turn.Acquire(ctx, 1); err != nil {
		return err
	}
	defer turn.Release(1)
	if s.best.Load() == before && s.charge(0) {
		if due := step(ctx, s); ctx.Err() == nil {
			s.due.Store(due)
		}
	}
	return ctx.Err()
}

// The add methods return when the next upgrade is due.

func (l *Library) addExact(ctx context.Context, s *shelf) int64 {
	table, err := buildExact(s.grid, &game.Budget{Context: ctx, Memory: l.config.Memory})
	if err == nil {
		s.best.Store(&tier{exact: table})
	} else if ctx.Err() == nil {
		l.config.Trouble(fmt.Sprintf("%dx%d", s.grid.Rows, s.grid.Cols), err)
	}
	return never
}

func (l *Library) addFirst(ctx context.Context, s *shelf) int64 {
	if l.config.Cache.Has(s.grid.Name(pdb.Large)) && l.add(ctx, s, pdb.Large) || !l.add(ctx, s, pdb.Small) {
		return never
	}
	return s.spent.Load() + recheck
}

func (l *Library) addLarge(ctx context.Context, s *shelf) int64 {
	if !l.config.Cache.Has(s.grid.Name(pdb.Large)) {
		if spent := s.spent.Load(); float64(spent) < largeDuePerByte*float64(s.largeBytes()) {
			return spent + recheck
		}
	}
	l.add(ctx, s, pdb.Large)
	return never
}

func (l *Library) add(ctx context.Context, s *shelf, size pdb.Size) bool {
	built, err := l.obtain(ctx, s.grid, size)
	trouble := err
	if err == nil {
		s.best.Store(built)
		trouble = built.blob.Unsaved
	}
	if trouble != nil && ctx.Err() == nil {
		l.config.Trouble(s.grid.Name(size), trouble)
	}
	return err == nil
}

// obtain loads or builds pattern tables.
func (l *Library) obtain(ctx context.Context, g pdb.Grid, size pdb.Size) (*tier, error) {
	name, layout := g.Name(size), pdb.NewLayout(g, size)
	if err := l.afford(int64(layout.Bytes())); err != nil {
		return nil, err
	}
	blob, err := l.config.Cache.Obtain(ctx, name, layout.Bytes(), func(data []byte) error {
		if err := l.afford(layout.BuildBytes()); err != nil {
			return err
		}
		return layout.Build(ctx, data, l.config.Threads, func(done float64) { l.config.Progress(name, done) })
	})
	if err != nil {
		return nil, err
	}
	var held int64
	if blob.Unsaved != nil {
		held = int64(layout.Bytes())
	}
	built, private := &tier{patterns: layout.With(blob.Data), blob: blob}, l.private
	private.Add(held)
	// Another thread may still be searching tables that have been replaced.
	runtime.AddCleanup(built, func(blob *cache.Blob) {
		blob.Close()
		private.Add(-held)
	}, blob)
	return built, nil
}

func (l *Library) afford(bytes int64) error {
	if free := l.config.Memory - l.private.Load(); bytes > free {
		return fmt.Errorf("they need %d MB of memory, and tables may use %d MB more", bytes/1e6, free/1e6)
	}
	return nil
}
