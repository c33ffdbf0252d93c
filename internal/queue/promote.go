package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// errTaken means that another worker has moved the job first.
var errTaken = errors.New("another worker has taken the job")

// A Stored is a job where it lies in the queue. Its Sequence is 0 if there is no such job.
type Stored struct {
	Job
	Sequence uint64
	Queued   time.Time // by the server's clock

	msg message
}

// FirstRow returns the index of the job's first task.
func (j *Job) FirstRow() int64 {
	d := NewDecoder(j.Chunk)
	return d.Number()
}

// Peek returns a flow's first job at or after a sequence. A flow without a batch stands for its whole route.
func (q *Queue) Peek(ctx context.Context, flow Flow, from uint64) (Stored, error) {
	filter := q.names.lane(flow.Route) + ">"
	if flow.Batch != "" {
		filter = q.names.lane(flow.Route) + flow.Batch + ".*"
	}
	return q.jobFrom(ctx, flow.Route, filter, from)
}

func (q *Queue) jobFrom(ctx context.Context, route Route, filter string, from uint64) (Stored, error) {
	msg, err := q.next(ctx, q.jobs, filter, from)
	job, _ := q.names.parseJob(route, msg.Subject, msg.Header, msg.Data) // whoever takes it refuses it
	return Stored{Job: job, Sequence: msg.Sequence, Queued: msg.Time, msg: msg}, err
}

// Promote returns the route that will deliver a flow's first waiting job next.
// If other batches' jobs lie before that job, it moves it to the lane Next. It
// returns ErrNoJob if only other batches have jobs waiting.
//
// A lane delivers a job whose lease has ended before those that wait. Such a job
// therefore comes up when the batch at the head has its turn, or when no job waits.
func (q *Queue) Promote(ctx context.Context, flow Flow) (Route, error) {
	at, err := q.Position(ctx, flow.Route)
	if err != nil || at.Waiting == 0 {
		return flow.Route, err
	}
	job, err := q.Peek(ctx, Flow{Route: flow.Route}, at.Next)
	if err != nil || job.Sequence == 0 || job.Batch == flow.Batch {
		return flow.Route, err
	}
	// After a few jobs have gone to other workers, the head of the lane will do.
	const races = 3
	next := Route{flow.Kind, Next}
	for range races {
		if job, err = q.Peek(ctx, flow, job.Sequence+1); job.Sequence == 0 {
			return flow.Route, cmp.Or(err, ErrNoJob)
		}
		if err := q.move(ctx, job.msg, q.names.lane(next)+strings.TrimPrefix(job.msg.Subject, q.names.lane(flow.Route))); err == nil {
			return next, nil
		} else if !errors.Is(err, errTaken) {
			return flow.Route, err
		}
	}
	return flow.Route, nil
}

// move gives a stored job another subject, or returns errTaken.
//
// The copy is stored before the original goes, so a crash can only repeat the
// job. The copy's id names the original, so of several workers one succeeds.
func (q *Queue) move(ctx context.Context, job message, subject string) error {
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
	return errTaken
}
