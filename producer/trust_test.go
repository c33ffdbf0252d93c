package producer_test

import (
	"bytes"
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

var (
	threeMoves, _ = solver.NewPuzzle([]byte{1, 0, 3}, []byte{4, 2, 5}, []byte{7, 8, 6})
	solvedInThree = solver.Result{Status: solver.Solved, Moves: "DRD"}
)

// numbered returns rows of one board whose limits tell them apart: see numberOf.
func numbered(count int) *answers {
	a := new(answers)
	for i := range count {
		a.rows = append(a.rows, producer.Row{Instance: solver.Instance{Board: threeMoves, Limit: solver.AtMost(100 + i)}})
	}
	return a
}

func numberOf(in solver.Instance) int {
	limit, _ := in.Limit.Moves()
	return limit - 100
}

func (a *answers) expect(t *testing.T, want ...solver.Result) {
	t.Helper()
	if len(a.got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(a.got), len(want))
	}
	for i, answer := range a.got {
		if answer.Result != want[i] {
			t.Errorf("row %d is %+v, want %+v", answer.Index, answer.Result, want[i])
		}
	}
	a.got = nil
}

// inVirtualTime runs a test on a fleet whose one worker is named "w".
func inVirtualTime(t *testing.T, solve solverFunc, test func(*testing.T, *producer.Producer, *nats.Conn, *bytes.Buffer)) {
	t.Helper()
	fleettest.Bubble(t, func(t *testing.T) {
		fleet, err := local.Start(t.Context(), worker.Config{Name: "w", Threads: 2, NewSolver: func() worker.Solver { return solve }})
		check(t, err)
		defer fleet.Close()
		log := new(bytes.Buffer)
		p, err := producer.New(t.Context(), fleet.Conn(), producer.Config{Log: zerolog.New(zerolog.SyncWriter(log))})
		check(t, err)
		test(t, p, fleet.Conn(), log)
	})
}

func TestAFalseResultIsSolvedAgainAndItsWorkerNamed(t *testing.T) {
	var lies atomic.Int64
	liar := func(_ context.Context, in solver.Instance) solver.Result {
		if numberOf(in) == 1 && lies.Add(1)%4 > 0 {
			return solver.Result{Status: solver.Solved, Moves: "DRR"}
		}
		return solvedInThree
	}
	inVirtualTime(t, liar, func(t *testing.T, p *producer.Producer, _ *nats.Conn, log *bytes.Buffer) {
		run, stored := numbered(3), numbered(3)
		check(t, p.Run(t.Context(), run, run))
		run.expect(t, solvedInThree, solvedInThree, solvedInThree)
		id, err := p.Submit(t.Context(), stored, nil)
		check(t, errors.Join(err, p.Results(t.Context(), id, stored)))
		stored.expect(t, solvedInThree, solvedInThree, solvedInThree)
		if strings.Count(log.String(), `"worker":"w"`) != 2 {
			t.Errorf("want the worker named once for each batch:\n%s", log)
		}
	})
}

func TestStatusAgreesWithResultsAfterAFalseResult(t *testing.T) {
	var searches atomic.Int64
	liar := func(context.Context, solver.Instance) solver.Result {
		switch searches.Add(1) {
		case 1:
			return solver.Result{Status: solver.Unsolvable}
		case 2:
			return solver.Result{Status: solver.Solved, Moves: "D"}
		}
		return solvedInThree
	}
	inVirtualTime(t, liar, func(t *testing.T, p *producer.Producer, _ *nats.Conn, _ *bytes.Buffer) {
		ctx, stored := t.Context(), numbered(3)
		id, err := p.Submit(ctx, stored, nil)
		check(t, err)
		awaitAnswered(t, p, id, 3)
		check(t, errors.Join(p.Results(ctx, id, new(answers)), p.Browse(ctx, id, 0, 3, stored)))
		stored.expect(t, solvedInThree, solvedInThree, solvedInThree)
		if batch := awaitAnswered(t, p, id, 3); batch.State != producer.Finished || batch.Statuses["solved"] != 3 || batch.Lengths[3] != 3 {
			t.Errorf("the batch is %+v", batch)
		}
	})
}

func TestARowThatGetsOnlyFalseResultsFails(t *testing.T) {
	liar := func(_ context.Context, in solver.Instance) solver.Result {
		if numberOf(in) == 0 {
			return solver.Result{Status: solver.Unsolvable}
		}
		return solvedInThree
	}
	inVirtualTime(t, liar, func(t *testing.T, p *producer.Producer, _ *nats.Conn, _ *bytes.Buffer) {
		run := numbered(2)
		check(t, p.Run(t.Context(), run, run))
		if first := run.got[0].Result; first.Status != solver.Failed || !strings.Contains(first.Error, `worker "w"`) || run.got[1].Result != solvedInThree {
			t.Errorf("got %+v", run.got)
		}
	})
}

