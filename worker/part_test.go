package worker

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// A sleepyContext lets virtual time pass in a search, which asks it now and then whether it has ended.
type sleepyContext struct{ context.Context }

func (c sleepyContext) Err() error {
	time.Sleep(time.Microsecond)
	return c.Context.Err()
}

// endless returns a search that never ends, and the delivery of its job.
func (r *rig) endless() (*search, *queue.Delivery) {
	r.t.Helper()
	task := queue.Task{Instance: sample.New(1).Solvable(6, 6)}
	encoded := queue.AppendInstance(queue.AppendText(queue.AppendNumber(nil, 0), ""), &task.Instance)
	check(r.t, r.queue.PublishJob(r.t.Context(), queue.Job{Route: puzzles(queue.Returned), Batch: "a", Tag: "0", Chunk: encoded}))
	d := r.take(queue.Returned)
	_, proof := (*solver.Splitter)(solver.New(solver.Config{})).Begin(sleepyContext{r.t.Context()}, task.Instance, 0, time.Microsecond)
	return newSearch(d.Job, &task, encoded, proof), d
}

func TestAHelperChecksItsParts(t *testing.T) {
	r := newRig(t)
	s, _ := r.endless()
	run := &runner{queue: r.queue, config: Config{Slice: time.Millisecond, NewSolver: func() Solver { return solver.New(solver.Config{}) }}}
	bodies, reports := make(chan string, 1), r.watch("fewest.reports.x")
	_, err := r.conn.Subscribe("fewest.parts.a", func(msg *nats.Msg) { _ = msg.Respond([]byte(<-bodies)) })
	check(t, err)
	part, _ := s.deal(t.Context())
	part.Slice = time.Second
	good, err := json.Marshal(queue.Assignment{Task: s.task, Part: part, ReportTo: "fewest.reports.x"})
	check(t, err)

	for _, c := range []struct{ old, spoiled, want string }{
		{"", "", ""},
		{`{`, `[`, "malformed"},
		{`fewest.reports.x`, `fewest.results.a`, "report_to"},
		{`"task":"`, `"task":"AAAA`, "kind"},
		{`"mode":"`, `"mode":"x`, "mode"},
		{`"bound":`, `"bound":-`, "bound"},
		{`"to":"`, `"to":"?`, "span"},
	} {
		bodies <- strings.Replace(string(good), c.old, c.spoiled, 1)
		if err := run.joinOther(t.Context(), new(thread), "a"); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s: %v", c.spoiled, err)
		}
	}
	// The leader hears of each that it can be told of, so that it deals the part again at once.
	if got := r.seen(reports); got != 5 {
		t.Errorf("%d reports", got)
	}
}

func TestARefusedPartIsDealtAgainAndProvesNothing(t *testing.T) {
	s, _ := newRig(t).endless()
	part, _ := s.deal(t.Context())
	if s.record(queue.Report{Part: part, Finding: solver.Finding{Reached: part.To}, Error: "no"}) == nil {
		t.Error("the refusal was not reported")
	}
	if again, _ := s.deal(t.Context()); again.Span != part.Span || again.Bound != part.Bound {
		t.Errorf("%+v follows %+v", again, part)
	}
}

// A sliceNoter notes how long each search may run before other threads join it.
type sliceNoter struct {
	Splitter
	slices []time.Duration
}

func (n *sliceNoter) Begin(_ context.Context, _ solver.Instance, _, slice time.Duration) (solver.Result, *solver.Proof) {
	n.slices = append(n.slices, slice)
	return solver.Result{Status: solver.Unsolvable}, nil
}

func TestOnlyTheLastBoardIsSharedSooner(t *testing.T) {
	r, noter := newRig(t), new(sliceNoter)
	r.publish("a", queue.Slow, 2)
	run := &runner{queue: r.queue, config: Config{Slice: DefaultSlice, NewSolver: func() Solver { return noter }}}
	for range 2 {
		run.serve(t.Context(), new(thread), r.take(queue.Slow))
	}
	const usual, sooner = 250 * time.Millisecond, 50 * time.Millisecond
	if want := []time.Duration{usual, usual, usual, sooner}; !slices.Equal(noter.slices, want) {
		t.Errorf("got %v, want %v", noter.slices, want)
	}
}
