//go:build unix

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// roles are the processes that the benchmark runs beside fewest. Each takes one argument.
var roles = map[string]func(ctx context.Context, argument string) error{
	"crowds": writeHardBoards,
	"single": solveSingly, "echo": solveByEcho, "store": watchStore,
	"simulate":    simulation{workers: simulatedWorkers}.run,
	"simulate500": simulation{workers: 500, board: largeFleetBoard}.run, "simulate1000": simulation{workers: 1000, board: largeFleetBoard}.run,
	"split64": simulation{workers: 64, split: true}.run, "split256": simulation{workers: 256, split: true}.run,
}

// newOutput writes rows as fewest does, but keeps no summary.
func newOutput() *write.Writer {
	writer, err := write.NewWriter(os.Stdout, write.Options{Format: "jsonl"})
	must(err)
	return writer
}

// solveEmbedded is fewest solve with other workers. It calls beside before it starts.
func solveEmbedded(ctx context.Context, path string, config worker.Config, beside func(*nats.Conn)) error {
	reader, err := read.Open([]string{path}, read.Options{})
	must(err)
	fleet, err := local.Start(ctx, config)
	must(err)
	defer fleet.Close()
	p, err := producer.New(ctx, fleet.Conn(), producer.Config{})
	must(err)
	beside(fleet.Conn())
	out := newOutput()
	return errors.Join(p.Run(ctx, reader, out), out.Close())
}

// echo answers at once, with a letter for each cell.
type echo struct{}

var echoed = strings.Repeat("D", solver.MaxMarbleSide*solver.MaxMarbleSide)

func (echo) Solve(_ context.Context, in solver.Instance, _ time.Duration) solver.Result {
	// The producer would refuse moves that are made up, so the text goes as the cause of giving up.
	return solver.Result{Status: solver.GaveUp, Error: echoed[:len(in.Cells)]}
}

// solveByEcho is the ceiling: the same files, chunks and queue, and no search.
func solveByEcho(ctx context.Context, path string) error {
	return solveEmbedded(ctx, path, worker.Config{NewSolver: func() worker.Solver { return echo{} }}, func(*nats.Conn) {})
}

// watchStore solves a file and says the most megabytes that the streams held.
func watchStore(ctx context.Context, path string) error {
	var peak atomic.Uint64
	defer func() { fmt.Fprintln(os.Stderr, float64(peak.Load())/1e6) }()
	return solveEmbedded(ctx, path, worker.Config{}, func(conn *nats.Conn) {
		js, err := jetstream.New(conn)
		must(err)
		go func() {
			for range time.Tick(10 * time.Millisecond) {
				if info, err := js.AccountInfo(ctx); err == nil {
					peak.Store(max(peak.Load(), info.Memory+info.Store))
				}
			}
		}()
	})
}

// A waiter takes as long over a board as it is told to, or else as the producer expects, without computing.
type waiter struct {
	board, owed time.Duration
	total       *atomic.Int64
}

// Solve sleeps off its debt in lumps, since a short sleep overshoots by much.
func (w *waiter) Solve(ctx context.Context, in solver.Instance, timeout time.Duration) solver.Result {
	expected, _ := in.Effort()
	expected = cmp.Or(w.board, expected)
	w.total.Add(int64(expected))
	w.owed += expected
	if w.owed > 5*time.Millisecond {
		start := time.Now()
		time.Sleep(w.owed)
		w.owed -= time.Since(start)
	}
	return echo{}.Solve(ctx, in, timeout)
}

// A simulation is a number of workers whose solvers are waiters or, to split a search, sloths.
type simulation struct {
	workers int
	board   time.Duration
	split   bool
}

// run serves until SIGTERM, and says the seconds of search that it stood for.
func (s simulation) run(ctx context.Context, url string) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()
	var total atomic.Int64
	var group errgroup.Group
	newSolver := func() worker.Solver { return &waiter{board: s.board, total: &total} }
	if s.split {
		simulatedPace()
		newSolver = func() worker.Solver { return newSloth(func(d time.Duration) { total.Add(int64(d)) }) }
	}
	for range s.workers {
		conn, err := nats.Connect(url)
		must(err)
		w, err := worker.New(ctx, conn, worker.Config{Threads: 1, NewSolver: newSolver})
		must(err)
		group.Go(func() error { return w.Run(ctx) })
	}
	fmt.Fprintln(os.Stderr, `{"message":"worker ready"}`)
	err := group.Wait()
	fmt.Fprint(os.Stderr, time.Duration(total.Load()).Seconds())
	return err
}