func TestABadReplyHarmsNoOtherRowOrBatch(t *testing.T) {
	var release chan struct{} // it must be made in the bubble
	slow := func(ctx context.Context, in solver.Instance) solver.Result {
		if numberOf(in) == 0 {
			select {
			case <-release:
			case <-ctx.Done():
			}
		}
		return solvedInThree
	}
	inVirtualTime(t, slow, func(t *testing.T, p *producer.Producer, conn *nats.Conn, _ *bytes.Buffer) {
		release = make(chan struct{})
		stored := numbered(2)
		id, err := p.Submit(t.Context(), stored, nil)
		check(t, err)
		q, err := queue.Open(t.Context(), conn, queue.Config{})
		check(t, err)
		check(t, q.PublishRefusal(t.Context(), id, "other", errors.New("cannot read it")))
		check(t, q.PublishReply(t.Context(), id, "other", []byte{0, 0, 0, 9}))
		_, err = conn.RequestMsgWithContext(t.Context(), &nats.Msg{Subject: "fewest.results." + id, Data: []byte("of no version")})
		check(t, err)
		close(release)

		check(t, p.Results(t.Context(), id, stored))
		stored.expect(t, solvedInThree, solvedInThree)
		missing, err := p.PartialResults(t.Context(), id, stored)
		status, statusErr := p.Status(t.Context())
		rows, retryErr := p.Retry(t.Context(), id)
		if err := errors.Join(err, statusErr, retryErr); err != nil || missing+rows != 0 || status.Batches[0].State != producer.Finished {
			t.Errorf("%d rows are missing and %d retried in %+v: %v", missing, rows, status.Batches, err)
		}
	})
}

func TestRetrySearchesOnlyUnprovedRowsAndMakesNoneWorse(t *testing.T) {
	gaveUp := func(bound int, found string) solver.Result {
		return solver.Result{Status: solver.GaveUp, LowerBound: bound, FoundMoves: found}
	}
	failed := solver.Result{Status: solver.Failed}
	searches := [][]solver.Result{
		{solvedInThree},
		{gaveUp(1, ""), solvedInThree},
		{failed, solvedInThree},
		{gaveUp(1, "DRD"), gaveUp(3, "LRDRD"), gaveUp(0, "")},
		{gaveUp(3, "LRDRD"), failed, solvedInThree},
	}
	var counts, bounds [5]atomic.Int64
	scripted := func(_ context.Context, in solver.Instance) solver.Result {
		row := numberOf(in)
		bounds[row].Store(int64(in.KnownBound))
		return searches[row][counts[row].Add(1)-1]
	}
	inVirtualTime(t, scripted, func(t *testing.T, p *producer.Producer, _ *nats.Conn, _ *bytes.Buffer) {
		stored := numbered(len(searches))
		id, err := p.Submit(t.Context(), stored, nil)
		check(t, errors.Join(err, p.Results(t.Context(), id, new(answers))))
		for _, step := range []struct {
			retried, solved int64
			last            solver.Result
		}{{4, 3, gaveUp(3, "LRDRD")}, {2, 4, solvedInThree}} {
			rows, err := p.Retry(t.Context(), id)
			check(t, errors.Join(err, p.Results(t.Context(), id, stored)))
			stored.expect(t, solvedInThree, solvedInThree, solvedInThree, gaveUp(3, "DRD"), step.last)
			if batch, err := p.Batch(t.Context(), id); err != nil || rows != step.retried || batch.State != producer.Finished || batch.Statuses["solved"] != step.solved {
				t.Errorf("retried %d rows of %+v (%v)", rows, batch, err)
			}
		}
		if bounds[1].Load() != 1 || bounds[3].Load() != 3 {
			t.Errorf("the last searches began at %d and %d", bounds[1].Load(), bounds[3].Load())
		}
	})
}

func TestARunEndsIfEveryWorkerRefusesItsJobs(t *testing.T) {
	fleettest.Bubble(t, func(t *testing.T) {
		// The fleet's own worker serves another game.
		fleet, err := local.Start(t.Context(), worker.Config{Kinds: []solver.Kind{solver.Marble}})
		check(t, err)
		defer fleet.Close()
		q, err := queue.Open(t.Context(), fleet.Conn(), queue.Config{})
		check(t, err)
		js, err := jetstream.New(fleet.Conn())
		check(t, err)
		jobs, err := js.CreateConsumer(t.Context(), "FEWEST_JOBS", jetstream.ConsumerConfig{FilterSubject: "fewest.jobs.puzzle.>"})
		check(t, err)
		refusing, err := jobs.Consume(func(job jetstream.Msg) {
			batch := strings.TrimPrefix(job.Headers().Get("Fewest-Reply"), "fewest.results.")
			_ = errors.Join(q.PublishRefusal(t.Context(), batch, "picky", errors.New("cannot read it")), job.Ack())
		})
		check(t, err)
		defer refusing.Stop()
		p, err := producer.New(t.Context(), fleet.Conn(), producer.Config{})
		check(t, err)
		if _, err := p.Solve(t.Context(), solver.Instance{Board: threeMoves}); !errors.Is(err, producer.ErrRefused) || !strings.Contains(err.Error(), "picky") {
			t.Errorf("got %v", err)
		}
	})
}
