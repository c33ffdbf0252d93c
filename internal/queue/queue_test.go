package queue

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/broker/brokertest"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

var slowPuzzles = Route{Kind: solver.Puzzle, Lane: Slow}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newServer(t *testing.T) *nats.Conn {
	t.Helper()
	t.Parallel()
	return brokertest.Connect(t)
}

func open(t *testing.T, conn *nats.Conn, config Config) *Queue {
	t.Helper()
	q, err := Open(t.Context(), conn, config)
	check(t, err)
	return q
}

// hardJob has one task, which is forecast to take longer than its timeout of a second.
func hardJob(batch string) Job {
	board := sample.New(1).Solvable(8, 8)
	chunk := AppendInstance(AppendText(AppendNumber(nil, 0), ""), &board)
	return Job{Route: slowPuzzles, Timeout: time.Second, Batch: batch, Tag: "0", Chunk: chunk}
}

func TestAFullStreamRefusesNewMessagesAndKeepsTheOld(t *testing.T) {
	var log bytes.Buffer
	q := open(t, newServer(t), Config{Settings: Settings{MaxBytes: 16 << 10}, Log: zerolog.New(&log)})
	ctx, body := t.Context(), make([]byte, 1<<10)
	for s, store := range map[*stream]func() error{
		q.jobs:    func() error { return q.PublishJob(ctx, Job{Route: slowPuzzles, Batch: "a", Tag: "0", Chunk: body}) },
		q.results: func() error { return q.PublishReply(ctx, "a", "w", body) },
		q.batches: func() error { _, err := q.PutPage(ctx, "a", 0, body); return err },
	} {
		var err error
		for range 20 {
			err = store()
		}
		first, missing := q.next(ctx, s, ">", 0)
		if !errors.Is(err, ErrStoreFull) || missing != nil || first.Sequence != 1 {
			t.Errorf("%s: storing gave %v, and its first message is %+v (%v)", s.config.Name, err, first, missing)
		}
	}
	if logged, standing := strings.Count(log.String(), "--max-stream-bytes"), q.Refusals(); logged != 3 || len(standing) != 3 {
		t.Errorf("%d refusals were logged, and these stand: %q", logged, standing)
	}
}

func TestOnlyTheOperatorLowersTheLimitsOfStreamsThatHoldSomething(t *testing.T) {
	conn := newServer(t)
	retention := func(config Config) time.Duration {
		open(t, conn, config)
		return open(t, conn, Config{}).Retention()
	}
	if got := retention(Config{Settings: Settings{Retention: 2 * time.Hour}}); got != 2*time.Hour {
		t.Errorf("new streams keep %v", got)
	}
	check(t, open(t, conn, Config{}).PublishJob(t.Context(), hardJob("a")))
	for _, step := range []struct {
		config Config
		want   time.Duration
	}{
		{Config{Settings: Settings{Retention: time.Hour}}, 2 * time.Hour},
		{Config{Settings: Settings{Retention: 9 * time.Hour}, ReadOnly: true}, 2 * time.Hour},
		{Config{Settings: Settings{Retention: 3 * time.Hour}}, 3 * time.Hour},
		{Config{Settings: Settings{Retention: time.Hour, Shrink: true}}, time.Hour},
	} {
		if got := retention(step.config); got != step.want {
			t.Errorf("after %+v the streams keep %v, want %v", step.config.Settings, got, step.want)
		}
	}
}

func TestAFeedNoticesAReplyThatWasLostOnItsWay(t *testing.T) {
	q := open(t, newServer(t), Config{})
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	for range 3 {
		check(t, q.PublishReply(ctx, "a", "w", []byte{0}))
	}
	feed, err := q.OpenFeed(ctx, "a", 0)
	check(t, err)
	defer feed.Close(ctx)
	_, err = feed.Next(ctx)
	check(t, err)
	<-feed.inbox.messages
	if reply, err := feed.Next(ctx); err == nil || ctx.Err() != nil {
		t.Errorf("after reply 1 came reply %d (%v)", reply.Sequence, err)
	}
}

