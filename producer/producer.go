// Package producer sends instances to workers through NATS and returns one
// answer for each, in order.
//
// Inside, a chunk is solved at least once. A result is the same whoever finds
// it, so the producer drops repeats and sends again what was lost.
package producer

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/user"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

const (
	// DefaultTimeout is how long a worker searches one instance.
	DefaultTimeout = time.Minute
	// NoTimeout lets a search take as long as it needs.
	NoTimeout time.Duration = -1
	// DefaultWindow is the bytes of rows that may wait for an earlier one.
	DefaultWindow = 64 << 20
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
	// ErrVersion means that a stream, batch or reply is of another release's protocol.
	ErrVersion = queue.ErrVersion
	// ErrRefused means that a worker could not read one of the batch's jobs.
	ErrRefused = queue.ErrRefused
)

// A Priority is a batch's claim on the threads. Its text is low, normal or high.
type Priority = queue.Priority

// Batches with work waiting share the search time 1 : 4 : 16.
const (
	Low    = queue.Low
	Normal = queue.Normal
	High   = queue.High
)

// A Row is one record of the input. Only its Instance and ID reach a worker.
type Row struct {
	Instance solver.Instance
	// ID is a JSON value that names the row in workers' logs. It may be empty.
	ID []byte
	// Invalid, if set, says why the record holds no instance. The row keeps
	// its place, and is answered as solver.Invalid with its File and Line.
	Invalid string
	File    string
	Line    int64
	// Checked vouches that Instance has passed Validate, which spares doing so again.
	Checked bool
	// Note is the caller's own, and comes back with the answer.
	Note []byte
	// Known, if it has a Status, is Run's answer for the row, with no search. Submit ignores it.
	Known solver.Result
	// Pause says that the next row may be long in coming, so this one leaves at once.
	// Otherwise it waits for company, a hundredth of a second at most.
	Pause bool
}

// An Answer is a row and its result.
type Answer struct {
	Batch  string
	Index  int64
	Row    Row
	Result solver.Result
	Worker string // empty if the row needed none
}

// A Source yields rows.
type Source interface {
	// Read fills in the next row, or returns io.EOF. The row is copied before
	// the next call. No Read starts once Run or Submit has returned, and they wait
	// for one in progress unless it blocks for a fifth of a second.
	Read(*Row) error
}

// A Sink takes answers in the order of their rows.
type Sink interface {
	// Write must copy the byte slices that it keeps.
	Write(*Answer) error
	// Flush is called whenever no further answer is ready.
	Flush() error
}

// Config configures a Producer. The zero value is ready to use.
type Config struct {
	// Timeout bounds each instance's search. The default is DefaultTimeout.
	Timeout time.Duration
	// LengthOnly treats every row as if its Instance had LengthOnly set: a solved
	// row's Moves are then a shortest solution, but not always the same one.
	LengthOnly bool
	// Analyze and BestEffort set those fields of every row's Instance.
	Analyze, BestEffort bool
	// Window bounds the bytes of rows between Source and Sink. The default is DefaultWindow.
	Window int64
	// FirstIndex is the index of the first row of Run, for a batch that continues another.
	FirstIndex int64
	Log        zerolog.Logger
	// Name and Owner label each batch for Status. The default Owner is user@host.
	Name, Owner string
	Priority    Priority
	// Namespace is the fleet to use; the default is the server's plain one.
	Namespace string
	// ReadOnly is for a Producer that only looks, as Status does. It makes no stream.
	ReadOnly bool
	// OnSearch, if set, hears about twice a second how each long search of a batch stands.
	OnSearch func(Search)
}

// A Search describes a puzzle search that has proved long, and that threads share.
type Search = queue.Search

// A Producer runs batches on one server. It is safe for concurrent use.
type Producer struct {
	config Config
	queue  *queue.Queue
	sizer  sizer
	// tallies spares Status reading the same replies again.
	tallies tallies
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

func (p *Producer) newManifest() queue.Manifest {
	c := p.config
	return queue.Manifest{
		Created: p.queue.Now(), TimeoutMs: queue.Milliseconds(c.Timeout), LengthOnly: c.LengthOnly,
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
	return r.run(ctx, sink, func(ctx context.Context) error {
		return paginate(ctx, p.withDetails(source), p.config.FirstIndex, func(pg *page) error { return r.admit(ctx, pg) })
	})
}

// withDetails returns a source whose rows ask for the details that the Config does.
func (p *Producer) withDetails(source Source) Source {
	if !p.config.Analyze && !p.config.BestEffort {
		return source
	}
	return detailed{source, &p.config}
}

type detailed struct {
	Source
	config *Config
}

func (d detailed) Read(row *Row) error {
	err := d.Source.Read(row)
	in := &row.Instance
	in.Analyze, in.BestEffort = in.Analyze || d.config.Analyze, in.BestEffort || d.config.BestEffort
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
