package producer_test

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/broker/brokertest"
	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// stuckOnRow returns a solver that does not end the search of one row while stuck is set.
func stuckOnRow(row int, stuck *atomic.Bool) solverFunc {
	stuck.Store(true)
	return func(ctx context.Context, in solver.Instance) solver.Result {
		for numberOf(in) == row && stuck.Load() && ctx.Err() == nil {
			time.Sleep(time.Second) // in virtual time
		}
		return solvedInThree
	}
}

func awaitAnswered(t *testing.T, p *producer.Producer, id string, rows int64) producer.BatchStatus {
	t.Helper()
	for range 100 {
		batch, err := p.Batch(t.Context(), id)
		check(t, err)
		if batch.Answered == rows {
			return batch
		}
		time.Sleep(time.Second) // in virtual time
	}
	t.Fatalf("the batch never had %d answers", rows)
	return producer.BatchStatus{}
}

func TestCancelKeepsAnswersAndOnlyDeleteRemovesThem(t *testing.T) {
	var stuck atomic.Bool
	inVirtualTime(t, stuckOnRow(1, &stuck), func(t *testing.T, p *producer.Producer, _ *nats.Conn, _ *bytes.Buffer) {
		ctx, stored := t.Context(), numbered(3)
		id, err := p.Submit(ctx, stored, nil)
		check(t, err)
		awaitAnswered(t, p, id, 2)
		check(t, p.Cancel(ctx, id))
		if batch := awaitAnswered(t, p, id, 2); batch.State != producer.Cancelled || !errors.Is(p.Results(ctx, id, stored), producer.ErrCancelled) {
			t.Errorf("after Cancel it is %+v", batch)
		}
		if missing, err := p.PartialResults(ctx, id, stored); err != nil || missing != 1 {
			t.Errorf("%d rows are missing: %v", missing, err)
		}
		stored.expect(t, solvedInThree, solvedInThree)

		time.Sleep(2 * time.Second) // the worker notices
		stuck.Store(false)
		if rows, err := p.Retry(ctx, id); err != nil || rows != 1 {
			t.Errorf("retried %d rows: %v", rows, err)
		}
		awaitAnswered(t, p, id, 3)
		check(t, errors.Join(p.Cancel(ctx, id), p.Results(ctx, id, stored)))
		stored.expect(t, solvedInThree, solvedInThree, solvedInThree)

		check(t, p.Delete(ctx, id))
		if status, err := p.Status(ctx); err != nil || len(status.Batches) > 0 || !errors.Is(p.Results(ctx, id, stored), producer.ErrUnknownBatch) {
			t.Errorf("after Delete the server has %+v (%v)", status.Batches, err)
		}
	})
}

func TestALiveBatchWhoseManifestIsRefusedIsNotAbandoned(t *testing.T) {
	var stuck atomic.Bool
	inVirtualTime(t, stuckOnRow(1, &stuck), func(t *testing.T, p *producer.Producer, conn *nats.Conn, _ *bytes.Buffer) {
		ctx, run, ended := t.Context(), numbered(3), make(chan error)
		go func() { ended <- p.Run(ctx, run, run) }()
		time.Sleep(time.Second / 5) // it has stored its first manifest
		js, err := jetstream.New(conn)
		check(t, err)
		stream, err := js.Stream(ctx, "FEWEST_BATCHES")
		check(t, err)
		config := stream.CachedInfo().Config
		config.MaxBytes = int64(stream.CachedInfo().State.Bytes) + 1
		_, err = js.UpdateStream(ctx, config)
		check(t, err)

		time.Sleep(time.Minute)
		status, err := p.Status(ctx)
		if err != nil || len(status.Batches) != 1 || status.Batches[0].State != producer.Running || status.Batches[0].Answered != 2 || status.Batches[0].Threads != 1 {
			t.Errorf("the batches are %+v (%v)", status.Batches, err)
		}
		stuck.Store(false)
		check(t, <-ended)
	})
}

