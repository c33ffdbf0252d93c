package queue

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/connect"
)

// requestTimeout bounds each call to the server. A lost request is not noticed
// sooner, so it stays well under a worker's lease.
const requestTimeout = 4 * time.Second

// Config says which streams to open, and how. The zero value opens the plain
// ones, makes those that are missing, and changes none.
type Config struct {
	Namespace Namespace
	Settings
	// ReadOnly makes no stream. One that is missing counts as empty.
	ReadOnly bool
	// AwaitJetStream makes Open wait for a server that has none, as a leaf node has none while its hub is down.
	AwaitJetStream bool
	Log            zerolog.Logger
}

// A Queue is fewest's streams on one server. It is safe for concurrent use.
type Queue struct {
	conn   *nats.Conn
	js     jetstream.JetStream
	config Config
	names  Namespace
	fleet  fleet
	// These outlive the server's streams, and remember how to make them again.
	jobs, results, batches *stream

	refusals refusals
	uplink   uplink
	tallies  sync.Map // by batch; see withTally
	// skew is the server's clock less this host's, and roundTrip the quickest call so far.
	skew, roundTrip atomic.Int64
}

// Open checks the server and creates the streams that it lacks. It waits out
// whatever may pass, such as a dropped link or a cluster without a leader.
func Open(ctx context.Context, conn *nats.Conn, config Config) (*Queue, error) {
	if err := config.Namespace.Validate(); err != nil {
		return nil, err
	}
	js, err := connect.JetStream(conn, jetstream.WithDefaultTimeout(requestTimeout))
	if err != nil {
		return nil, err
	}
	q := &Queue{conn: conn, js: js, config: config, names: config.Namespace}
	q.refusals.log, q.refusals.standing = config.Log, map[string]standingRefusal{}
	q.fleet.subscriptions = map[*subscription]*nats.Subscription{}
	if !q.Embedded() {
		q.fleet.name = rand.Text()[:10] // unless the streams have one already
	}
	hopeless, staysAbsent, logged := q.hopeless(), lasting(connect.ErrNoJetStream, startPatience), ""
	err = q.retry(ctx, func() error { return q.openStreams(ctx) }, func(err error) bool {
		_, refused := errors.AsType[*RefusalError](err)
		absent := errors.Is(err, connect.ErrNoJetStream)
		if stays := staysAbsent(err); hopeless(err) || refused || stays && !config.AwaitJetStream {
			return true
		} else if (stays || !absent) && err.Error() != logged && ctx.Err() == nil {
			logged = err.Error()
			config.Log.Warn().Err(err).Msg("waiting for JetStream")
		}
		return false
	})
	if err != nil {
		return nil, err
	}
	q.fleet.renames = 0 // nothing can have been missed yet
	return q, nil
}

// Now returns the time on the server, whose clock stamps every message. This
// host's may be far from it.
func (q *Queue) Now() time.Time { return time.Now().Add(time.Duration(q.skew.Load())) }

// RoundTrip returns the time that the link adds to a call.
func (q *Queue) RoundTrip() time.Duration { return time.Duration(q.roundTrip.Load()) }

// Namespace returns the fleet that the Queue is of.
func (q *Queue) Namespace() Namespace { return q.names }

// Embedded reports whether the server is inside this process.
func (q *Queue) Embedded() bool { return q.conn.Opts.InProcessServer != nil }

// MaxBody returns the bytes to aim for in one message, which follow the speed of the link.
func (q *Queue) MaxBody() int {
	body := embeddedBody
	if !q.Embedded() {
		body = q.uplink.body()
	}
	return min(body, int(q.conn.MaxPayload()/2))
}

// MaxTask returns the most bytes that one task may have, however it is sent.
func (q *Queue) MaxTask() int {
	const headers = 512
	return int(q.conn.MaxPayload()) - headers
}

// Connected reports whether the link is up, as far as is known.
func (q *Queue) Connected() bool { return q.conn.IsConnected() }

// Ping returns an error unless every stream answers. A stream that is missing
// passes, since the next run makes it again.
func (q *Queue) Ping(ctx context.Context) error {
	for _, s := range q.streams() {
		if _, err := q.describe(ctx, s, "", 0); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
			return fmt.Errorf("stream %s does not answer: %w", s.config.Name, err)
		}
	}
	return nil
}

// Err says why the connection is closed for good, or returns nil.
func (q *Queue) Err() error {
	if !q.conn.IsClosed() {
		return nil
	}
	if cause := q.conn.LastError(); cause != nil {
		return fmt.Errorf("%w: %w", nats.ErrConnectionClosed, connect.Explain(cause))
	}
	return nats.ErrConnectionClosed
}
