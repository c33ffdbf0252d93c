// Package worker takes chunks off a NATS work queue, solves them, stores the
// replies and only then acknowledges. A worker holds nothing that matters, so
// any number may join, leave or die at any time.
package worker

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// DefaultLease is how long a dead worker's chunk waits to be taken up again.
const DefaultLease = 10 * time.Second

// A Solver solves one instance at a time, as *solver.Solver does.
type Solver interface {
	Solve(ctx context.Context, in solver.Instance, timeout time.Duration) solver.Result
}

// Config configures a Worker. The zero value is ready to use.
type Config struct {
	// Name appears in replies and logs. The default is the host's name and the process id.
	Name string
	// Threads is the number of searches at a time; the default is all cores.
	// One more thread serves only cheap work.
	Threads int
	// Kinds is the games to serve; the default is all.
	Kinds []solver.Kind
	// Lease applies only if this worker is the first on its server. The default is DefaultLease.
	Lease time.Duration
	// NewSolver makes each thread's Solver. The default is solver.New with
	// the default memory for this many threads.
	NewSolver func() Solver
	Log       zerolog.Logger
	// LogResults logs each result as one event.
	LogResults bool
}

// A Worker serves one server's queue.
type Worker struct {
	config    Config
	queue     *queue.Queue
	withdrawn withdrawn
	counters  counters
	// suspecting is set while a suspect runs. One at a time makes it clear
	// which of them is to blame for a crash.
	suspecting atomic.Bool
	trouble    atomic.Value // a string: why the last reply was not stored
}

// New checks the server and creates the streams that it lacks.
func New(ctx context.Context, conn *nats.Conn, config Config) (*Worker, error) {
	q, err := queue.Open(ctx, conn, queue.Settings{})
	if err != nil {
		return nil, err
	}
	if config.Name == "" {
		host, _ := os.Hostname()
		config.Name = fmt.Sprintf("%s-%d", cmp.Or(host, "worker"), os.Getpid())
	}
	if config.Threads <= 0 {
		config.Threads = runtime.GOMAXPROCS(0)
	}
	if len(config.Kinds) == 0 {
		config.Kinds = solver.Kinds()
	}
	if config.NewSolver == nil {
		memory := solver.DefaultMemory(config.Threads)
		config.NewSolver = func() Solver { return solver.New(solver.Config{Memory: memory}) }
	}
	config.Lease = cmp.Or(config.Lease, DefaultLease)
	return &Worker{config: config, queue: q}, nil
}

// Name returns the worker's name.
func (w *Worker) Name() string { return w.config.Name }

// Run serves until ctx ends, then hands unfinished work back and returns nil.
// It outlasts outages of the server, and fails if the connection is closed.
func (w *Worker) Run(ctx context.Context) error {
	roll, err := w.queue.OnRollCall(w.presence)
	if err != nil {
		return err
	}
	defer roll.Unsubscribe() //nolint:errcheck // fails only on a closed connection
	notices, err := w.queue.OnWithdrawn(w.withdrawn.add)
	if err != nil {
		return err
	}
	defer notices.Unsubscribe() //nolint:errcheck // as above

	c := &crew{cutOff: make(chan struct{})}
	defer c.chores.Wait()
	group, serving := errgroup.WithContext(ctx)
	context.AfterFunc(serving, func() {
		if w.queue.Err() != nil {
			close(c.cutOff)
		}
	})
	group.Go(func() error { return w.newPool(c, 1, thread{spare: true}, queue.Quick, queue.Brief).run(serving) })
	group.Go(func() error {
		return w.newPool(c, w.config.Threads, thread{}, queue.Returned, queue.Quick, queue.Brief, queue.Slow, queue.Suspect).run(serving)
	})
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

func (w *Worker) presence() queue.Presence {
	p := queue.Presence{Name: w.config.Name, Threads: w.config.Threads, Busy: int(w.counters.busy.Load())}
	p.Trouble, _ = w.trouble.Load().(string)
	for _, kind := range w.config.Kinds {
		p.Kinds = append(p.Kinds, kind.String())
	}
	return p
}
