package queue

import (
	"bytes"
	"errors"
	"maps"
	"testing"
	"time"

	"github.com/fewest/fewest/solver"
)

var nextPuzzles = Route{Kind: solver.Puzzle, Lane: Next}

func TestOnlyAJobThatLiesBehindAnotherBatchIsPromoted(t *testing.T) {
	q, ctx := open(t, newServer(t), Config{}), t.Context()
	urgent := hardJob("b")
	urgent.Priority = High
	_, err := q.Consumer(ctx, slowPuzzles, time.Hour)
	check(t, errors.Join(err, q.PublishJob(ctx, hardJob("a")), q.PublishJob(ctx, urgent)))
	for batch, want := range map[string]Route{"a": slowPuzzles, "b": nextPuzzles} {
		if got, err := q.Promote(ctx, Flow{slowPuzzles, batch}); err != nil || got != want {
			t.Errorf("batch %s comes by %v (%v)", batch, got, err)
		}
	}
	if _, err := q.Promote(ctx, Flow{slowPuzzles, "b"}); !errors.Is(err, ErrNoJob) {
		t.Errorf("with no job left: %v", err)
	}
	if flows, err := q.Flows(ctx); err != nil || !maps.Equal(flows, map[Flow]uint64{{nextPuzzles, "b"}: 1, {slowPuzzles, "a"}: 1}) {
		t.Errorf("the queue holds %v (%v)", flows, err)
	}
	if moved, err := q.Peek(ctx, Flow{Route: nextPuzzles}, 0); err != nil || moved.Priority != High || !bytes.Equal(moved.Chunk, urgent.Chunk) {
		t.Errorf("the job has become %+v (%v)", moved.Job, err)
	}
}

func TestOfTwoWhoMoveAJobOneSucceeds(t *testing.T) {
	q, ctx := open(t, newServer(t), Config{}), t.Context()
	check(t, q.PublishJob(ctx, hardJob("a")))
	job, err := q.Peek(ctx, Flow{slowPuzzles, "a"}, 0)
	check(t, errors.Join(err, q.move(ctx, job.msg, "fewest.jobs.puzzle.next.a.0")))
	if err := q.move(ctx, job.msg, "fewest.jobs.puzzle.next.a.0"); !errors.Is(err, errTaken) {
		t.Errorf("the second got %v", err)
	}
}

func TestAJobWhoseCopyIsRefusedStaysInItsLane(t *testing.T) {
	q, ctx := open(t, newServer(t), Config{Settings: Settings{MaxBytes: 16 << 10}}), t.Context()
	_, err := q.Consumer(ctx, slowPuzzles, time.Hour)
	check(t, errors.Join(err, q.PublishJob(ctx, hardJob("a")), q.PublishJob(ctx, Job{Route: slowPuzzles, Batch: "b", Tag: "0", Chunk: make([]byte, 10<<10)})))
	if route, err := q.Promote(ctx, Flow{slowPuzzles, "b"}); !errors.Is(err, ErrStoreFull) || route != slowPuzzles {
		t.Errorf("promoting gave %v, %v", route, err)
	}
	if job, err := q.Peek(ctx, Flow{slowPuzzles, "b"}, 0); job.Sequence == 0 {
		t.Errorf("the job is gone (%v)", err)
	}
}
