package puzzle

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/fewest/fewest/solver/internal/cache"
	"github.com/fewest/fewest/solver/internal/catalog"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pattern"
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
	// Builds run one at a time, to bound their memory. Each kind has its own lock,
	// so that a quick build never waits for a slow one.
	exactBuild, smallBuild, largeBuild sync.Mutex
	upgrades                           sync.WaitGroup
	// lifetime ends with Close.
	lifetime context.Context
	end      context.CancelFunc

	mu      sync.Mutex
	shelves map[pdb.Grid]*shelf
}

// NewLibrary returns a Library that holds no tables yet.
func NewLibrary(config LibraryConfig) *Library {
	l := &Library{config: config, private: new(atomic.Int64), shelves: map[pdb.Grid]*shelf{}}
	l.lifetime, l.end = context.WithCancel(context.Background())
	return l
}

// Close stops the builds that searches have started, and waits for them.
// Searches go on with the tables that there are.
func (l *Library) Close() {
	l.mu.Lock()
	l.end()
	l.mu.Unlock()
	l.upgrades.Wait()
}

// Build stores the pattern tables for a task's shape and goal in the cache.
func (l *Library) Build(ctx context.Context, t game.Task) error {
	if len(t.Cells) <= maxExactCells || len(t.Cells) > catalog.MaxCells || isLine(t) {
		return fmt.Errorf("%dx%d has no stored tables: they are for rectangles of 12 to %d cells",
			t.Rows, t.Cols, catalog.MaxCells)
	}
	s := l.shelf(newFrame(t.Rows, t.Cols, blankCell(goalOf(t))).grid)
	for _, r := range []recipe{s.small, s.large} {
		built, err := l.obtain(ctx, r)
		if err == nil {
			err = built.blob.Unsaved
		}
		if err != nil {
			return fmt.Errorf("tables %s: %w", r.name, err)
		}
	}
	return nil
}

func (l *Library) shelf(g pdb.Grid) *shelf {
	if g.Cells() > maxPackedCells {
		g.Blank = 0 // one catalog serves every goal
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shelves[g] == nil {
		l.shelves[g] = newShelf(g)
	}
	return l.shelves[g]
}

// load returns stored tables, or nil if there are none that are sound and fit.
// Where that needs telling, obtain tells why.
func (l *Library) load(r recipe) *tier {
	if !l.config.Cache.Has(r.name) {
		return nil
	}
	layout, open := r.layout()
	if l.afford(int64(layout.Bytes())) != nil {
		return nil
	}
	blob, err := l.config.Cache.Open(r.name, layout.Bytes())
	if err != nil {
		return nil
	}
	return l.hold(open(blob))
}

// obtain loads or builds tables.
func (l *Library) obtain(ctx context.Context, r recipe) (*tier, error) {
	layout, open := r.layout()
	if err := l.afford(int64(layout.Bytes())); err != nil {
		return nil, err
	}
	blob, err := l.config.Cache.Obtain(ctx, r.name, layout.Bytes(), func(build *cache.Build) error {
		if err := l.afford(layout.BuildBytes()); err != nil {
			return err
		}
		return layout.Build(ctx, build.Data, pattern.BuildOptions{
			Threads: l.config.Threads, From: build.Done, Finished: build.Keep,
			Progress: func(done float64) {
				build.Alive()
				l.config.Progress(r.name, done)
			},
		})
	})
	if err != nil {
		return nil, err
	}
	return l.hold(open(blob)), nil
}

// hold counts the memory of tables until they are collected.
func (l *Library) hold(t *tier) *tier {
	held, private := int64(0), l.private
	if t.blob.Unsaved != nil {
		held = int64(len(t.blob.Data))
	}
	private.Add(held)
	// Another thread may still be searching tables that have been replaced.
	runtime.AddCleanup(t, func(blob *cache.Blob) {
		blob.Close()
		private.Add(-held)
	}, t.blob)
	return t
}

func (l *Library) afford(bytes int64) error {
	if free := l.config.Memory - l.private.Load(); bytes > free {
		return fmt.Errorf("they need %d MB of memory, and tables may use %d MB more", bytes/1e6, free/1e6)
	}
	return nil
}
