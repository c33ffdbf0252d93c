package worker

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

// A leading is a runner's work on a search that never ends, and that no thread joins.
type leading struct {
	job  *queue.Delivery
	acks *nats.Subscription
	stop context.CancelFunc
	done chan struct{}
}

// lead returns once the leader has given up its thread.
func (r *rig) lead(change func(*queue.Delivery)) leading {
	r.t.Helper()
	_, job := r.endless()
	change(job)
	announcements, released := r.watch("fewest.searching.a"), make(chan struct{})
	ctx, stop := context.WithCancel(r.t.Context())
	l := leading{job, r.watch(acknowledgements), stop, make(chan struct{})}
	run := &runner{
		queue: r.queue, checkpoints: checkpointStore{queue: r.queue}, handedBack: func() {},
		config: Config{Slice: time.Millisecond, NewSolver: func() Solver { return solver.New(solver.Config{}) }},
	}
	r.background(func(context.Context) {
		defer close(l.done)
		run.serve(ctx, &thread{release: sync.OnceFunc(func() { close(released) })}, job)
	})
	receive(r.t, released)
	_, err := announcements.NextMsg(patience)
	check(r.t, err)
	return l
}

func asItIs(*queue.Delivery) {}

func TestAStoppedLeaderHandsBackItsRowAndLeavesItsCheckpoint(t *testing.T) {
	r := newRig(t)
	l := r.lead(asItIs)
	a := r.askForPart()
	check(t, r.queue.SendReport(a, queue.Report{Finding: solver.Finding{Reached: a.Part.From, Spent: time.Second}}))
	in, err := a.Instance()
	check(t, err)
	check(t, r.queue.Retry(t.Context(), func() error {
		if checkpoint, _ := r.queue.Checkpoint(t.Context(), queue.SearchKey(&in)); checkpoint.Leader == "" {
			return errors.New("it has stored no checkpoint yet")
		}
		return nil
	}))
	l.stop()
	receive(t, l.done)
	again, err := r.queue.Peek(t.Context(), queue.Flow{Route: puzzles(queue.Returned)}, l.job.Sequence+1)
	if err != nil || !bytes.Equal(again.Chunk, l.job.Chunk) || r.seen(l.acks) != 1 {
		t.Errorf("it handed back %x (%v), with %d acknowledgements", again.Chunk, err, r.seen(l.acks))
	}
	if checkpoint, err := r.queue.Checkpoint(t.Context(), queue.SearchKey(&in)); err != nil || checkpoint.Proof == nil || checkpoint.Leader != "" {
		t.Errorf("the checkpoint is %+v (%v)", checkpoint, err)
	}
}

func TestAPartMayFindAnyShortestSolutionOnlyIfItsJobMay(t *testing.T) {
	for name, c := range map[string]struct{ lengthOnly, analyze, want bool }{
		"moves": {}, "length": {lengthOnly: true, want: true}, "length and best moves": {lengthOnly: true, analyze: true},
	} {
		t.Run(name, func(t *testing.T) {
			r, in := newRig(t), sample.New(1).Solvable(6, 6)
			r.lead(func(d *queue.Delivery) {
				d.Options = solver.Options{LengthOnly: c.lengthOnly, Analyze: c.analyze}
				d.Chunk = queue.AppendInstance(queue.AppendText(queue.AppendNumber(nil, 0), ""), &in)
			})
			if got := r.askForPart().Options.TakesAny(); got != c.want {
				t.Errorf("the part has LengthOnly %v", got)
			}
		})
	}
}

func (r *rig) askForPart() (assignment queue.Assignment) {
	r.t.Helper()
	check(r.t, r.queue.Retry(r.t.Context(), func() (err error) { // a late answer counts as none
		assignment, err = r.queue.AskForPart(r.t.Context(), "a")
		return err
	}))
	return assignment
}

// Otherwise a search of hours would fail once it had outlived five workers.
func TestSomeSearchClearsASuspect(t *testing.T) {
	r := newRig(t)
	l := r.lead(func(d *queue.Delivery) { d.Lane = queue.Suspect })
	a := r.askForPart()
	finding := solver.Finding{Reached: a.Part.From, Spent: timeToClear}
	check(t, r.queue.SendReport(a, queue.Report{Finding: finding}))
	receive(t, l.done)
	if job, err := r.queue.Peek(t.Context(), queue.Flow{Route: puzzles(queue.Returned)}, l.job.Sequence+1); job.Sequence == 0 {
		t.Errorf("it was not handed back as an ordinary job: %v", err)
	}
}
