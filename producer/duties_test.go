package producer

// Each duty of a run is tested alone here, a round at a time, on a real server.

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/broker/brokertest"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

const ours = "ours"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A rig is a server without workers, and a window of two pages of two rows, none of them sent.
type rig struct {
	*run
	t      *testing.T
	logged bytes.Buffer
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{t: t}
	p, err := New(t.Context(), brokertest.Connect(t), Config{Log: zerolog.New(&r.logged)})
	check(t, err)
	r.run = p.newRun(ours, queue.Manifest{Name: "n"}, 0)
	board, err := solver.NewPuzzle([]byte{1, 2}, []byte{0, 3})
	check(t, err)
	for _, first := range []int64{0, 2} {
		pg := newPage(first)
		for range 2 {
			pg.add(&Row{Instance: solver.Instance{Board: board}})
		}
		check(t, r.window.reserve(t.Context(), pg))
		r.window.add(pg)
	}
	return r
}

func (r *rig) queueJob(first int64) {
	r.t.Helper()
	job := queue.Job{Route: queue.Route{Kind: solver.Puzzle, Lane: queue.Slow}, Batch: ours, Tag: queue.PageTag(first)}
	check(r.t, r.queue.PublishJob(r.t.Context(), job))
}

func (r *rig) answer(index int64, status solver.Status) {
	r.t.Helper()
	r.window.fill(queue.Reply{Body: queue.AppendResult(nil, index, &solver.Result{Status: status, Moves: "R"})})
}

func TestAHeartbeatStoresTheProgressAndHearsOfACancellation(t *testing.T) {
	r := newRig(t)
	r.answer(0, solver.Solved)
	r.answer(3, solver.GaveUp)
	r.answer(3, solver.Solved) // a repeat
	check(t, r.queue.Cancel(t.Context(), ours))
	if err := r.heartbeat(t.Context()); !errors.Is(err, ErrCancelled) {
		t.Errorf("got %v", err)
	}
	m, err := r.queue.Manifest(t.Context(), ours)
	check(t, err)
	if m.Name != "n" || m.Rows != 4 || m.Whole || m.Settled != 2 || m.Statuses["solved"] != 1 || m.Statuses["gave_up"] != 1 {
		t.Errorf("the manifest is %+v", m)
	}
}

func TestAResenderFindsOnlyPagesWithNeitherJobNorReply(t *testing.T) {
	r := newRig(t)
	rereads, l := 0, &r.listener
	l.stop.Store(new(context.CancelFunc(func() { rereads++ })))
	s := &resender{run: r.run}
	rounds := func(n int) (lost []int64) {
		for range n {
			found, err := s.findLost(t.Context())
			check(t, err)
			lost = append(lost, found...)
		}
		return lost
	}
	r.queueJob(0)
	if lost := rounds(2 * roundsToResend); lost != nil {
		t.Errorf("with replies still on their way, it found %v", lost)
	}
	l.caughtUp.Store(true)
	unconfirmed := r.window.repack(2, queue.Job{}, chunkSize{work: time.Hour, bytes: 1 << 10})
	if lost := rounds(2 * roundsToResend); lost != nil || rereads != 0 {
		t.Errorf("with its job still on its way, it found %v after reading the replies again %d times", lost, rereads)
	}
	r.window.confirm(unconfirmed[0].page)
	if lost := rounds(roundsToReread); lost != nil || rereads != 1 {
		t.Errorf("it found %v after reading the replies again %d times", lost, rereads)
	}
	if lost := rounds(1); !slices.Equal(lost, []int64{2}) {
		t.Errorf("it found %v, want the page at 2", lost)
	}
	r.answer(2, solver.Solved)
	r.answer(3, solver.Solved)
	if lost := rounds(roundsToResend); lost != nil {
		t.Errorf("with the page answered, it found %v", lost)
	}
}

// detector returns a stall detector whose fleet is one worker, or none.
func (r *rig) detector(workers ...queue.Presence) *stallDetector {
	r.t.Helper()
	for _, w := range workers {
		_, err := r.queue.Attend(func() queue.Presence { return w }, nil)
		check(r.t, err)
	}
	r.queueJob(0)
	return &stallDetector{run: r.run}
}

// saysOnce makes rounds until the detector has said something, and one more.
func (r *rig) saysOnce(s *stallDetector, words string) {
	r.t.Helper()
	for tries := 0; tries < 50 && !strings.Contains(r.logged.String(), words); tries++ { // a roll call can miss a worker
		check(r.t, s.check(r.t.Context()))
	}
	check(r.t, s.check(r.t.Context()))
	if strings.Count(r.logged.String(), words) != 1 {
		r.t.Errorf("want %q once in the log:\n%s", words, &r.logged)
	}
}

func TestAStallDetectorSaysWhichGameHasNoWorker(t *testing.T) {
	r := newRig(t)
	r.saysOnce(r.detector(queue.Presence{Kinds: []string{"marble"}, Threads: 1}), "no worker serves puzzle boards")
}

func TestAStallDetectorSaysWhatABatchWaitsBehind(t *testing.T) {
	r := newRig(t)
	check(t, r.queue.PutManifest(t.Context(), "theirs", queue.Manifest{Name: "nightly", Owner: "ada@lab", Priority: High}))
	busy := queue.Presence{Kinds: []string{"puzzle"}, Threads: 2, Busy: 2, Batches: map[string]int{"theirs": 2}}
	r.saysOnce(r.detector(busy), `waiting behind theirs \"nightly\" of ada@lab (high priority)`)
}

func TestAStallDetectorEndsARunOnlyAfterRoundsWithoutAReply(t *testing.T) {
	r := newRig(t)
	s := r.detector()
	r.sendResult.Store(new(error(&queue.RefusalError{Reason: ErrStoreFull, Cause: queue.ErrCannotWrite})))
	for range 2 {
		r.listener.replies.Add(1)
		for range roundsToFail {
			check(t, s.check(t.Context()))
		}
	}
	if err := s.check(t.Context()); !errors.Is(err, ErrStoreFull) {
		t.Errorf("got %v", err)
	}
}

func TestWhatIsAnObstacle(t *testing.T) {
	limit, full := ErrLimit.Error()+": raise it", ErrStoreFull.Error()+": free it"
	refused := queue.Presence{Threads: 1, Refusals: []string{limit}}
	for name, c := range map[string]struct {
		workers []queue.Presence
		sendErr error
		noJobs  bool
		want    error
	}{
		"no worker yet":             {},
		"a long search":             {workers: []queue.Presence{{Threads: 1, Busy: 1}}},
		"a store full of our jobs":  {sendErr: ErrStoreFull},
		"a store full of other's":   {sendErr: ErrStoreFull, noJobs: true, want: ErrStoreFull},
		"every worker is refused":   {workers: []queue.Presence{refused}, want: ErrLimit},
		"one worker is not refused": {workers: []queue.Presence{refused, {Threads: 1}}},
		"refused, yet on our batch": {workers: []queue.Presence{{Threads: 2, Busy: 1, Refusals: []string{limit}, Batches: map[string]int{ours: 1}}}},
		"replies are refused":       {workers: []queue.Presence{{Threads: 1, Busy: 1, Trouble: full}}, want: ErrStoreFull},
	} {
		if got := obstacle(ours, c.workers, c.sendErr, !c.noJobs); !errors.Is(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
