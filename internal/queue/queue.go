package queue

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/connect"
)

const (
	// requestTimeout bounds each call to the server. A lost request is not
	// noticed sooner, so it stays well under a worker's lease.
	requestTimeout = 4 * time.Second
	// retryPause is the wait before a failed call is made again.
	retryPause = 250 * time.Millisecond
	// limitPatience is how long Retry waits for others to make room under a limit.
	limitPatience = 10 * time.Second
	// triesWithoutJetStream outlast the moment in which a server that is
	// starting or stopping has none.
	triesWithoutJetStream = 4
)

// Config says which streams to open, and how. The zero value opens the plain
// ones, makes those that are missing, and changes none.
type Config struct {
	Namespace Namespace
	Settings
	// ReadOnly makes no stream. One that is missing counts as empty.
	ReadOnly bool
	Log      zerolog.Logger
}

// A Queue is fewest's streams on one server. It is safe for concurrent use.
type Queue struct {
	conn   *nats.Conn
	js     jetstream.JetStream
	config Config
	names  Namespace
	// These outlive the server's streams, and remember how to make them again.
	jobs, results, batches *stream

	refusals refusals
	uplink   uplink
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
	q.refusals.log = config.Log
	for logged, missing := "", 0; ; {
		err := q.openStreams(ctx)
		_, refused := errors.AsType[*RefusalError](err)
		switch {
		case err == nil:
			return q, nil
		case conn.IsClosed():
			return nil, q.Err()
		case refused || Permanent(err) || ctx.Err() != nil:
			return nil, err
		case lacksJetStream(err):
			missing++
			if missing == triesWithoutJetStream {
				return nil, connect.ErrNoJetStream
			}
		case err.Error() != logged:
			logged, missing = err.Error(), 0
			config.Log.Warn().Err(err).Msg("waiting for JetStream")
		}
		if err := Pause(ctx, retryPause); err != nil {
			return nil, err
		}
	}
}

func lacksJetStream(err error) bool {
	return errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) ||
		errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount)
}

// Pause waits for a while, unless ctx ends first.
func Pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Now returns the time on the server, whose clock stamps every message. This
// host's may be far from it.
func (q *Queue) Now() time.Time { return time.Now().Add(time.Duration(q.skew.Load())) }

// RoundTrip returns the time that the link adds to a call.
func (q *Queue) RoundTrip() time.Duration { return time.Duration(q.roundTrip.Load()) }

// Namespace returns the fleet that the Queue is of.
func (q *Queue) Namespace() Namespace { return q.names }

// Retention returns how long the server keeps a batch.
func (q *Queue) Retention() time.Duration { return q.batches.config.MaxAge }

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

// Retry calls try until it succeeds, ctx ends, the connection is closed for
// good, its error is Permanent, or a limit has stood in its way for a while.
// It waits for a full store, which may be draining.
func (q *Queue) Retry(ctx context.Context, try func() error) error {
	for lastFree := time.Now(); ; {
		err := try()
		switch {
		case err == nil || Permanent(err):
			return err
		case q.conn.IsClosed():
			return q.Err()
		case !errors.Is(err, ErrLimit):
			lastFree = time.Now()
		case time.Since(lastFree) > limitPatience:
			return err
		}
		if Pause(ctx, retryPause) != nil {
			return fmt.Errorf("%w: %w", context.Cause(ctx), err)
		}
	}
}

// Permanent reports whether an error is one that no retry can mend.
func Permanent(err error) bool {
	return errors.Is(err, ErrVersion) || errors.Is(err, ErrMalformed) || errors.Is(err, ErrRefused) || errors.Is(err, nats.ErrMaxPayload) ||
		errors.Is(err, ErrDenied) || errors.Is(err, connect.ErrTooOld) ||
		errors.Is(err, ErrUnknownBatch) || errors.Is(err, ErrExpired) || errors.Is(err, ErrCancelled)
}
