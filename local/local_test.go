package local_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/goleak"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// watchFiles returns a check that the temporary folder is empty.
func watchFiles(t *testing.T) (expectNone func()) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	return func() {
		t.Helper()
		if files, err := os.ReadDir(dir); err != nil || len(files) > 0 {
			t.Errorf("the temporary folder holds %v (%v)", files, err)
		}
	}
}

func TestAFleetOutlivesTheContextOfItsStartAndKeepsNoFile(t *testing.T) {
	expectNoFiles := watchFiles(t)
	starting, started := context.WithCancel(t.Context())
	fleet, err := local.Start(starting, worker.Config{Namespace: "team"})
	started()
	check(t, err)
	defer fleet.Close()

	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	p, err := producer.New(ctx, fleet.Conn(), producer.Config{Namespace: "team"})
	check(t, err)
	board, err := solver.NewPuzzle([]byte{1, 2}, []byte{0, 3})
	check(t, err)
	if results, err := p.Solve(ctx, solver.Instance{Board: board}); err != nil || results[0].Moves != "R" {
		t.Errorf("got %+v, %v", results, err)
	}
	expectNoFiles()
}

func TestAStartThatFailsLeavesNothing(t *testing.T) {
	defer watchFiles(t)()
	if fleet, err := local.Start(t.Context(), worker.Config{Namespace: "no good"}); err == nil {
		fleet.Close()
		t.Error("it started")
	}
}

// endless is a solver that says when it starts and stops.
type endless struct{ started, stopped chan struct{} }

func (e endless) Solve(ctx context.Context, _ solver.Instance, _ time.Duration) solver.Result {
	close(e.started)
	defer close(e.stopped)
	<-ctx.Done()
	return solver.Result{Status: solver.GaveUp}
}

func TestCloseEndsTheSearchesAndTheRuns(t *testing.T) {
	search := endless{make(chan struct{}), make(chan struct{})}
	fleet, err := local.Start(t.Context(), worker.Config{NewSolver: func() worker.Solver { return search }})
	check(t, err)
	p, err := producer.New(t.Context(), fleet.Conn(), producer.Config{})
	check(t, err)
	ended := make(chan error)
	go func() {
		_, err := p.Solve(t.Context(), sample.New(1).Solvable(5, 5))
		ended <- err
	}()
	<-search.started
	fleet.Close()
	select {
	case <-search.stopped:
	default:
		t.Error("the search has outlived Close")
	}
	if err := <-ended; !errors.Is(err, nats.ErrConnectionClosed) {
		t.Errorf("the run ended with %v", err)
	}
}