func TestRepliesComeWithinTheLimitsOfAPull(t *testing.T) {
	q := open(t, newServer(t), Config{})
	const replies = 40
	for i := range replies {
		check(t, q.PublishReply(t.Context(), "a", "w", make([]byte, i*i*200))) // the last are larger than the first window
	}
	got := 0
	check(t, q.EachReply(t.Context(), "a", 0, func(reply Reply) {
		got++
		if reply.Sequence != uint64(got) {
			t.Errorf("reply %d came as number %d", reply.Sequence, got)
		}
	}))
	if got != replies {
		t.Errorf("%d of %d replies came", got, replies)
	}
}

func TestTheBacklogIsTheWorkThatNoThreadHas(t *testing.T) {
	q, ctx := open(t, newServer(t), Config{}), t.Context()
	expect := func(want time.Duration) {
		t.Helper()
		if got, err := q.Backlog(ctx); err != nil || got.Work != want || want == 0 && got.OldestWait != 0 {
			t.Errorf("the backlog is %+v (%v), want %v of work", got, err, want)
		}
	}
	expect(0)
	for _, batch := range []string{"a", "a", "b"} {
		check(t, q.PublishJob(ctx, hardJob(batch)))
	}
	expect(3 * time.Second)
	consumer, err := q.Consumer(ctx, slowPuzzles, time.Hour)
	check(t, err)
	for left := range 3 {
		_, err := consumer.Take(ctx, 0)
		check(t, err)
		expect(time.Duration(2-left) * time.Second)
	}
}

