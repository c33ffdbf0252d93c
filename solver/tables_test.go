package solver_test

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// These tests use 3x4, whose largest tables take 5 MB.
var twelve = solver.Board{Rows: 3, Cols: 4, Cells: solver.Last.Tiles(3, 4)}

// A watched is Tables with a count of what they reported.
type watched struct {
	*solver.Tables
	builds, troubles atomic.Int64
}

func watch(t *testing.T, config solver.TablesConfig) *watched {
	t.Helper()
	w := new(watched)
	config.Trouble = func(string, error) { w.troubles.Add(1) }
	config.Progress = func(_ string, done float64) {
		if done == 1 {
			w.builds.Add(1)
		}
	}
	w.Tables = solver.NewTables(config)
	t.Cleanup(w.Close)
	return w
}

// solveAll solves the same boards each time: enough to make the tables due.
func (w *watched) solveAll(t *testing.T) (moves []string) {
	t.Helper()
	s, random := solver.New(solver.Config{Tables: w.Tables}), sample.New(5)
	for range 25 {
		in := random.Solvable(3, 4)
		moves = append(moves, s.Solve(t.Context(), in, 0).Moves)
		if !solves(in, moves[len(moves)-1]) {
			t.Errorf("%s is not solved by %s", sample.Lines(in), moves[len(moves)-1])
		}
	}
	return moves
}

func TestTroubleWithTablesCostsSpeedOnly(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	small := watch(t, solver.TablesConfig{Dir: dir})
	want := small.solveAll(t)
	if small.builds.Load() != 1 || small.troubles.Load() != 0 {
		t.Errorf("%d builds and %d troubles", small.builds.Load(), small.troubles.Load())
	}
	stored, _ := filepath.Glob(filepath.Join(dir, "*.tables"))
	for name, config := range map[string]solver.TablesConfig{
		"no memory":   {Dir: t.TempDir(), Memory: 1},
		"a full disk": {Dir: t.TempDir(), CacheLimit: 1},
		"no folder":   {Dir: filepath.Join(stored[0], "beneath-a-file")},
	} {
		troubled := watch(t, config)
		if got := troubled.solveAll(t); !slices.Equal(got, want) || troubled.troubles.Load() == 0 {
			t.Errorf("with %s: %d troubles, and moves %v, want %v", name, troubled.troubles.Load(), got, want)
		}
	}
}

func TestDamagedTablesAreRebuilt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	inUse := watch(t, solver.TablesConfig{Dir: dir})
	want := inUse.solveAll(t)
	stored, _ := filepath.Glob(filepath.Join(dir, "*.tables"))
	sound, err := os.ReadFile(stored[0])
	if err != nil {
		t.Fatal(err)
	}
	flipped := slices.Clone(sound)
	flipped[len(flipped)/2] ^= 4
	for i, damaged := range [][]byte{sound[:len(sound)/2], nil, flipped, make([]byte, len(sound))} {
		if err := os.WriteFile(stored[0], damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		tables := inUse // which has the file mapped as it is cut
		if i > 0 {
			tables = watch(t, solver.TablesConfig{Dir: dir})
		}
		got := tables.solveAll(t)
		if now, _ := os.ReadFile(stored[0]); !slices.Equal(got, want) || !slices.Equal(now, sound) {
			t.Errorf("damage %d: the moves or the file differ", i)
		}
	}
}

func TestAnInterruptedBuildGoesOn(t *testing.T) {
	t.Parallel()
	// build stops the large tables at a share of 1 or less, and returns the first share that it heard of.
	build := func(dir string, stop float64) (first float64, err error) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		err = solver.NewTables(solver.TablesConfig{Dir: dir, Progress: func(name string, done float64) {
			if strings.HasSuffix(name, "large") {
				if first = cmp.Or(first, done); done > stop {
					cancel()
				}
			}
		}}).Build(ctx, twelve)
		return first, err
	}
	// The first of the two tables has nearly all the entries.
	const inTheSecond = 0.99999
	resumed, whole := t.TempDir(), t.TempDir()
	if _, err := build(resumed, inTheSecond); !errors.Is(err, context.Canceled) {
		t.Fatalf("the build was not interrupted: %v", err)
	}
	if first, err := build(resumed, 1); first < 0.99 || err != nil {
		t.Errorf("it went on at %v (%v)", first, err)
	}
	if _, err := build(whole, 1); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(filepath.Join(whole, "*large*.tables"))
	want, _ := os.ReadFile(files[0])
	if got, err := os.ReadFile(filepath.Join(resumed, filepath.Base(files[0]))); err != nil || !slices.Equal(got, want) {
		t.Errorf("the tables differ from those of an undisturbed build (%v)", err)
	}
}

func TestTablesAreBuiltOnceListedAndCleared(t *testing.T) {
	t.Parallel()
	config := solver.TablesConfig{Dir: t.TempDir()}
	hosts := []*watched{watch(t, config), watch(t, config)}
	var group sync.WaitGroup
	for _, tables := range hosts {
		group.Go(func() {
			if err := tables.Build(t.Context(), twelve); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	files, err := hosts[0].List()
	if builds := hosts[0].builds.Load() + hosts[1].builds.Load(); builds != 2 || len(files) != 2 || err != nil {
		t.Errorf("%d builds left %v (%v), want the small and the large tables", builds, files, err)
	}
	if !slices.Equal(hosts[0].solveAll(t), watch(t, solver.TablesConfig{Dir: t.TempDir()}).solveAll(t)) {
		t.Error("the moves differ between large and small tables")
	}

	notes := filepath.Join(config.Dir, "notes.txt")
	if err := os.WriteFile(notes, nil, 0o600); err != nil || hosts[0].Clear() != nil {
		t.Fatal("cannot clear the cache")
	}
	if left, _ := filepath.Glob(filepath.Join(config.Dir, "*")); !slices.Equal(left, []string{notes}) {
		t.Errorf("clearing left %v", left)
	}
}
