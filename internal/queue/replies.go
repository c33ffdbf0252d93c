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
var ErrRefused = errors.New("it refused the job")

// A Reply is the results of some tasks of one job.
type Reply struct {
	Worker   string
	Body     []byte    // see EachResult
	Sequence uint64    // its place in the stream
	Stored   time.Time // by the server's clock
	// Err, if set, is why the reply has no Body: its worker refused the job, or is of another release.
	Err error
}

// A Mark is a place among a batch's replies. It has a time as well as a sequence,
// since sequences begin again if the server loses the stream.
type Mark struct {
	Sequence uint64    `json:"sequence"`
	Stored   time.Time `json:"stored"`
}

// Mark returns the place just after the reply.
func (r *Reply) Mark() Mark { return Mark{r.Sequence, r.Stored} }

// Before reports whether the reply was stored before a mark. None was before the zero Mark.
func (r *Reply) Before(m Mark) bool {
	return m.Sequence > 0 && r.Sequence <= m.Sequence && !r.Stored.After(m.Stored)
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

func parseReply(header nats.Header, body []byte, sequence uint64, stored time.Time) Reply {
	reply := Reply{Worker: header.Get(workerHeader), Sequence: sequence, Stored: stored}
	if text := header.Get(errorHeader); text != "" {
		reply.Err = fmt.Errorf("%w: %.300s", ErrRefused, text)
	} else if version := header.Get(versionHeader); version != Version {
		reply.Err = errVersion("the reply", version)
	} else {
		reply.Body = body
	}
	return reply
}

// NextReply returns a batch's first stored reply at or after a sequence, or else the zero Reply.
func (q *Queue) NextReply(ctx context.Context, batch string, from uint64) (Reply, error) {
	msg, err := q.next(ctx, q.results, q.names.resultsOf(batch), from)
	if msg.Sequence == 0 {
		return Reply{}, err
	}
	return parseReply(msg.Header, msg.Data, msg.Sequence, msg.Time), nil
}

// DropReplies removes a batch's replies up to and including a sequence.
func (q *Queue) DropReplies(ctx context.Context, batch string, through uint64) error {
	return q.purge(ctx, q.results, q.names.resultsOf(batch), jetstream.WithPurgeSequence(through+1))
}
