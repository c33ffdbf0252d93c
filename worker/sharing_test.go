package worker

// These tests run whole workers on a real server in virtual time, with a solver that only sleeps.

import (
	"context"
	"fmt"
	"math"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/broker"
	"github.com/fewest/fewest/internal/broker/brokertest"
	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// A sleepyFleet may have six consumers, the most that one game can need.
type sleepyFleet struct {
	*rig
	broker *broker.Broker

	mu       sync.Mutex
	batches  []sleepyBatch
	searched map[string]time.Duration
}

type sleepyBatch struct {
	name string
	work time.Duration // of each job
}

func inVirtualTime(t *testing.T, test func(*sleepyFleet)) {
	t.Helper()
	fleettest.Bubble(t, func(t *testing.T) {
		t.Helper()
		f := &sleepyFleet{rig: &rig{t: t}, broker: brokertest.Start(t), searched: map[string]time.Duration{}}
		f.open(f.connect())
		f.reconfigure("FEWEST_JOBS", func(config *jetstream.StreamConfig) { config.MaxConsumers = 6 })
		test(f)
	})
}

func (f *sleepyFleet) connect() *nats.Conn {
	conn, err := f.broker.Connect()
	check(f.t, err)
	f.t.Cleanup(conn.Close)
	return conn
}

// startWorkers starts workers of two threads.
func (f *sleepyFleet) startWorkers(workers int) {
	for range workers {
		w, err := New(f.t.Context(), f.connect(), Config{Threads: 2, NewSolver: func() Solver { return f }})
		check(f.t, err)
		f.background(func(ctx context.Context) { _ = w.Run(ctx) })
	}
}

// submit queues jobs of one board, whose limit tells Solve which batch it is of.
func (f *sleepyFleet) submit(batch string, priority queue.Priority, jobs int, work time.Duration) {
	board := sample.New(1).Solvable(3, 3)
	f.mu.Lock()
	board.Limit, f.batches = solver.AtMost(len(f.batches)), append(f.batches, sleepyBatch{batch, work})
	f.mu.Unlock()
	for row := range jobs {
		job := queue.Job{Route: puzzles(queue.Slow), Batch: batch, Tag: "0", Patience: time.Hour}
		job.Priority, job.Chunk = priority, queue.AppendInstance(queue.AppendText(queue.AppendNumber(nil, row), ""), &board)
		check(f.t, f.queue.PublishJob(f.t.Context(), job))
	}
}

func (f *sleepyFleet) Solve(ctx context.Context, in solver.Instance, _ time.Duration) solver.Result {
	at, _ := in.Limit.Moves()
	f.mu.Lock()
	batch := f.batches[at]
	f.mu.Unlock()
	if queue.Pause(ctx, batch.work) == nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.searched[batch.name] += batch.work
	}
	return solver.Result{Status: solver.GaveUp}
}

func (f *sleepyFleet) seconds(batch string) float64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.searched[batch].Seconds()
}

func TestHeavyBatchesShareTheSearchTimeByPriority(t *testing.T) {
	for priority, want := range map[queue.Priority]struct{ ratio, within float64 }{queue.Normal: {1, 0.1}, queue.High: {4, 0.2}} {
		inVirtualTime(t, func(f *sleepyFleet) {
			f.submit("first", queue.Normal, 200, 500*time.Millisecond)
			f.submit("second", priority, 100, 2*time.Second)
			f.startWorkers(2)
			time.Sleep(40 * time.Second)
			first, second := f.seconds("first"), f.seconds("second")
			if math.Abs(second/first/want.ratio-1) > want.within || first+second < 150 {
				f.t.Errorf("of 160 s, a normal batch had %v s and a %v one behind it %v s", first, priority, second)
			}
		})
	}
}

func TestASmallBatchPassesLargeOnes(t *testing.T) {
	inVirtualTime(t, func(f *sleepyFleet) {
		for i := range 16 {
			f.submit(fmt.Sprint("large", i), queue.Normal, 20, time.Second)
		}
		f.startWorkers(2)
		time.Sleep(10 * time.Second)
		f.submit("small", queue.Normal, 5, 100*time.Millisecond)
		time.Sleep(10 * time.Second) // a round of turns takes 8 s, and the large batches need 70
		if got := f.seconds("small"); got != 0.5 {
			f.t.Errorf("the small batch has had %v of its 0.5 s", got)
		}
	})
}

func TestAThousandBatchesAllGetAnEarlyTurn(t *testing.T) {
	inVirtualTime(t, func(f *sleepyFleet) {
		const batches, threads, work = 1000, 4, 20 * time.Millisecond
		f.submit("large", queue.Normal, 500, time.Second)
		for i := range batches {
			f.submit(fmt.Sprint(i), queue.Normal, 1, work)
		}
		f.startWorkers(threads / 2)
		time.Sleep(2 * batches * work / threads)
		for i := range batches {
			if f.seconds(fmt.Sprint(i)) == 0 {
				f.t.Fatalf("batch %d has not had its turn", i)
			}
		}
	})
}

func TestAnIdleWorkerSendsAboutARequestASecond(t *testing.T) {
	inVirtualTime(t, func(f *sleepyFleet) {
		f.startWorkers(1)
		for _, lane := range []queue.Lane{queue.Quick, queue.Brief, queue.Slow} {
			f.publishRows("a", puzzles(lane))
		}
		time.Sleep(time.Second)
		if flows, err := f.queue.Flows(f.t.Context()); err != nil || len(flows) > 0 {
			f.t.Errorf("the first jobs of their routes are still queued: %v (%v)", flows, err)
		}
		requests := f.watch("$JS.API.>")
		time.Sleep(100 * time.Second)
		if got := f.seen(requests); got == 0 || got > 120 {
			f.t.Errorf("%d requests in 100 s", got)
		}
	})
}

func TestWithdrawnBatchesAreRememberedForAMinuteAndThenDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r activeWork
		for i := range 600 {
			r.withdraw(fmt.Sprint(i))
			time.Sleep(time.Second)
			if !r.isWithdrawn(fmt.Sprint(max(i-58, 0))) || r.isWithdrawn(fmt.Sprint(i-61)) || len(r.withdrawn[0])+len(r.withdrawn[1]) > 125 {
				t.Fatalf("after %d s it has %v", i, r.withdrawn)
			}
		}
		if r.readmit("599"); r.isWithdrawn("599") {
			t.Error("a batch that is tried again is still withdrawn")
		}
	})
}