// A server that is killed can bring back manifests that were rolled up.
func TestTheLastManifestCounts(t *testing.T) {
	q := open(t, newServer(t), Config{})
	for _, body := range []string{`{"rows":0}`, `{"rows":7}`} {
		check(t, q.store(t.Context(), q.batches, &nats.Msg{Subject: q.names.manifestOf("a"), Header: nats.Header{}, Data: []byte(body)}))
	}
	if m, err := q.Manifest(t.Context(), "a"); err != nil || m.Rows != 7 {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestAMeterGivesTheRecentRate(t *testing.T) {
	var m Meter
	now, count := time.Now(), int64(0)
	for _, rate := range []int64{1000, 10} {
		for range 60 {
			now, count = now.Add(time.Second), count+rate
			m.Add(now, count)
		}
		if got := m.Rate(now); got != float64(rate) {
			t.Errorf("got %v rows a second, want %d", got, rate)
		}
	}
}

// requests returns a function that counts the connection's messages on a subject from now on.
func requests(t *testing.T, q *Queue, subject string) func() int {
	t.Helper()
	sub, err := q.conn.SubscribeSync(subject)
	check(t, err)
	return func() int {
		check(t, q.conn.Flush())
		count, _, err := sub.Pending()
		check(t, err)
		return count
	}
}

func TestDeletingABatchWithdrawsItsJobsOnce(t *testing.T) {
	q, ctx := open(t, newServer(t), Config{}), t.Context()
	check(t, errors.Join(q.PublishJob(ctx, hardJob("a")), q.PublishReply(ctx, "a", "w", nil), q.PutManifest(ctx, "a", Manifest{})))
	notices := requests(t, q, "fewest.cancel.a")
	check(t, q.Delete(ctx, "a"))
	if left, err := q.BatchesInUse(ctx); err != nil || len(left) > 0 || notices() != 1 || !errors.Is(q.CheckCancelled(ctx, "a"), ErrCancelled) {
		t.Errorf("after %d notices, %v are in use (%v)", notices(), left, err)
	}
}

// The batch has lost its jobs, and is past its retention.
func TestABatchsRepliesAreCountedOnceUnlessTheyAreLost(t *testing.T) {
	q, ctx := open(t, newServer(t), Config{Settings: Settings{Retention: time.Nanosecond}}), t.Context()
	check(t, q.PutManifest(ctx, "a", Manifest{Stored: true, Whole: true, Rows: 9}))
	answer := func(rows int64) {
		t.Helper()
		for index := range rows {
			check(t, q.PublishReply(ctx, "a", "w", AppendResult(nil, index, &solver.Result{Status: solver.Unsolvable})))
		}
		m, err := q.Manifest(ctx, "a")
		check(t, err)
		if m, err = q.Progress(ctx, "a", m); err != nil || m.Settled != rows {
			t.Errorf("%d of %d rows are counted (%v)", m.Settled, rows, err)
		}
	}
	answer(5)
	reads := requests(t, q, "$JS.API.DIRECT.GET.FEWEST_RESULTS")
	if _, err := q.Manifest(ctx, "a"); err != nil || reads() != 1 {
		t.Errorf("another look took %d reads (%v)", reads(), err)
	}
	check(t, errors.Join(q.js.DeleteStream(ctx, "FEWEST_RESULTS"), q.recreate(ctx, q.results)))
	answer(2)
}

func TestLookingMakesNoStream(t *testing.T) {
	q := open(t, newServer(t), Config{ReadOnly: true})
	if _, err := q.Manifest(t.Context(), "a"); !errors.Is(err, ErrUnknownBatch) {
		t.Errorf("got %v", err)
	}
	if _, err := q.Backlog(t.Context()); err != nil {
		t.Error(err)
	}
	if _, err := q.js.StreamNameBySubject(t.Context(), "fewest.>"); !errors.Is(err, jetstream.ErrStreamNotFound) {
		t.Errorf("a stream was made (%v)", err)
	}
}

func TestTheWindowFollowsTheLink(t *testing.T) {
	for _, rate := range []int{20 << 10, 60 << 10, 1 << 20, 100 << 20} {
		var w linkWindow
		for range 50 {
			w.observe(w.bytes(), time.Duration(w.bytes())*time.Second/time.Duration(rate))
		}
		if got := w.bytes(); got > rate || got < min(rate/2, mostWindow) {
			t.Errorf("at %d bytes a second the window is %d", rate, got)
		}
	}
}

func TestALongSearchCountsInTheBacklogOnce(t *testing.T) {
	q, ctx := open(t, newServer(t), Config{}), t.Context()
	expect := func(want time.Duration) {
		t.Helper()
		if got, err := q.Backlog(ctx); err != nil || got.Work != want {
			t.Errorf("the backlog is %+v (%v), want %v of work", got, err, want)
		}
	}
	job := hardJob("a")
	job.Chunk = slices.Concat(job.Chunk, []byte{1}, job.Chunk[1:]) // the same board as row 1
	check(t, q.PublishJob(ctx, job))
	consumer, err := q.Consumer(ctx, slowPuzzles, time.Hour)
	check(t, err)
	d, err := consumer.Take(ctx, 0)
	check(t, err)
	expect(0)
	check(t, q.PutCheckpoint(ctx, "key", Checkpoint{Batch: "a", Job: d.Sequence}))
	expect(time.Second)

	// It is handed back, and leaves its checkpoint for the next leader.
	check(t, errors.Join(q.PublishJob(ctx, hardJob("a")), q.remove(ctx, q.jobs, d.Sequence)))
	expect(time.Second)
}

func TestAPageIsReadWholeAndOnceWhateverItsRetriesLeft(t *testing.T) {
	q, ctx := open(t, newServer(t), Config{}), t.Context()
	pages := [][]byte{bytes.Repeat([]byte("abc"), q.MaxBody()), []byte("d")}
	for _, first := range []int64{0, 0, 0, 1} {
		_, err := q.PutPage(ctx, "a", first, pages[first])
		check(t, err)
	}
	check(t, q.remove(ctx, q.batches, 3)) // the first try was cut off, and the second stored but not confirmed
	from := uint64(0)
	for first, want := range pages {
		got, next, err := q.Page(ctx, "a", int64(first), from)
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("page %d has %d bytes (%v), want %d", first, len(got), err, len(want))
		}
		from = next
	}
}
