package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/connect"
)

const (
	// DefaultRetention is how long a server keeps a batch.
	DefaultRetention = 7 * 24 * time.Hour
	// requestTimeout bounds each call to the server. A lost request is not
	// noticed sooner, so it stays well under a worker's lease.
	requestTimeout = 4 * time.Second
	// receiptWait is how long a cancelled publisher still waits for its receipt.
	receiptWait = 2 * time.Second
	// retryPause is the wait before a failed call is made again.
	retryPause = 250 * time.Millisecond
	// deletionPause lets the server finish deleting a stream. It removes the
	// files last, and would take those of a new stream of the same name with them.
	deletionPause = time.Second

	versionKey = "fewest.version"
)

// Settings are the streams' settings. A zero field keeps what an existing
// stream has, and gives a new one the default.
type Settings struct {
	Replicas  int
	Retention time.Duration
	InMemory  bool
}

// A Queue is fewest's streams on one server. It is safe for concurrent use.
type Queue struct {
	conn *nats.Conn
	js   jetstream.JetStream
	// The handles outlive their streams, and remember how to make them again.
	jobs, results, batches *stream
}

type stream struct {
	config jetstream.StreamConfig
	handle jetstream.Stream
}

// Open checks the server and creates the streams that it lacks.
func Open(ctx context.Context, conn *nats.Conn, settings Settings) (*Queue, error) {
	if err := connect.CheckVersion(conn); err != nil {
		return nil, err
	}
	js, err := connect.JetStream(conn, jetstream.WithDefaultTimeout(requestTimeout))
	if err != nil {
		return nil, err
	}
	q := &Queue{conn: conn, js: js}
	for target, config := range map[**stream]jetstream.StreamConfig{
		&q.jobs:    {Name: jobsStream, Subjects: []string{jobsPrefix + ">"}, Retention: jetstream.WorkQueuePolicy},
		&q.results: {Name: resultsStream, Subjects: []string{resultsPrefix + "*"}, AllowDirect: true},
		&q.batches: {Name: batchesStream, Subjects: []string{batchesPrefix + ">"}, AllowRollup: true},
	} {
		if *target, err = q.openStream(ctx, config, settings); err != nil {
			return nil, explainJetStream(err)
		}
	}
	return q, nil
}

func (q *Queue) openStream(ctx context.Context, config jetstream.StreamConfig, want Settings) (*stream, error) {
	config.Discard = jetstream.DiscardNew // the default would evict unsolved work
	config.Metadata = map[string]string{versionKey: Version}
	config.Replicas, config.MaxAge = max(want.Replicas, 1), cmp.Or(want.Retention, DefaultRetention)
	if want.InMemory {
		config.Storage = jetstream.MemoryStorage
	}
	handle, err := q.findOrCreate(ctx, config)
	if err != nil {
		return nil, err
	}
	found := handle.CachedInfo().Config
	if err := checkVersion("stream "+config.Name, found.Metadata[versionKey]); err != nil {
		return nil, err
	}
	changed := found
	changed.Metadata = config.Metadata
	changed.Replicas, changed.MaxAge = cmp.Or(want.Replicas, found.Replicas), cmp.Or(want.Retention, found.MaxAge)
	if changed.Replicas != found.Replicas || changed.MaxAge != found.MaxAge {
		changed.Duplicates = 0 // the server derives it from MaxAge
		if handle, err = q.js.UpdateStream(ctx, changed); err != nil {
			return nil, fmt.Errorf("update stream %s: %w", config.Name, err)
		}
	}
	return &stream{config: changed, handle: handle}, nil
}

func (q *Queue) findOrCreate(ctx context.Context, config jetstream.StreamConfig) (jetstream.Stream, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	handle, err := q.js.Stream(ctx, config.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		handle, err = q.js.CreateStream(ctx, config)
	}
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		handle, err = q.js.Stream(ctx, config.Name)
	}
	if err != nil {
		return nil, fmt.Errorf("open stream %s: %w", config.Name, err)
	}
	return handle, nil
}

// call makes one request about a stream. If the stream is gone, it makes it
// again, so that the caller's next try can succeed.
func (q *Queue) call(ctx context.Context, s *stream, request func(context.Context, jetstream.Stream) error) error {
	limited, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := request(limited, s.handle)
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrNoStreamResponse) ||
		errors.Is(err, nats.ErrNoResponders) {
		select {
		case <-time.After(deletionPause):
			_, _ = q.findOrCreate(ctx, s.config)
		case <-ctx.Done():
		}
	}
	return err
}

// store publishes a message and waits until its stream holds it. It waits a
// while even if ctx ends, because a purge can overtake a message on its way.
//
// It sets no Nats-Msg-Id: the server would then swallow a resent chunk for two
// minutes, and producers drop repeats anyway.
func (q *Queue) store(ctx context.Context, s *stream, msg *nats.Msg) error {
	msg.Header.Set(versionHeader, Version)
	return q.call(ctx, s, func(limited context.Context, _ jetstream.Stream) error {
		if err := limited.Err(); err != nil {
			return err
		}
		sending, cancel := context.WithTimeout(context.WithoutCancel(limited), requestTimeout)
		defer cancel()
		defer context.AfterFunc(ctx, func() { time.AfterFunc(receiptWait, cancel) })()
		_, err := q.js.PublishMsg(sending, msg, jetstream.WithRetryAttempts(0))
		return err
	})
}

func (q *Queue) purge(ctx context.Context, s *stream, options ...jetstream.StreamPurgeOpt) error {
	return q.call(ctx, s, func(ctx context.Context, handle jetstream.Stream) error {
		return handle.Purge(ctx, options...)
	})
}

// subjects counts a stream's messages by subject.
func (q *Queue) subjects(ctx context.Context, s *stream, filter string) (counts map[string]uint64, err error) {
	err = q.call(ctx, s, func(ctx context.Context, _ jetstream.Stream) error {
		// Info writes to its handle, so it gets one of its own.
		handle, err := q.js.Stream(ctx, s.config.Name)
		if err != nil {
			return err
		}
		info, err := handle.Info(ctx, jetstream.WithSubjectFilter(filter))
		if err == nil {
			counts = info.State.Subjects
		}
		return err
	})
	return counts, err
}

// Retention returns how long the server keeps a batch.
func (q *Queue) Retention() time.Duration { return q.batches.config.MaxAge }

// MaxBody returns the most bytes to put in one message.
func (q *Queue) MaxBody() int { return int(min(256<<10, q.conn.MaxPayload()/2)) }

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
// good, or its error is Permanent.
func (q *Queue) Retry(ctx context.Context, try func() error) error {
	for {
		err := try()
		switch {
		case err == nil || Permanent(err):
			return err
		case q.conn.IsClosed():
			return q.Err()
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%w: %w", context.Cause(ctx), err)
		case <-time.After(retryPause):
		}
	}
}

// Permanent reports whether an error is one that no retry can mend.
func Permanent(err error) bool {
	_, version := errors.AsType[*VersionError](err)
	return version || errors.Is(err, ErrMalformed) || errors.Is(err, ErrRefused) || errors.Is(err, nats.ErrMaxPayload) ||
		errors.Is(err, ErrUnknownBatch) || errors.Is(err, ErrExpired) || errors.Is(err, ErrCancelled)
}
