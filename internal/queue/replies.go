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
	Body     []byte    // see EachResult
	Sequence uint64    // its place in the stream
	Stored   time.Time // by the server's clock
}

// PublishReply returns once the results stream holds the body.
func (q *Queue) PublishReply(ctx context.Context, batch, worker string, body []byte) error {
	return q.store(ctx, q.results, &nats.Msg{
		Subject: q.names.resultsOf(batch), Header: nats.Header{workerHeader: {worker}}, Data: body,
	})
}

// PublishRefusal tells a batch's producer why a job could not be read.
func (q *Queue) PublishRefusal(ctx context.Context, batch, worker string, cause error) error {
	text := strings.Join(strings.Fields(cause.Error()), " ")
	return q.store(ctx, q.results, &nats.Msg{
		Subject: q.names.resultsOf(batch), Header: nats.Header{workerHeader: {worker}, errorHeader: {text}},
	})
}

func parseReply(header nats.Header, body []byte, sequence uint64, stored time.Time) (Reply, error) {
	if text := header.Get(errorHeader); text != "" {
		return Reply{}, fmt.Errorf("%w: %.300s", ErrRefused, text)
	}
	return Reply{header.Get(workerHeader), body, sequence, stored}, checkVersion("a reply", header.Get(versionHeader))
}

// NextReply returns a batch's first stored reply at or after a sequence, or
// jetstream.ErrMsgNotFound.
func (q *Queue) NextReply(ctx context.Context, batch string, from uint64) (Reply, error) {
	msg, err := q.next(ctx, q.results, q.names.resultsOf(batch), from)
	if err != nil {
		return Reply{}, err
	}
	return parseReply(msg.Header, msg.Data, msg.Sequence, msg.Time)
}

// DropReplies removes a batch's replies up to and including a sequence.
func (q *Queue) DropReplies(ctx context.Context, batch string, through uint64) error {
	return q.purge(ctx, q.results, jetstream.WithPurgeSubject(q.names.resultsOf(batch)), jetstream.WithPurgeSequence(through+1))
}

// DeleteReply removes one reply.
func (q *Queue) DeleteReply(ctx context.Context, sequence uint64) error {
	return q.remove(ctx, q.results, sequence)
}
