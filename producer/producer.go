// Package producer sends instances to workers through NATS and returns one
// answer for each, in order.
//
// Inside, a chunk is solved at least once. A result is the same whoever finds
// it, so the producer drops repeats and sends again what was lost. It verifies
// every result, and treats one that cannot be right as lost.
package producer

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/user"
	"sync"

	"github.com/nats-io/nats.go"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// The reasons why a batch has no results to give. Match them with errors.Is.
var (
	ErrUnknownBatch = queue.ErrUnknownBatch
	ErrExpired      = queue.ErrExpired
	ErrCancelled    = queue.ErrCancelled
)

// The reasons why a server will not serve. Match them with errors.Is. The error
// itself names the permission or the limit to change.
var (
	ErrDenied    = queue.ErrDenied
	ErrLimit     = queue.ErrLimit
	ErrStoreFull = queue.ErrStoreFull
	// ErrVersion means that a stream or a batch is of another release.
	ErrVersion = queue.ErrVersion
	// ErrRefused means that no worker can read the batch's jobs.
	ErrRefused = queue.ErrRefused
)

// A Producer runs batches on one server. It is safe for concurrent use.
type Producer struct {
	config Config
	queue  *queue.Queue
	sizer  sizer
}

// New checks the server and creates the streams that it lacks. It waits out
// outages until ctx ends. The Producer lasts only as long as conn: see connect.Dial.
func New(ctx context.Context, conn *nats.Conn, config Config) (*Producer, error) {
	q, err := queue.Open(ctx, conn, queue.Config{Namespace: queue.Namespace(config.Namespace), ReadOnly: config.ReadOnly, Log: config.Log})
	if err != nil {
		return nil, err
	}
	config.Timeout = max(0, cmp.Or(config.Timeout, DefaultTimeout))
	config.Window = max(1, cmp.Or(config.Window, DefaultWindow))
	return &Producer{config: config, queue: q, sizer: sizer{queue: q}}, nil
}

// Refusals lists what the server is refusing the Producer, each with the limit or permission to change.
func (p *Producer) Refusals() []string { return p.queue.Refusals() }

// ask returns the answer to a question for the server, and outlasts its outages.
func ask[T any](ctx context.Context, q *queue.Queue, question func() (T, error)) (answer T, err error) {
	err = q.Retry(ctx, func() (err error) {
		answer, err = question()
		return err
	})
	return answer, err
}

func (p *Producer) newManifest() queue.Manifest {
	c := p.config
	return queue.Manifest{
		Created: p.queue.Now(), TimeoutMs: queue.Milliseconds(c.Timeout),
		Name: c.Name, Owner: cmp.Or(c.Owner, defaultOwner()), Priority: c.Priority,
	}
}

var defaultOwner = sync.OnceValue(func() string {
	name := os.Getenv("USER")
	if account, err := user.Current(); err == nil {
		name = account.Username
	}
	host, _ := os.Hostname()
	return cmp.Or(name, "unknown") + "@" + cmp.Or(host, "unknown")
})

// Run solves every row of source and writes the answers to sink. It waits for
// workers and outlasts their deaths and the server's outages. If source fails,
// the rows before the fault are still answered.
func (p *Producer) Run(ctx context.Context, source Source, sink Sink) error {
	r := p.newRun(p.queue.NewBatchID(), p.newManifest(), p.config.FirstIndex)
	defer r.cleanUp(ctx)
	err := r.run(ctx, sink, func(ctx context.Context) error {
		return paginate(ctx, source, p.config.options(), p.config.FirstIndex, func(pg *page) error { return r.admit(ctx, pg) })
	})
	if err == nil && r.announced.Load() {
		_ = p.queue.Notify(queue.Finished, r.batch, "") // if it is lost, a few checkpoints stay until they expire
	}
	return err
}

// Solve is Run for instances that are at hand.
func (p *Producer) Solve(ctx context.Context, instances ...solver.Instance) ([]solver.Result, error) {
	list := &list{instances: instances}
	err := p.Run(ctx, list, list)
	return list.results, err
}

type list struct {
	instances []solver.Instance
	results   []solver.Result
}

func (l *list) Read(row *Row) error {
	if len(l.instances) == 0 {
		return io.EOF
	}
	*row, l.instances = Row{Instance: l.instances[0]}, l.instances[1:]
	return nil
}

func (l *list) Write(answer *Answer) error {
	l.results = append(l.results, answer.Result)
	return nil
}

func (*list) Flush() error { return nil }
