package solver

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/fewest/fewest/internal/host"
	"github.com/fewest/fewest/solver/internal/cache"
	"github.com/fewest/fewest/solver/internal/puzzle"
)

// DefaultCacheLimit holds the tables of 5x5 and of every 4x4 goal, with room to spare.
const DefaultCacheLimit = 2 << 30

// TablesConfig configures Tables. The zero value is ready to use.
type TablesConfig struct {
	// Dir is the cache folder. The default is $FEWEST_CACHE_DIR, or else
	// "fewest" in the user's cache folder.
	Dir string
	// CacheLimit bounds the folder's size in bytes. The default is DefaultCacheLimit.
	CacheLimit int64
	// Memory bounds the bytes for building tables and for holding those that
	// the folder cannot. The default is half of what the process may use.
	Memory int64
	// Threads is the number that build. The default is all cores.
	Threads int
	// Progress, if set, hears of each build until done is 1.
	Progress func(name string, done float64)
	// Trouble, if set, hears why tables are not cached or not used. That costs speed only.
	Trouble func(name string, err error)
}

// Tables holds the lookup tables that speed up puzzles, and builds each when
// the work so far justifies it. Any number of Solvers may share one.
//
// A build runs in the background, and goes on when the search that called for
// it is cancelled. Only searches that prove long wait for a long build.
type Tables struct {
	cache   cache.Dir
	library *puzzle.Library
}

var defaultTables = sync.OnceValue(func() *Tables { return NewTables(TablesConfig{}) })

// NewTables returns Tables that have touched no file yet.
func NewTables(config TablesConfig) *Tables {
	if config.Progress == nil {
		config.Progress = func(string, float64) {}
	}
	if config.Trouble == nil {
		config.Trouble = func(string, error) {}
	}
	dir := cache.Dir{Path: cmp.Or(config.Dir, defaultDir()), Limit: cmp.Or(config.CacheLimit, DefaultCacheLimit)}
	return &Tables{cache: dir, library: puzzle.NewLibrary(puzzle.LibraryConfig{
		Cache:    dir,
		Memory:   cmp.Or(config.Memory, host.Memory()/2),
		Threads:  max(1, cmp.Or(config.Threads, runtime.GOMAXPROCS(0))),
		Progress: config.Progress,
		Trouble:  config.Trouble,
	})}
}

func defaultDir() string {
	if dir := os.Getenv("FEWEST_CACHE_DIR"); dir != "" {
		return dir
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "fewest")
	}
	return ""
}

// Close stops any build that a search has started, and waits until it has.
// Solvers can go on with the tables that there are.
func (t *Tables) Close() { t.library.Close() }

// Dir returns the cache folder, or "" if the user has none.
func (t *Tables) Dir() string { return t.cache.Path }

// Build stores, ahead of need, the tables for puzzles that have this goal.
func (t *Tables) Build(ctx context.Context, goal Board) error {
	in := Instance{Board: goal, Goal: goal.Cells}
	in.Kind = Puzzle
	if err := in.Validate(); err != nil {
		return err
	}
	return t.library.Build(ctx, in.task())
}

// A TableFile describes one file in the cache.
type TableFile struct {
	Name  string
	Bytes int64
	Used  time.Time
}

// List describes the files in the cache.
func (t *Tables) List() ([]TableFile, error) {
	entries, err := t.cache.List()
	files := make([]TableFile, len(entries))
	for i, entry := range entries {
		files[i] = TableFile{entry.Name, entry.Bytes, entry.Used}
	}
	return files, err
}

// Clear removes the files in the cache. Solvers that have them open carry on.
func (t *Tables) Clear() error { return t.cache.Clear() }
