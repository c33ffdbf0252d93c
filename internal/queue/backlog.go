package queue

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// backlogSamples bounds the jobs that one look at the backlog reads on each route, and of long searches.
const backlogSamples = 16

// A Backlog is the work that more threads could start on: the waiting jobs, and the long searches.
type Backlog struct {
	// Work is the forecast search time, and OldestWait the age of the oldest waiting job.
	Work, OldestWait time.Duration
}

// Backlog estimates that work from one job of each of the largest flows, and from some of the long searches.
func (q *Queue) Backlog(ctx context.Context) (backlog Backlog, err error) {
	flows, err := q.Flows(ctx)
	if err != nil {
		return Backlog{}, err
	}
	routes := map[Route][]Flow{}
	for _, flow := range slices.SortedFunc(maps.Keys(flows), func(a, b Flow) int { return cmp.Compare(flows[b], flows[a]) }) {
		routes[flow.Route] = append(routes[flow.Route], flow)
	}
	for route, largestFirst := range routes {
		part, err := q.routeBacklog(ctx, route, largestFirst, flows)
		if err != nil {
			return Backlog{}, err
		}
		backlog = Backlog{backlog.Work + part.Work, max(backlog.OldestWait, part.OldestWait)}
	}
	long, err := q.longSearchWork(ctx)
	if err != nil {
		return Backlog{}, err
	}
	backlog.Work += long
	return backlog, nil
}

// longSearchWork finds the long searches by their checkpoints. Each counts in
// full until it ends, since the time spent says little of the time left.
func (q *Queue) longSearchWork(ctx context.Context) (time.Duration, error) {
	state, err := q.list(ctx, q.batches, q.names.checkpointOf("*"))
	if err != nil || len(state.subjects) == 0 {
		return 0, err
	}
	subjects := slices.Collect(maps.Keys(state.subjects)) // in random order
	sample := subjects[:min(len(subjects), backlogSamples)]
	var work float64
	for _, subject := range sample {
		forecast, err := q.longSearchForecast(ctx, subject)
		if err != nil {
			return 0, err
		}
		work += float64(forecast)
	}
	return time.Duration(work / float64(len(sample)) * float64(len(subjects)+state.unlisted)), nil
}

// longSearchForecast returns 0 if the checkpoint's job is gone. It has then been
// answered, or handed back to wait like any other.
func (q *Queue) longSearchForecast(ctx context.Context, subject string) (time.Duration, error) {
	checkpoint, err := q.checkpointAt(ctx, subject)
	if err != nil || CheckBatch(checkpoint.Batch) != nil {
		return 0, err
	}
	job, err := q.jobFrom(ctx, Route{}, q.names.jobsOf(checkpoint.Batch), checkpoint.Job)
	if job.Sequence != checkpoint.Job {
		return 0, err
	}
	return job.forecast(func(t *Task) bool { return t.Index == checkpoint.Index }), err
}

func (q *Queue) routeBacklog(ctx context.Context, route Route, flows []Flow, jobs map[Flow]uint64) (Backlog, error) {
	at, err := q.Position(ctx, route)
	if errors.Is(err, jetstream.ErrConsumerNotFound) { // no worker has come yet
		for _, flow := range flows {
			at.Waiting += jobs[flow]
		}
	} else if err != nil || at.Waiting == 0 {
		return Backlog{}, err
	}
	var backlog Backlog
	var work, sampled float64
	for i, flow := range slices.Concat([]Flow{{Route: route}}, flows[:min(len(flows), backlogSamples)]) {
		job, err := q.Peek(ctx, flow, at.Next)
		switch {
		case err != nil:
			return Backlog{}, err
		case job.Sequence == 0:
		case i == 0:
			backlog.OldestWait = max(q.Now().Sub(job.Queued), 0)
		default:
			work += float64(jobs[flow]) * float64(job.forecast(func(*Task) bool { return true }))
			sampled += float64(jobs[flow])
		}
	}
	backlog.Work = time.Duration(work / max(sampled, 1) * float64(at.Waiting))
	return backlog, nil
}

// forecast returns the expected search time of the tasks that count.
func (j Job) forecast(counts func(*Task) bool) (work time.Duration) {
	var task Task
	for d := NewDecoder(j.Chunk); d.More(); {
		d.Task(&task)
		if d.Err() == nil && counts(&task) && task.Validate() == nil {
			expected, _ := task.Effort()
			work += min(expected, cmp.Or(j.Timeout, expected))
		}
	}
	return work
}
