package solver_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/fewest/fewest/internal/host"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

func TestASearchSharesTheHostWithThoseOfOtherProcesses(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow under an emulator")
	}
	t.Parallel()
	const share, mostSeats = 24 << 20, 600
	dir := t.TempDir()
	// A seat stands for a large search elsewhere. So many of them leave each one share.
	others := host.TakeSeat("").Share() * 2 / 5 / share
	if others > mostSeats {
		t.Skip("this machine has too much memory to fill with seats")
	}
	for range others {
		t.Cleanup(host.TakeSeat(filepath.Join(dir, "searches")).Leave)
	}
	in := sample.New(4).Marble(40, 40, strings.Repeat("RB", 12)+"O")
	tables := solver.NewTables(solver.TablesConfig{Dir: dir})
	got := solver.New(solver.Config{Tables: tables}).Solve(t.Context(), in, 0)
	want := solver.New(solver.Config{Tables: tables, Memory: share}).Solve(t.Context(), in, 0)
	if !strings.Contains(got.Error, "memory") || got.LowerBound > want.LowerBound {
		t.Errorf("among others it gave %+v, and with its share alone %+v", got, want)
	}
}
