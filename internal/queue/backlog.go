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

// backlogSamples bounds the jobs that one look at the backlog reads on each route.
const backlogSamples = 16

// A Backlog is the work that waits for a thread.
type Backlog struct {
	// Work is the forecast search time, and OldestWait the age of the oldest job.
	Work, OldestWait time.Duration
}

// Backlog estimates the waiting work from one job of each of the largest flows.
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
	return backlog, nil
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
		case errors.Is(err, ErrNoJob):
		case err != nil:
			return Backlog{}, err
		case i == 0:
			backlog.OldestWait = max(q.Now().Sub(job.Queued), 0)
		default:
			work, sampled = work+float64(jobs[flow])*float64(job.forecast()), sampled+float64(jobs[flow])
		}
	}
	backlog.Work = time.Duration(work / max(sampled, 1) * float64(at.Waiting))
	return backlog, nil
}

func (j Job) forecast() (work time.Duration) {
	var task Task
	for d := NewDecoder(j.Chunk); d.More(); {
		if d.Task(&task); d.Err() == nil && task.Validate() == nil {
			expected, _ := task.Effort()
			work += min(expected, cmp.Or(j.Timeout, expected))
		}
	}
	return work
}
