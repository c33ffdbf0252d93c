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
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// DefaultLease is how long a dead worker's chunk waits to be taken up again.
const DefaultLease = 10 * time.Second

// DefaultSlice is the longest that a long search keeps a thread from other batches.
const DefaultSlice = 500 * time.Millisecond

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
	// Lease applies to each lane that this worker is the first to serve. The default is DefaultLease.
	Lease time.Duration
	// Slice is the longest that a thread works on a part of a long search. A search is long
	// after half of it, or a tenth if no board waits behind it. The default is DefaultSlice.
	Slice time.Duration
	// NewSolver makes each thread's Solver. The default is solver.New with
	// the default memory for this many threads.
	NewSolver func() Solver
	// CheckpointDir is a folder that keeps a copy of each long search's checkpoint,
	// for a server that keeps nothing, as that of package local. The default is none.
	CheckpointDir string
	// Namespace is the fleet to serve; the default is the server's plain one.
	Namespace string
	Log       zerolog.Logger
	// LogResults logs each result as one event.
	LogResults bool
}

// The errors of New and Run that callers can match with errors.Is.
var (
	// ErrDenied and ErrLimit come with the permission or the limit to change.
	ErrDenied = queue.ErrDenied
	ErrLimit  = queue.ErrLimit
	// ErrVersion means that the server's streams are of another release's protocol.
	ErrVersion = queue.ErrVersion
)

// A Worker serves one server's queue.
type Worker struct{ runner runner }

// New checks the server and creates the streams that it lacks. It waits out
// outages until ctx ends. The Worker lasts only as long as conn: see connect.Dial.
func New(ctx context.Context, conn *nats.Conn, config Config) (*Worker, error) {
	q, err := queue.Open(ctx, conn, queue.Config{Namespace: queue.Namespace(config.Namespace), Log: config.Log})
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
		config.NewSolver = func() Solver { return solver.New(solver.Config{Solvers: config.Threads}) }
	}
	config.Lease, config.Slice = cmp.Or(config.Lease, DefaultLease), max(cmp.Or(config.Slice, DefaultSlice), 10)
	return &Worker{runner{
		config: config, queue: q, searches: searches{news: make(chan struct{}, 1)},
		checkpoints: checkpointStore{queue: q, folder: config.CheckpointDir, log: config.Log},
	}}, nil
}

// Name returns the worker's name.
func (w *Worker) Name() string { return w.runner.config.Name }

// Refusals lists what the server is refusing the worker, each with the limit or
// permission to change. It may be called while the Worker runs.
func (w *Worker) Refusals() []string { return w.runner.queue.Refusals() }

// Run serves until ctx ends, then hands unfinished work back and returns nil.
// It outlasts outages of the server, and fails if the connection is closed.
func (w *Worker) Run(ctx context.Context) error {
	r, q := &w.runner, w.runner.queue
	if !slices.ContainsFunc(r.config.Kinds, queue.HasParts) {
		r.searches.ignoreCalls()
	}
	d := newDispatcher(newFetcher(q, queue.Routes(r.config.Kinds), r.config.Lease, func(d *queue.Delivery) { r.decline(ctx, d) }), r)
	r.handedBack = func() { d.outdated.Store(true) }
	unsubscribe, err := q.Attend(w.presence, map[queue.Notice]func(string, queue.Priority){
		queue.Queued:    d.hearQueued,
		queue.Wanted:    r.searches.hear,
		queue.Withdrawn: func(batch string, _ queue.Priority) { r.active.withdraw(batch) },
		queue.Finished: func(batch string, _ queue.Priority) {
			for _, key := range r.checkpoints.release(batch) {
				r.checkpoints.drop(ctx, key)
			}
		},
		queue.Abandoned: func(batch string, _ queue.Priority) { r.active.stop(batch) },
	})
	defer unsubscribe()
	if err != nil {
		return err
	}

	var sweeping sync.WaitGroup
	defer sweeping.Wait()
	serving, stop := context.WithCancel(ctx)
	defer stop()
	s := &sweeper{runner: r, stored: map[string]bool{}, rescue: func(routes []queue.Route) { d.post(serving, func() { d.orphaned = routes }) }}
	sweeping.Go(func() { s.run(serving) })

	if err := d.run(serving); ctx.Err() == nil {
		return err
	}
	return nil
}

func (w *Worker) presence() queue.Presence {
	r := &w.runner
	p := queue.Presence{
		Name: r.config.Name, Threads: r.config.Threads, Busy: int(r.counters.busy.Load()), Held: r.counters.held.Load(),
		Trouble: r.trouble(), Refusals: w.Refusals(), Batches: r.active.threads(),
		Searches: r.searches.describe(),
	}
	for _, kind := range r.config.Kinds {
		p.Kinds = append(p.Kinds, kind.String())
	}
	return p
}
