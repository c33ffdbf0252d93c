package queue

import (
	"context"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// receiptWait is how long a cancelled publisher still waits for its receipt.
	receiptWait = 2 * time.Second
	// deletionPause lets the server finish deleting a stream. It removes the
	// files last, and would take those of a new stream of the same name with them.
	deletionPause = time.Second
)

// request makes one call about a stream. Every call passes here, so that no refusal or silence goes unnoted.
func (q *Queue) request(ctx context.Context, timeout time.Duration, s *stream, verb string, do func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	start, before := time.Now(), q.conn.LastError()
	err := do(limited)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		// The server does not answer a request that it denies, but tells the connection.
		if now := q.conn.LastError(); isDenial(now) && (now != before || deniesSubscription(now)) { //nolint:errorlint // a new error, not a new kind
			err = now
		}
	}
	err = q.refusals.note(verb+" "+s.config.Name, err)
	if ctx.Err() != nil {
		return err
	}
	return q.noteSilence(s, start, err)
}

// call makes one request about a stream. If the stream is gone, it makes it
// again, so that the caller's next try can succeed.
func (q *Queue) call(ctx context.Context, s *stream, verb string, do func(context.Context, jetstream.Stream) error) error {
	return q.callWithin(ctx, requestTimeout, s, verb, do)
}

func (q *Queue) callWithin(
	ctx context.Context, timeout time.Duration, s *stream, verb string, do func(context.Context, jetstream.Stream) error,
) error {
	if s.handle.Load() == nil {
		if _, err := q.findOrCreate(ctx, s); err != nil {
			return err
		}
	}
	err := q.request(ctx, timeout, s, verb, func(ctx context.Context) error { return do(ctx, *s.handle.Load()) })
	gone := errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrNoStreamResponse) || errors.Is(err, nats.ErrNoResponders)
	if gone && !q.config.ReadOnly {
		if cause := q.recreate(ctx, s); errors.Is(cause, ErrLimit) || errors.Is(cause, ErrDenied) {
			return cause
		}
	}
	return err
}

func (q *Queue) recreate(ctx context.Context, s *stream) error {
	if err := Pause(ctx, deletionPause); err != nil {
		return err
	}
	// The stream of jobs comes first, since it has the fleet's name.
	_, err := q.findOrCreate(ctx, q.jobs)
	if err == nil && s != q.jobs {
		_, err = q.findOrCreate(ctx, s)
	}
	return err
}

// store publishes a message and waits until its stream holds it.
//
// It sets no Nats-Msg-Id: the server would then swallow a resent chunk for two
// minutes, and producers drop repeats anyway.
func (q *Queue) store(ctx context.Context, s *stream, msg *nats.Msg) error {
	if msg.Header.Get(versionHeader) == "" {
		msg.Header.Set(versionHeader, Version)
	}
	_, err := q.publish(ctx, s, msg)
	return err
}

// publish waits a while for its receipt even if ctx ends, because a purge can
// overtake a message on its way.
func (q *Queue) publish(ctx context.Context, s *stream, msg *nats.Msg) (receipt *jetstream.PubAck, err error) {
	if err := q.uplink.enter(ctx, len(msg.Data)); err != nil {
		return nil, err
	}
	msg = &nats.Msg{Subject: q.own(msg.Subject), Header: msg.Header, Data: msg.Data}
	timeout := requestTimeout + transferTime(len(msg.Data))
	err = q.callWithin(ctx, timeout, s, "store a message in", func(limited context.Context, _ jetstream.Stream) error {
		if err := limited.Err(); err != nil {
			return err
		}
		sending, cancel := context.WithTimeout(context.WithoutCancel(limited), timeout)
		defer cancel()
		defer context.AfterFunc(ctx, func() { time.AfterFunc(receiptWait, cancel) })()
		start := time.Now()
		receipt, err = q.js.PublishMsg(sending, msg, jetstream.WithRetryAttempts(0))
		q.uplink.observe(len(msg.Data), time.Since(start)-q.RoundTrip(), err == nil)
		if errors.Is(err, context.DeadlineExceeded) && !isDenial(q.conn.LastError()) && q.ignoresWrites(ctx, s) {
			return ErrCannotWrite
		} else if err == nil {
			s.unanswered.Store(0)
		}
		return err
	})
	q.uplink.leave(len(msg.Data))
	return receipt, err
}

// ignoresWrites is asked after a write got no answer. A stream that has met a
// disk error answers everything else at once, which a bad link does not.
func (q *Queue) ignoresWrites(ctx context.Context, s *stream) bool {
	const certain = 2
	ctx, cancel := context.WithTimeout(ctx, q.RoundTrip()+time.Second)
	defer cancel()
	if _, err := q.find(ctx, s); err != nil {
		s.unanswered.Store(0)
		return false
	}
	return s.unanswered.Add(1) >= certain
}

// purge removes a subject's messages.
func (q *Queue) purge(ctx context.Context, s *stream, subject string, options ...jetstream.StreamPurgeOpt) error {
	return q.call(ctx, s, "purge", func(ctx context.Context, handle jetstream.Stream) error {
		return handle.Purge(ctx, append(options, jetstream.WithPurgeSubject(subject))...)
	})
}

// remove deletes a message, if it is still there.
func (q *Queue) remove(ctx context.Context, s *stream, sequence uint64) error {
	err := q.call(ctx, s, "delete a message of", func(ctx context.Context, handle jetstream.Stream) error {
		return handle.DeleteMsg(ctx, sequence)
	})
	if errors.Is(err, jetstream.ErrMsgDeleteUnsuccessful) { // the client keeps only the words of the server's reason
		if next, err := q.next(ctx, s, ">", sequence); err == nil && next.Sequence != sequence {
			return nil
		}
	}
	return err
}

// A message is one that a stream holds. Its Sequence is 0 if the stream has no such message.
type message = jetstream.RawStreamMsg

// next returns a subject's first message at or after a sequence.
func (q *Queue) next(ctx context.Context, s *stream, subject string, from uint64) (message, error) {
	return q.get(ctx, s, func(ctx context.Context, handle jetstream.Stream) (*message, error) {
		return handle.GetMsg(ctx, max(from, 1), jetstream.WithGetMsgSubject(subject))
	})
}

// last returns a subject's last message.
func (q *Queue) last(ctx context.Context, s *stream, subject string) (message, error) {
	return q.get(ctx, s, func(ctx context.Context, handle jetstream.Stream) (*message, error) {
		return handle.GetLastMsgForSubject(ctx, subject)
	})
}

func (q *Queue) get(ctx context.Context, s *stream, read func(context.Context, jetstream.Stream) (*message, error)) (msg message, err error) {
	err = q.call(ctx, s, "read a message of", func(ctx context.Context, handle jetstream.Stream) error {
		found, err := read(ctx, handle)
		if err == nil {
			msg = *found
		}
		return err
	})
	if errors.Is(err, jetstream.ErrMsgNotFound) || q.config.ReadOnly && errors.Is(err, jetstream.ErrStreamNotFound) {
		return msg, nil
	}
	return msg, err
}
