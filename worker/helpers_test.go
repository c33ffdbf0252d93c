package worker

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/broker/brokertest"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// patience only ends a test that would hang.
const patience = time.Minute

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(patience):
		t.Fatal("nothing came")
	}
	return value
}

// A rig is a real server, on which one part of a worker runs alone.
type rig struct {
	t     *testing.T
	conn  *nats.Conn
	js    jetstream.JetStream
	queue *queue.Queue
}

func newRig(t *testing.T) *rig {
	t.Helper()
	t.Parallel()
	r := &rig{t: t}
	r.open(brokertest.Connect(t))
	return r
}

func (r *rig) open(conn *nats.Conn) {
	r.t.Helper()
	js, err := jetstream.New(conn)
	check(r.t, err)
	q, err := queue.Open(r.t.Context(), conn, queue.Config{Settings: queue.Settings{InMemory: true}})
	check(r.t, err)
	r.conn, r.js, r.queue = conn, js, q
}

func (r *rig) reconfigure(name string, change func(*jetstream.StreamConfig)) {
	r.t.Helper()
	stream, err := r.js.Stream(r.t.Context(), name)
	check(r.t, err)
	config := stream.CachedInfo().Config
	change(&config)
	_, err = r.js.UpdateStream(r.t.Context(), config)
	check(r.t, err)
}

// background runs a part until the test ends.
func (r *rig) background(run func(context.Context)) {
	var running sync.WaitGroup
	running.Go(func() { run(r.t.Context()) })
	r.t.Cleanup(running.Wait)
}

func puzzles(lane queue.Lane) queue.Route { return queue.Route{Kind: solver.Puzzle, Lane: lane} }

// publish queues jobs of two tasks each.
func (r *rig) publish(batch string, lane queue.Lane, jobs int) {
	r.t.Helper()
	for range jobs {
		r.publishRows(batch, puzzles(lane), 0, 1)
	}
}

// publishRows queues one job.
func (r *rig) publishRows(batch string, route queue.Route, rows ...int) {
	r.t.Helper()
	board := sample.New(1).Solvable(3, 3)
	var chunk []byte
	for _, index := range rows {
		chunk = queue.AppendInstance(queue.AppendText(queue.AppendNumber(chunk, index), ""), &board)
	}
	check(r.t, r.queue.PublishJob(r.t.Context(), queue.Job{Route: route, Batch: batch, Tag: "0", Chunk: chunk}))
}

func (r *rig) take(lane queue.Lane) *queue.Delivery {
	r.t.Helper()
	consumer, err := r.queue.Consumer(r.t.Context(), puzzles(lane), time.Hour)
	check(r.t, err)
	d, err := consumer.Take(r.t.Context(), patience)
	check(r.t, err)
	return d
}

// queued counts a batch's jobs in a lane, running or not.
func (r *rig) queued(batch string, lane queue.Lane) uint64 {
	r.t.Helper()
	flows, err := r.queue.Flows(r.t.Context())
	check(r.t, err)
	return flows[queue.Flow{Route: puzzles(lane), Batch: batch}]
}

// watch returns the messages on a subject from now on.
func (r *rig) watch(subject string) *nats.Subscription {
	r.t.Helper()
	sub, err := r.conn.SubscribeSync(subject)
	check(r.t, err)
	return sub
}

// seen counts what a watch has had of all that the connection has sent.
func (r *rig) seen(sub *nats.Subscription) int {
	r.t.Helper()
	check(r.t, r.conn.Flush())
	count, _, err := sub.Pending()
	check(r.t, err)
	return count
}
