package producer_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"go.uber.org/goleak"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
)

type sourceFunc func(*producer.Row) error

func (f sourceFunc) Read(row *producer.Row) error { return f(row) }

// A reading is a call that takes rows from a Source.
type reading func(context.Context, *producer.Producer, producer.Source) error

// eachReading runs a test for Run and for Submit, each on a server without workers.
func eachReading(t *testing.T, test func(*testing.T, *nats.Conn, *producer.Producer, reading)) {
	t.Helper()
	for name, call := range map[string]reading{
		"Run": func(ctx context.Context, p *producer.Producer, source producer.Source) error {
			return p.Run(ctx, source, newScript(t, 0))
		},
		"Submit": func(ctx context.Context, p *producer.Producer, source producer.Source) error {
			_, err := p.Submit(ctx, source, nil)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, conn := withoutWorkers(t)
			test(t, conn, p, call)
		})
	}
}

func TestABlockedReadIsLeftBehindAndIsTheLast(t *testing.T) {
	var late atomic.Int64
	eachReading(t, func(t *testing.T, _ *nats.Conn, p *producer.Producer, call reading) {
		t.Helper()
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		var reads atomic.Int64
		returned, board := make(chan struct{}), sample.New(1).Shuffled(3, 3)
		err := call(ctx, p, sourceFunc(func(row *producer.Row) error {
			switch read := reads.Add(1); {
			case read == 2:
				stop()
				<-returned
			case read > 2:
				late.Add(1)
			}
			row.Instance = board
			return nil
		}))
		close(returned)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
	// Once the servers are closed, the readers are the only goroutines left to end.
	check(t, goleak.Find(goleak.IgnoreAnyFunction("testing.(*T).Run")))
	if late.Load() > 0 {
		t.Errorf("Read was called %d times after the return", late.Load())
	}
}

func TestAReadThatDoesNotBlockIsWaitedFor(t *testing.T) {
	eachReading(t, func(t *testing.T, _ *nats.Conn, p *producer.Producer, call reading) {
		t.Helper()
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		reads, board := 0, sample.New(1).Shuffled(3, 3) // not atomic, so that the race detector sees a late Read
		err := call(ctx, p, sourceFunc(func(row *producer.Row) error {
			stop()
			row.Instance = board
			reads++
			return nil
		}))
		if !errors.Is(err, context.Canceled) || reads != 1 {
			t.Errorf("got %v after %d reads", err, reads)
		}
	})
}

// divertJobs keeps jobs from the work queue, and returns them with the way to let one in.
func divertJobs(t *testing.T, conn *nats.Conn) (jobs *nats.Subscription, admit func(*nats.Msg)) {
	t.Helper()
	js, err := jetstream.New(conn)
	check(t, err)
	stream, err := js.Stream(t.Context(), "FEWEST_JOBS")
	check(t, err)
	config := stream.CachedInfo().Config
	config.Subjects = []string{"late.fewest.jobs.>"}
	config.SubjectTransform = &jetstream.SubjectTransformConfig{Source: "late.>", Destination: ">"}
	_, err = js.UpdateStream(t.Context(), config)
	check(t, err)
	jobs, err = conn.SubscribeSync("fewest.jobs.>")
	check(t, err)
	return jobs, func(job *nats.Msg) {
		receipt, err := conn.RequestMsgWithContext(t.Context(), &nats.Msg{Subject: "late." + job.Subject, Header: job.Header, Data: job.Data})
		check(t, err)
		check(t, job.Respond(receipt.Data))
	}
}

func TestAJobOnItsWayDoesNotOutliveThePurge(t *testing.T) {
	eachReading(t, func(t *testing.T, conn *nats.Conn, p *producer.Producer, call reading) {
		t.Helper()
		jobs, admit := divertJobs(t, conn)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		ended := make(chan error, 1)
		go func() { ended <- call(ctx, p, newScript(t, 1)) }()
		job, err := jobs.NextMsgWithContext(t.Context())
		check(t, err)

		stop()
		select {
		case err := <-ended:
			t.Fatalf("it returned before the server had taken its job: %v", err)
		case <-time.After(100 * time.Millisecond): // the job's delay
		}
		admit(job)
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		if status, err := p.Status(t.Context()); err != nil || len(status.Queue) > 0 {
			t.Errorf("the queue holds %v (%v)", status.Queue, err)
		}
	})
}
