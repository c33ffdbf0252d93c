package queue

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// ErrRefused means that a worker could not read one of the batch's jobs.
var ErrRefused = errors.New("a worker refused a job")

// A Reply is the results of some tasks of one job.
type Reply struct {
	Worker   string
	Body     []byte // see EachResult
	Sequence uint64 // its place in the stream
}

// PublishReply returns once the results stream holds the body.
func (q *Queue) PublishReply(ctx context.Context, batch, worker string, body []byte) error {
	return q.store(ctx, q.results, &nats.Msg{
		Subject: resultsPrefix + batch, Header: nats.Header{workerHeader: {worker}}, Data: body,
	})
}

// PublishRefusal tells a batch's producer why a job could not be read.
func (q *Queue) PublishRefusal(ctx context.Context, batch, worker string, cause error) error {
	text := strings.Join(strings.Fields(cause.Error()), " ")
	return q.store(ctx, q.results, &nats.Msg{
		Subject: resultsPrefix + batch, Header: nats.Header{workerHeader: {worker}, errorHeader: {text}},
	})
}

func parseReply(header nats.Header, body []byte, sequence uint64) (Reply, error) {
	if text := header.Get(errorHeader); text != "" {
		return Reply{}, fmt.Errorf("%w: %.300s", ErrRefused, text)
	}
	return Reply{header.Get(workerHeader), body, sequence}, checkVersion("a reply", header.Get(versionHeader))
}

// NextReply returns a batch's first stored reply at or after a sequence, or
// jetstream.ErrMsgNotFound.
func (q *Queue) NextReply(ctx context.Context, batch string, from uint64) (Reply, error) {
	msg, err := q.next(ctx, q.results, resultsPrefix+batch, from)
	if err != nil {
		return Reply{}, err
	}
	return parseReply(msg.Header, msg.Data, msg.Sequence)
}

func (q *Queue) next(ctx context.Context, s *stream, subject string, from uint64) (msg *jetstream.RawStreamMsg, err error) {
	err = q.call(ctx, s, func(ctx context.Context, handle jetstream.Stream) error {
		msg, err = handle.GetMsg(ctx, max(from, 1), jetstream.WithGetMsgSubject(subject))
		return err
	})
	return msg, err
}

// DropReplies removes a batch's replies up to and including a sequence.
func (q *Queue) DropReplies(ctx context.Context, batch string, through uint64) error {
	return q.purge(ctx, q.results, jetstream.WithPurgeSubject(resultsPrefix+batch), jetstream.WithPurgeSequence(through+1))
}

// A Feed delivers a batch's stored replies from the first, and then new ones.
// After any error it is spent, and the caller opens another. An ordered
// consumer would instead resume at a sequence, which skips replies if the
// stream has been made again.
type Feed struct {
	// Behind counts the replies that were stored but not yet delivered.
	Behind uint64

	queue     *Queue
	name      string
	messages  jetstream.MessagesContext
	delivered uint64
}

// OpenFeed returns a Feed, which the caller must close.
func (q *Queue) OpenFeed(ctx context.Context, batch string) (*Feed, error) {
	feed := &Feed{queue: q}
	return feed, q.call(ctx, q.results, func(ctx context.Context, handle jetstream.Stream) error {
		consumer, err := handle.CreateConsumer(ctx, jetstream.ConsumerConfig{
			FilterSubject: resultsPrefix + batch, AckPolicy: jetstream.AckNonePolicy,
			MemoryStorage: true, Replicas: 1, InactiveThreshold: 30 * time.Second,
		})
		if err != nil {
			return err
		}
		feed.name, feed.Behind = consumer.CachedInfo().Name, consumer.CachedInfo().NumPending
		feed.messages, err = consumer.Messages(
			jetstream.PullMaxMessages(64), jetstream.PullExpiry(5*time.Second), jetstream.PullHeartbeat(time.Second))
		return err
	})
}

// Next waits for a reply.
func (f *Feed) Next(ctx context.Context) (Reply, error) {
	msg, err := f.messages.Next(jetstream.NextContext(ctx))
	if err != nil {
		return Reply{}, err
	}
	meta, err := msg.Metadata()
	if err != nil {
		return Reply{}, err
	}
	if f.delivered++; meta.Sequence.Consumer != f.delivered {
		return Reply{}, errors.New("a reply was lost on its way")
	}
	f.Behind = meta.NumPending
	return parseReply(msg.Headers(), msg.Data(), meta.Sequence.Stream)
}

// Close ends the feed. If the server cannot be told, its consumer expires.
func (f *Feed) Close(ctx context.Context) {
	f.messages.Stop()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), retryPause)
	defer cancel()
	_ = f.queue.js.DeleteConsumer(ctx, resultsStream, f.name)
}
