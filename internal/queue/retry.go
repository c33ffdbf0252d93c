package queue

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/fewest/fewest/connect"
)

const (
	// limitPatience is how long a call waits for others to make room under a limit.
	limitPatience = 10 * time.Second
	// fullPatience is how long RetryWrite waits for a full store to drain.
	fullPatience = 15 * time.Second
	// startPatience outlasts the moment in which a server that is starting or stopping has no JetStream.
	startPatience = time.Second
)

// Retry calls try until it succeeds, ctx ends, the connection is closed for
// good, its error is Permanent, or a limit has stood in its way for a while.
// It waits for a full store, which may be draining.
func (q *Queue) Retry(ctx context.Context, try func() error) error {
	return q.retry(ctx, try, q.hopeless())
}

// RetryWrite is Retry that also gives up on a store that stays full. Nothing
// drains a store that submitted batches have filled.
func (q *Queue) RetryWrite(ctx context.Context, try func() error) error {
	hopeless, staysFull := q.hopeless(), lasting(ErrStoreFull, fullPatience)
	return q.retry(ctx, try, func(err error) bool { return staysFull(err) || hopeless(err) })
}

// RetryForever is Retry that waits out every refusal. It is for a worker, which
// reports its refusals and goes on once the server has been changed.
func (q *Queue) RetryForever(ctx context.Context, try func() error) error {
	return q.retry(ctx, try, func(error) bool { return false })
}

func (q *Queue) retry(ctx context.Context, try func() error, final func(error) bool) error {
	err := connect.Retry(ctx, try, func(err error) bool { return final(err) || q.conn.IsClosed() })
	if err != nil && !Permanent(err) && q.conn.IsClosed() {
		return q.Err()
	}
	return err
}

// hopeless returns the test by which Retry gives up. A queue that only looks
// gives up on a stream that does not answer too, since the reason is what its user wants to see.
func (q *Queue) hopeless() func(error) bool {
	staysLimited := lasting(ErrLimit, limitPatience)
	return func(err error) bool {
		return staysLimited(err) || Permanent(err) || q.config.ReadOnly && errors.Is(err, ErrUnavailable)
	}
}

// lasting returns a test of whether every error for longer than patience has matched target.
func lasting(target error, patience time.Duration) func(error) bool {
	since := time.Now()
	return func(err error) bool {
		if !errors.Is(err, target) {
			since = time.Now()
		}
		return time.Since(since) > patience
	}
}

// Permanent reports whether an error is one that no retry can mend.
func Permanent(err error) bool {
	return errors.Is(err, ErrVersion) || errors.Is(err, ErrMalformed) || errors.Is(err, ErrRefused) || errors.Is(err, nats.ErrMaxPayload) ||
		errors.Is(err, ErrDenied) || errors.Is(err, connect.ErrTooOld) ||
		errors.Is(err, ErrUnknownBatch) || errors.Is(err, ErrExpired) || errors.Is(err, ErrCancelled)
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
