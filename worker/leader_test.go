package worker

import (
	"bytes"
	"context"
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

// lead returns once the leader has given up its thread and stored a checkpoint.
func (r *rig) lead(change func(*queue.Delivery)) leading {
	r.t.Helper()
	_, job := r.endless()
	change(job)
	announcements, released := r.watch("fewest.searching.a"), make(chan struct{})
	ctx, stop := context.WithCancel(r.t.Context())
	l := leading{job, r.watch(acknowledgements), stop, make(chan struct{})}
	run := &runner{
		queue: r.queue, handedBack: func() {},
		config: Config{Slice: time.Millisecond, NewSolver: func() Solver { return solver.New(solver.Config{}) }},
	}
	r.background(func(context.Context) {
		defer close(l.done)
		run.serve(ctx, &thread{release: func() { close(released) }}, job)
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
	l.stop()
	receive(t, l.done)
	again, err := r.queue.Peek(t.Context(), queue.Flow{Route: puzzles(queue.Returned)}, l.job.Sequence+1)
	if err != nil || !bytes.Equal(again.Chunk, l.job.Chunk) || r.seen(l.acks) != 1 {
		t.Errorf("it handed back %x (%v), with %d acknowledgements", again.Chunk, err, r.seen(l.acks))
	}
	if checkpoint, err := r.queue.Checkpoint(t.Context(), "a", 0); err != nil || checkpoint.Proof == nil {
		t.Errorf("the checkpoint is %+v (%v)", checkpoint, err)
	}
}

// The server takes any holder's acknowledgement, so a former one could remove the job from under the new leader.
func TestAReplacedLeaderAcknowledgesOnlyAJobThatIsStillItsOwn(t *testing.T) {
	for name, c := range map[string]struct {
		later uint64 // the new leader's job, after the old one's
		acks  int
	}{"the same job": {0, 0}, "another job": {1, 1}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			l := r.lead(asItIs)
			check(t, r.queue.Retry(t.Context(), func() error { // the old leader may store one in between
				checkpoint, err := r.queue.Checkpoint(t.Context(), "a", 0)
				check(t, err)
				checkpoint.Leader, checkpoint.Job = "new", l.job.Sequence+c.later
				return r.queue.PutCheckpoint(t.Context(), "a", 0, checkpoint)
			}))
			receive(t, l.done)
			if got := r.seen(l.acks); got != c.acks {
				t.Errorf("%d acknowledgements", got)
			}
		})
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
	if _, err := r.queue.Peek(t.Context(), queue.Flow{Route: puzzles(queue.Returned)}, l.job.Sequence+1); err != nil {
		t.Errorf("it was not handed back as an ordinary job: %v", err)
	}
}
