package queue

import (
	"context"
	"errors"
	"strings"

	"github.com/nats-io/nats.go"

	"github.com/fewest/fewest/solver"
)

// HasJobs reports whether a batch has jobs that are waiting or running.
func (q *Queue) HasJobs(ctx context.Context, batch string) (bool, error) {
	subjects, err := q.count(ctx, q.jobs, q.names.jobsOf(batch))
	return subjects > 0, err
}

// QueuedTags returns the tags of a batch's jobs that are waiting or running.
//
// Urgent lists the tags that the caller cares about, the most urgent first. It
// matters only if the batch has too many tags to list. The first few are then
// looked up one by one, and the others are taken to be queued.
func (q *Queue) QueuedTags(ctx context.Context, batch string, urgent ...string) (map[string]bool, error) {
	const lookUps = 32
	found, err := q.list(ctx, q.jobs, q.names.jobsOf(batch))
	tags := make(map[string]bool, len(found.subjects))
	for subject := range found.subjects {
		tags[lastToken(subject)] = true
	}
	for i := 0; found.unlisted > 0 && i < len(urgent) && err == nil; i++ {
		subjects := 1
		if i < lookUps {
			subjects, err = q.count(ctx, q.jobs, q.names.subject("jobs.*.*."+batch+"."+urgent[i]))
		}
		tags[urgent[i]] = subjects > 0
	}
	return tags, err
}

// A Flow is one batch's jobs on one route.
type Flow struct {
	Route
	Batch string // empty for jobs whose subject names none
}

// Flows counts the jobs that are waiting or running. It leaves out those of an unknown game or lane.
//
// If a route has too many subjects to list, those of its newest batches are
// listed, and its other jobs count for the batch at the route's head.
func (q *Queue) Flows(ctx context.Context) (map[Flow]uint64, error) {
	all, err := q.list(ctx, q.jobs, q.names.subject("jobs.>"))
	if err != nil {
		return nil, err
	}
	flows, uncounted := map[Flow]uint64{}, all.messages
	unlisted := map[Flow]int{} // the subjects of the routes whose jobs cannot be counted
	for _, route := range Routes(solver.Kinds()) {
		found, listed, prefix := all, uint64(0), q.names.lane(route)
		if all.unlisted > 0 {
			if found, err = q.list(ctx, q.jobs, prefix+">"); err != nil {
				return nil, err
			}
		}
		for subject, jobs := range found.subjects {
			if rest, ok := strings.CutPrefix(subject, prefix); ok {
				flows[Flow{route, batchOf(rest)}] += jobs
				listed += jobs
			}
		}
		if found.unlisted > 0 {
			head, err := q.Peek(ctx, Flow{Route: route}, 0)
			if err != nil {
				return nil, err
			}
			if at, err := q.Position(ctx, route); err == nil && at.Waiting+at.Held > listed {
				flows[Flow{route, head.Batch}] += at.Waiting + at.Held - listed
				listed = at.Waiting + at.Held
			} else {
				unlisted[Flow{route, head.Batch}] = found.unlisted
			}
		}
		uncounted -= min(listed, uncounted)
	}
	shareOut(flows, uncounted, unlisted)
	return flows, nil
}

// shareOut divides jobs among the flows of routes that have no consumer to count them, by their subjects.
func shareOut(flows map[Flow]uint64, jobs uint64, subjects map[Flow]int) {
	left := 0
	for _, count := range subjects {
		left += count
	}
	for flow, count := range subjects {
		share := jobs * uint64(count) / uint64(left)
		flows[flow] += share
		jobs, left = jobs-share, left-count
	}
}

// batchOf returns the batch of a subject's end, "<batch>.<tag>", or "" if it has another form.
func batchOf(end string) string {
	if batch, tag, ok := strings.Cut(end, "."); ok && !strings.Contains(tag, ".") {
		return batch
	}
	return ""
}

// OnFirstJob calls hear when any client next publishes a job to a route, though
// perhaps before it is stored. It may call twice, and no more.
func (q *Queue) OnFirstJob(route Route, hear func()) (stop func(), err error) {
	plain := q.names.lane(route) + ">"
	var subs []*nats.Subscription
	stop = func() {
		for _, sub := range subs {
			_ = sub.Unsubscribe() // fails only if it is gone already
		}
	}
	for subject := range map[string]bool{plain: true, q.own(plain): true} {
		sub, err := q.conn.Subscribe(subject, func(*nats.Msg) { hear() })
		if err != nil {
			return stop, err
		}
		subs = append(subs, sub)
		if err := sub.AutoUnsubscribe(1); err != nil && !errors.Is(err, nats.ErrBadSubscription) {
			return stop, err
		}
	}
	return stop, nil
}
