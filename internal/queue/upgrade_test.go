package queue

import (
	"errors"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// stamp gives a queue's streams a version.
func stamp(t *testing.T, q *Queue, version string) {
	t.Helper()
	for _, s := range q.streams() {
		config := s.config
		config.Metadata = map[string]string{versionKey: version}
		check(t, q.update(t.Context(), s, config))
	}
}

func versionOf(t *testing.T, q *Queue) string {
	t.Helper()
	handle, err := q.find(t.Context(), q.jobs)
	check(t, err)
	return handle.CachedInfo().Config.Metadata[versionKey]
}

func TestAnUpgradeMovesTheJobsOfRetiredLanes(t *testing.T) {
	conn, ctx := newServer(t), t.Context()
	old := open(t, conn, Config{})
	stamp(t, old, earlierFleet)
	_, err := old.js.CreateConsumer(ctx, "FEWEST_JOBS", jetstream.ConsumerConfig{
		Durable: "puzzle-details-slow", FilterSubject: "fewest.jobs.puzzle.details-slow.>",
	})
	check(t, err)
	for _, subject := range []string{"details-slow.a.0", "details-slow.a.7", "slow.b.0"} {
		check(t, old.store(ctx, old.jobs, &nats.Msg{Subject: "fewest.jobs.puzzle." + subject, Header: nats.Header{}}))
	}

	q := open(t, conn, Config{})
	want := map[Flow]uint64{{slowPuzzles, "a"}: 2, {slowPuzzles, "b"}: 1}
	if flows, err := q.Flows(ctx); err != nil || !maps.Equal(flows, want) || versionOf(t, q) != fleetVersion {
		t.Errorf("the queue of version %s holds %v (%v)", versionOf(t, q), flows, err)
	}
	if _, err := q.js.Consumer(ctx, "FEWEST_JOBS", "puzzle-details-slow"); !errors.Is(err, jetstream.ErrConsumerNotFound) {
		t.Errorf("the retired consumer gives %v", err)
	}
}

func TestNoProcessJoinsTheFleetOfAnotherRelease(t *testing.T) {
	conn := newServer(t)
	old := open(t, conn, Config{})
	stamp(t, old, earlierFleet)
	_, err := conn.Subscribe("fewest.workers", func(msg *nats.Msg) { _ = msg.Respond([]byte(`{"version":"1","name":"veteran"}`)) })
	check(t, err)
	if _, err := Open(t.Context(), conn, Config{}); !errors.Is(err, ErrVersion) || !strings.Contains(err.Error(), "veteran") {
		t.Errorf("beside an earlier worker: %v", err)
	}
	if broker := open(t, conn, Config{Settings: Settings{Shrink: true, MaxBytes: 1 << 20}}); versionOf(t, broker) != earlierFleet {
		t.Error("the streams were upgraded under a live worker")
	}
	stamp(t, old, "3")
	if _, err := Open(t.Context(), conn, Config{}); !errors.Is(err, ErrVersion) || !strings.Contains(err.Error(), "upgrade fewest") {
		t.Errorf("on later streams: %v", err)
	}
}

func TestAStreamsMaxAgeBecomesTheRetention(t *testing.T) {
	conn := newServer(t)
	q := open(t, conn, Config{})
	for _, s := range q.streams() {
		config := s.config
		config.MaxAge = time.Hour
		check(t, q.update(t.Context(), s, config))
	}
	open(t, conn, Config{})
	q = open(t, conn, Config{ReadOnly: true})
	for _, s := range q.streams() {
		if s.config.MaxAge != 0 || q.Retention() != time.Hour {
			t.Errorf("%s has the max_age %v, and the retention is %v", s.config.Name, s.config.MaxAge, q.Retention())
		}
	}
}