func TestABatchIsFoundByWhatFitsOnlyIt(t *testing.T) {
	_, conn := withoutWorkers(t)
	var p *producer.Producer
	var ids []string
	for _, name := range []string{"twin.csv", "twin.csv", "only one"} {
		var err error
		p, err = producer.New(t.Context(), conn, producer.Config{Name: name})
		check(t, err)
		id, err := p.Submit(t.Context(), numbered(1), nil)
		check(t, err)
		ids = append(ids, id)
	}
	for text, want := range map[string]string{ids[0]: ids[0], ids[1][16:24]: ids[1], "only one": ids[2]} {
		if id, err := p.Find(t.Context(), text); id != want || err != nil {
			t.Errorf("%q found %q, %v", text, id, err)
		}
	}
	for text, want := range map[string]error{"twin.csv": producer.ErrAmbiguous, "-": producer.ErrAmbiguous, "only": producer.ErrUnknownBatch, "": producer.ErrUnknownBatch} {
		if _, err := p.Find(t.Context(), text); !errors.Is(err, want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestRetentionCountsFromABatchsEnd(t *testing.T) {
	const retention = time.Minute
	var stuck atomic.Bool
	solve := stuckOnRow(1, &stuck)
	fleettest.Bubble(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		conn, stored := brokertest.Connect(t), numbered(3)
		q, err := queue.Open(ctx, conn, queue.Config{Settings: queue.Settings{Retention: retention, InMemory: true}})
		check(t, err)
		w, err := worker.New(ctx, conn, worker.Config{Threads: 2, NewSolver: func() worker.Solver { return solve }})
		check(t, err)
		var working sync.WaitGroup
		defer working.Wait()
		defer stop()
		working.Go(func() { _ = w.Run(ctx) })
		p, err := producer.New(ctx, conn, producer.Config{})
		check(t, err)
		id, err := p.Submit(ctx, stored, nil)
		check(t, errors.Join(err, q.PublishReply(ctx, "of-another-client", "w", nil)))

		time.Sleep(3 * retention)
		if batch := awaitAnswered(t, p, id, 2); batch.State != producer.Running || !batch.Expires.IsZero() {
			t.Errorf("long after its start it is %+v", batch)
		}
		check(t, q.Notify(queue.Abandoned, id, "")) // the worker drops the last job, as a server can lose it
		time.Sleep(3 * retention)
		stuck.Store(false)
		check(t, p.Results(ctx, id, new(answers)))
		time.Sleep(retention - 5*time.Second)
		check(t, p.Results(ctx, id, stored))
		stored.expect(t, solvedInThree, solvedInThree, solvedInThree)

		time.Sleep(6 * time.Second)
		if err := p.Results(ctx, id, stored); !errors.Is(err, producer.ErrExpired) {
			t.Errorf("after its retention, Results gave %v", err)
		}
		time.Sleep(retention)
		holders, err := q.BatchesInUse(ctx)
		batches, listErr := q.Batches(ctx)
		if err := errors.Join(err, listErr); err != nil || len(holders)+len(batches) > 0 {
			t.Errorf("the server still has %v and %v (%v)", holders, batches, err)
		}
	})
}

func TestBrowseGivesAnyStretchOfABatch(t *testing.T) {
	const rows = 13_000
	p := start(t, producer.Config{}, echo)
	_, err := p.Submit(t.Context(), newScript(t, 100), nil) // so that the batch's pages are not the stream's first
	check(t, err)
	id, err := p.Submit(t.Context(), newScript(t, rows), nil)
	check(t, errors.Join(err, p.Results(t.Context(), id, newScript(t, rows))))
	for _, from := range []int64{0, 5, 4090, 5000, 9100, rows - 3, rows} {
		s := newScript(t, min(from+20, rows))
		s.written.Store(from)
		check(t, p.Browse(t.Context(), id, from, 20, s))
		s.finished()
	}
}
