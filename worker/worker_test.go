package worker_test

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/goleak"

	"github.com/fewest/fewest/internal/broker/brokertest"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type solverFunc func(solver.Instance)

func (f solverFunc) Solve(ctx context.Context, in solver.Instance, _ time.Duration) solver.Result {
	f(in)
	return solver.New(solver.Config{}).Solve(ctx, in, time.Microsecond)
}

// solve runs the boards through this many workers at a time. Search gets its
// worker's connection, and a worker that dies by closing it is replaced.
func solve(t *testing.T, boards []solver.Instance, workers int, lease time.Duration, search func(*nats.Conn, solver.Instance)) []solver.Result {
	t.Helper()
	t.Parallel()
	b := brokertest.Start(t)
	conn, _ := b.Connect()
	p, err := producer.New(t.Context(), conn, producer.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	var group sync.WaitGroup
	defer group.Wait()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	for range workers {
		group.Go(func() {
			for ctx.Err() == nil {
				conn, _ := b.Connect()
				config := worker.Config{Threads: 1, Lease: lease, NewSolver: func() worker.Solver {
					return solverFunc(func(in solver.Instance) { search(conn, in) })
				}}
				if w, err := worker.New(ctx, conn, config); err == nil {
					_ = w.Run(ctx) // an error is the death that the test asked for
				}
				conn.Close()
			}
		})
	}
	results, err := p.Solve(ctx, boards...)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// onlyPoisonFailed checks that the one board with a limit of 0 failed, and that all others did not.
func onlyPoisonFailed(t *testing.T, boards []solver.Instance, results []solver.Result, cause string) {
	t.Helper()
	for i, got := range results {
		if isPoison(boards[i]) && (got.Status != solver.Failed || !strings.Contains(got.Error, cause)) ||
			!isPoison(boards[i]) && got.Status == solver.Failed {
			t.Errorf("row %d: %+v", i, got)
		}
	}
}

func poisoned() []solver.Instance {
	boards := sample.New(1).Mixed(100)
	boards[50].Limit = solver.AtMost(0)
	return boards
}

func isPoison(in solver.Instance) bool { return in.Limit == solver.AtMost(0) }

func TestInstanceThatKillsWorkersFailsAlone(t *testing.T) {
	boards := poisoned()
	onlyPoisonFailed(t, boards, solve(t, boards, 2, time.Second, func(conn *nats.Conn, in solver.Instance) {
		if isPoison(in) {
			conn.Close()
		}
	}), "workers died")
}

func TestPanicFailsOneRow(t *testing.T) {
	boards := poisoned()
	onlyPoisonFailed(t, boards, solve(t, boards, 1, time.Hour, func(_ *nats.Conn, in solver.Instance) {
		if isPoison(in) {
			panic("out of luck")
		}
	}), "out of luck")
}

// A chunk that waited in a busy worker would outlive its lease and run twice.
func TestSearchesLongerThanTheLeaseRunOnce(t *testing.T) {
	const lease = 2 * time.Second
	random := sample.New(1)
	boards := []solver.Instance{random.Solvable(6, 6), random.Solvable(6, 6), random.Solvable(6, 6)}
	var searches atomic.Int64
	solve(t, boards, 2, lease, func(*nats.Conn, solver.Instance) {
		searches.Add(1)
		time.Sleep(3 * lease / 2) // the work itself
	})
	if got := searches.Load(); got != int64(len(boards)) {
		t.Errorf("%d searches for %d boards", got, len(boards))
	}
}
