package worker

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// checkpointer returns that of a new leader of the endless search, once it has read the server's checkpoint.
func (r *rig) checkpointer(folder string, timeout time.Duration) *checkpointer {
	r.t.Helper()
	s, job := r.endless()
	job.Timeout = timeout
	c := newCheckpointer(&checkpointStore{queue: r.queue, folder: folder}, job, s, zerolog.Nop())
	check(r.t, c.syncIfDue(r.t.Context()))
	return c
}

// spend adds search time to a leader's search.
func (r *rig) spend(c *checkpointer, spent time.Duration) {
	r.t.Helper()
	part, _ := c.search.deal(r.t.Context())
	check(r.t, c.search.record(queue.Report{Part: part, Finding: solver.Finding{Reached: part.From, Spent: spent}}))
}

// sync lets a second pass, and then has each leader sync in turn.
func (r *rig) sync(leaders ...*checkpointer) {
	r.t.Helper()
	time.Sleep(time.Second)
	for _, c := range leaders {
		check(r.t, c.syncIfDue(r.t.Context()))
	}
}

func (r *rig) expectLeader(searching, waiting *checkpointer, least time.Duration) {
	r.t.Helper()
	if searching.waiting || !waiting.waiting || searching.spent() < least || waiting.spent() != searching.spent() {
		r.t.Fatalf("one leader is at %v (waiting: %v), and the other at %v (waiting: %v)", searching.spent(), searching.waiting, waiting.spent(), waiting.waiting)
	}
}

func TestOfTwoLeadersOneSearchesAndNoProgressIsLost(t *testing.T) {
	inVirtualTime(t, func(f *sleepyFleet) {
		first := f.checkpointer("", 0)
		f.spend(first, time.Minute)
		f.sync(first)
		second := f.checkpointer("", 0)
		f.expectLeader(first, second, time.Minute)

		// The first falls silent, and finds itself replaced.
		time.Sleep(leaderSilence)
		f.sync(second)
		f.spend(second, time.Minute)
		f.sync(second, first)
		f.expectLeader(second, first, 2*time.Minute)

		// The second is cut off, but its own threads search on.
		f.spend(second, time.Hour)
		time.Sleep(leaderSilence)
		f.sync(first)
		f.spend(first, time.Second)
		f.sync(first, second, first)
		f.sync(first)
		f.expectLeader(second, first, time.Hour)

		if second.leave(f.t.Context()); f.checkpointer("", 0).waiting {
			f.t.Error("a new leader waits for one that has left")
		}
		check(f.t, errors.Join(f.queue.DropCheckpoint(f.t.Context(), first.key), f.queue.Withdraw(f.t.Context(), "a")))
		if err := first.sync(f.t.Context(), first.name); !errors.Is(err, errJobGone) {
			f.t.Errorf("with neither checkpoint nor job: %v", err)
		}
	})
}

func TestAShorterSearchLeavesALongerOnesCheckpoint(t *testing.T) {
	inVirtualTime(t, func(f *sleepyFleet) {
		long := f.checkpointer("", 0)
		f.spend(long, time.Hour)
		f.sync(long)
		if short := f.checkpointer("", time.Minute); short.waiting || short.owns() {
			f.t.Errorf("it waits: %v; it would remove the checkpoint: %v", short.waiting, short.owns())
		}
	})
}

func TestADamagedCheckpointIsNotUsed(t *testing.T) {
	inVirtualTime(t, func(f *sleepyFleet) {
		t, folder := f.t, f.t.TempDir()
		c := f.checkpointer(folder, 0)
		f.spend(c, time.Hour)
		c.leave(t.Context())
		stored, err := f.queue.Checkpoint(t.Context(), c.key)
		check(t, err)
		// The bound keeps its parity, so the proof itself finds nothing wrong with it.
		stored.Proof = regexp.MustCompile(`"bound":`).ReplaceAll(stored.Proof, []byte(`"bound":1`))
		check(t, f.queue.PutCheckpoint(t.Context(), c.key, stored))
		if got := f.checkpointer(folder, 0).search.progress(); got.Spent < time.Hour || got.Bound != c.search.progress().Bound {
			t.Errorf("from a whole file, the search is at %+v", got)
		}
		for _, damaged := range [][]byte{stored.Proof, stored.Proof[:len(stored.Proof)/2], bytes.SplitN(stored.Proof, []byte("\n"), 2)[1], {}} {
			check(t, os.WriteFile(filepath.Join(folder, c.key), damaged, 0o600))
			if got := f.checkpointer(folder, 0).search.progress(); got.Spent >= time.Hour || got.Bound >= 1000 {
				t.Errorf("from %.80q the search is at %+v", damaged, got)
			}
		}
	})
}

func TestASearchGoesOnFromAnEarlierReleasesCheckpoint(t *testing.T) {
	r := newRig(t)
	earlier := r.checkpointer("", 0)
	r.spend(earlier, time.Hour)
	proof, err := earlier.search.checkpoint()
	check(t, err)
	_, err = r.js.PublishMsg(t.Context(), &nats.Msg{Subject: "fewest.batches.a.search.0", Data: proof, Header: nats.Header{"Fewest-Leader": {"TOKEN"}}})
	check(t, err)
	if got := r.checkpointer("", 0).spent(); got < time.Hour {
		t.Errorf("the search is at %v", got)
	}
}

func TestACheckpointExpires(t *testing.T) {
	inVirtualTime(t, func(f *sleepyFleet) {
		ctx := f.t.Context()
		q, err := queue.Open(ctx, f.conn, queue.Config{Settings: queue.Settings{Retention: time.Minute}})
		check(f.t, errors.Join(err, q.PutCheckpoint(ctx, "old", queue.Checkpoint{})))
		time.Sleep(2 * time.Minute)
		check(f.t, errors.Join(q.PutCheckpoint(ctx, "new", queue.Checkpoint{}), q.Expire(ctx)))
		for key, kept := range map[string]bool{"old": false, "new": true} {
			if c, err := q.Checkpoint(ctx, key); err != nil || (c.Sequence != 0) != kept {
				f.t.Errorf("the %s checkpoint is %+v (%v)", key, c, err)
			}
		}
	})
}
