package queue

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// ErrTaken means that another worker has promoted the job first.
var ErrTaken = errors.New("another worker has taken the job")

// A Stored is a job where it lies in the queue.
type Stored struct {
	Job
	Sequence uint64
	Queued   time.Time // by the server's clock

	msg *jetstream.RawStreamMsg
}

// Peek returns a flow's first job at or after a sequence, or ErrNoJob. A flow
// without a batch stands for its whole route.
func (q *Queue) Peek(ctx context.Context, flow Flow, from uint64) (Stored, error) {
	filter := q.names.lane(flow.Route) + ">"
	if flow.Batch != "" {
		filter = q.names.lane(flow.Route) + flow.Batch + ".*"
	}
	msg, err := q.next(ctx, q.jobs, filter, from)
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return Stored{}, ErrNoJob
	}
	if err != nil {
		return Stored{}, err
	}
	job, _ := q.names.parseJob(flow.Route, msg.Subject, msg.Header, msg.Data) // whoever takes it refuses it
	return Stored{Job: job, Sequence: msg.Sequence, Queued: msg.Time, msg: msg}, nil
}

// Promote moves a waiting job to the lane Next, past all that wait before it.
func (q *Queue) Promote(ctx context.Context, job Stored) error {
	return q.move(ctx, job.msg, q.names.lane(Route{job.Kind, Next})+strings.TrimPrefix(job.msg.Subject, q.names.lane(job.Route)))
}

// move gives a stored job another subject, or returns ErrTaken.
//
// The copy is stored before the original goes, so a crash can only repeat the
// job. The copy's id names the original, so of several workers one succeeds.
func (q *Queue) move(ctx context.Context, job *jetstream.RawStreamMsg, subject string) error {
	header := nats.Header{}
	maps.Copy(header, job.Header)
	maps.DeleteFunc(header, func(name string, _ []string) bool { return !strings.HasPrefix(name, "Fewest-") })
	header.Set(jetstream.MsgIDHeader, fmt.Sprintf("%d@%d", job.Sequence, job.Time.UnixNano()))
	receipt, err := q.publish(ctx, q.jobs, &nats.Msg{Subject: subject, Header: header, Data: job.Data})
	if err != nil {
		return err
	}
	// A loser removes it too, in case the winner died in between.
	if err := q.remove(ctx, q.jobs, job.Sequence); err != nil || !receipt.Duplicate {
		return err
	}
	return ErrTaken
}
