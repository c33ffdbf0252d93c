// Package simulation tests the fleet under faults, in virtual time. Producers
// and workers run through their public API, on the harness in internal/fleettest.
package simulation

import (
	"context"
	"fmt"
	"io"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// A fleet adds producers and workers to the harness.
type fleet struct {
	*fleettest.Fleet
	t     *testing.T
	names map[string]int // how many processes of each role have started
}

func simulate(t *testing.T, test func(f *fleet)) {
	t.Helper()
	fleettest.Run(t, func(t *testing.T, f *fleettest.Fleet) {
		t.Helper()
		test(&fleet{f, t, map[string]int{}})
	})
}

func (f *fleet) name(role string) string {
	f.names[role]++
	return fmt.Sprint(role, f.names[role])
}

// startWorker starts a worker, by default with one thread and the harness's solver.
func (f *fleet) startWorker(config worker.Config) *fleettest.Process {
	return f.Start(f.name("worker"), func(ctx context.Context, p *fleettest.Process, conn *nats.Conn) error {
		config.Name, config.Log, config.Threads = p.Name, p.Log, max(config.Threads, 1)
		config.NewSolver = func() worker.Solver { return p.NewSolver() }
		w, err := worker.New(ctx, conn, config)
		if err != nil {
			return err
		}
		return w.Run(ctx)
	})
}

// startProducer starts a process that uses a Producer.
func (f *fleet) startProducer(config producer.Config, use func(context.Context, *producer.Producer) error) *fleettest.Process {
	return f.Start(f.name("producer"), func(ctx context.Context, p *fleettest.Process, conn *nats.Conn) error {
		config.Log = p.Log
		prod, err := producer.New(ctx, conn, config)
		if err != nil {
			return err
		}
		return use(ctx, prod)
	})
}

// openStreams makes the streams, as fewest broker does with its flags.
func (f *fleet) openStreams(settings queue.Settings) {
	f.t.Helper()
	f.Operate(func(js jetstream.JetStream) error {
		_, err := queue.Open(f.t.Context(), js.Conn(), queue.Config{Settings: settings})
		return err
	})
}

// messages counts what a stream holds.
func (f *fleet) messages(name string) (count uint64) {
	f.t.Helper()
	f.Operate(func(js jetstream.JetStream) error {
		if stream, err := js.Stream(f.t.Context(), name); err == nil { // one that was deleted holds nothing
			count = stream.CachedInfo().State.Msgs
		}
		return nil
	})
	return count
}

// The names of the streams.
const (
	jobs    = "FEWEST_JOBS"
	results = "FEWEST_RESULTS"
	batches = "FEWEST_BATCHES"
)

// An inputRow is a row, and the time before which a source does not have it.
type inputRow struct {
	producer.Row
	due time.Time
}

// A source yields rows as they fall due.
type source struct{ rows []inputRow }

func (s *source) Read(row *producer.Row) error {
	if len(s.rows) == 0 {
		return io.EOF
	}
	time.Sleep(time.Until(s.rows[0].due))
	*row, s.rows = s.rows[0].Row, s.rows[1:]
	return nil
}

// An outputRow is what a user sees of an answer.
type outputRow struct {
	index  int64
	id     string
	result solver.Result
}

// An output collects answers, as a file does that outlives its producer.
type output struct {
	mu   sync.Mutex
	rows []outputRow
}

func (o *output) Write(answer *producer.Answer) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.rows = append(o.rows, outputRow{answer.Index, string(answer.Row.ID), answer.Result})
	return nil
}

func (*output) Flush() error { return nil }

func (o *output) written() []outputRow {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.rows
}

// undisturbed returns the output that these rows must get.
func (f *fleet) undisturbed(rows []inputRow) []outputRow {
	want := make([]outputRow, len(rows))
	for i, row := range rows {
		want[i] = outputRow{int64(i), string(row.ID), solver.Result{Status: solver.Invalid, Error: row.Invalid}}
		if row.Invalid == "" {
			want[i].result = f.Answer(row.Instance)
		}
	}
	return want
}

// beginsLike checks that the rows written so far are the first of those wanted.
func (f *fleet) beginsLike(got, want []outputRow) {
	f.t.Helper()
	if len(got) > len(want) {
		f.t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			f.t.Fatalf("row %d is %+v, want %+v", i, got[i], want[i])
		}
	}
}

func (f *fleet) equals(got, want []outputRow) {
	f.t.Helper()
	if f.beginsLike(got, want); len(got) < len(want) {
		f.t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
}
