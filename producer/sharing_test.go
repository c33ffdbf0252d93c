package producer_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/broker/brokertest"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/worker"
)

// withoutWorkers returns a producer on a server that has only its streams.
func withoutWorkers(t *testing.T) (*producer.Producer, *nats.Conn) {
	t.Helper()
	conn := brokertest.Connect(t)
	p, err := producer.New(t.Context(), conn, producer.Config{})
	check(t, err)
	return p, conn
}

// The quick lane is served in order, so a small batch waits for all that is in it.
func TestALargeSubmittedBatchLeavesTheQuickLaneToSmallOnes(t *testing.T) {
	p, _ := withoutWorkers(t)
	board := sample.New(1).Shuffled(3, 3)
	left := 400_000
	_, err := p.Submit(t.Context(), sourceFunc(func(row *producer.Row) error {
		left--
		if left < 0 {
			return io.EOF
		}
		row.Instance = board
		return nil
	}), nil)
	check(t, err)
	status, err := p.Status(t.Context())
	check(t, err)
	if status.Queue["puzzle.quick"] == 0 || status.Queue["puzzle.quick"] > status.Queue["puzzle.brief"]/3 {
		t.Errorf("the queue holds %v", status.Queue)
	}
}

// Workers never drop the jobs of a batch without a manifest.
func TestAManifestGoesBeforeAnyJobThatMayNeverEnd(t *testing.T) {
	p, conn := withoutWorkers(t)
	sent, err := conn.SubscribeSync("fewest.*.*.>")
	check(t, err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = p.Solve(ctx, sample.New(1).Solvable(5, 5))
	}()
	first, err := sent.NextMsgWithContext(t.Context())
	stop()
	<-ended
	check(t, err)
	if first.Header.Get(jetstream.MsgRollup) == "" {
		t.Errorf("the first message went to %s", first.Subject)
	}
}

func TestCallersCanMatchAWrongVersion(t *testing.T) {
	_, conn := withoutWorkers(t)
	js, err := jetstream.New(conn)
	check(t, err)
	stream, err := js.Stream(t.Context(), "FEWEST_RESULTS")
	check(t, err)
	config := stream.CachedInfo().Config
	config.Metadata["fewest.version"] = "3"
	_, err = js.UpdateStream(t.Context(), config)
	check(t, err)
	if _, err := producer.New(t.Context(), conn, producer.Config{}); !errors.Is(err, producer.ErrVersion) {
		t.Errorf("a producer got %v", err)
	}
	if _, err := worker.New(t.Context(), conn, worker.Config{}); !errors.Is(err, worker.ErrVersion) {
		t.Errorf("a worker got %v", err)
	}
}

func TestResultsReadsEachStoredReplyOnce(t *testing.T) {
	fleet, err := local.Start(t.Context(), worker.Config{NewSolver: func() worker.Solver { return solverFunc(echo) }})
	check(t, err)
	defer fleet.Close()
	// With this window, most replies come before their pages.
	p, err := producer.New(t.Context(), fleet.Conn(), producer.Config{Window: 1})
	check(t, err)
	const rows = 12_000
	id, err := p.Submit(t.Context(), newScript(t, rows), map[string]string{"goal": "last"})
	check(t, errors.Join(err, p.Results(t.Context(), id, newScript(t, rows))))

	requests, err := fleet.Conn().SubscribeSync("$JS.API.>")
	check(t, err)
	info, err := p.Info(t.Context(), id)
	if err != nil || info.Rows != rows || info.Labels["goal"] != "last" {
		t.Errorf("got %+v, %v", info, err)
	}
	s := newScript(t, rows)
	check(t, errors.Join(p.Results(t.Context(), id, s), fleet.Conn().Flush()))
	s.finished()
	var reads []string
	for msg, err := requests.NextMsg(0); err == nil; msg, err = requests.NextMsg(0) {
		if strings.Contains(msg.Subject, "CREATE.FEWEST_RESULTS") || strings.Contains(msg.Subject, "GET.FEWEST_RESULTS") {
			reads = append(reads, msg.Subject)
		}
	}
	if len(reads) != 1 || !strings.Contains(reads[0], "CONSUMER.CREATE") {
		t.Errorf("the replies were read by %q", reads)
	}
}
