package queue

import (
	"context"
	"strings"

	"github.com/fewest/fewest/solver"
)

// QueuedTags returns the tags of a batch's jobs that are waiting or running.
func (q *Queue) QueuedTags(ctx context.Context, batch string) (map[string]bool, error) {
	state, err := q.state(ctx, q.jobs, q.names.jobsOf(batch))
	tags := make(map[string]bool, len(state.subjects))
	for subject := range state.subjects {
		tags[lastToken(subject)] = true
	}
	return tags, err
}

// A Flow is one batch's jobs on one route.
type Flow struct {
	Route
	Batch string // empty for jobs whose subject names none
}

// Flows counts the jobs that are waiting or running. It leaves out those of an unknown game.
func (q *Queue) Flows(ctx context.Context) (map[Flow]uint64, error) {
	prefix := q.names.subject("jobs.")
	state, err := q.state(ctx, q.jobs, prefix+">")
	kinds := map[string]solver.Kind{}
	for _, kind := range solver.Kinds() {
		kinds[kind.String()] = kind
	}
	flows := map[Flow]uint64{}
	for subject, count := range state.subjects {
		tokens := strings.Split(strings.TrimPrefix(subject, prefix), ".")
		if len(tokens) < 3 || kinds[tokens[0]] == 0 {
			continue
		}
		flow := Flow{Route: Route{kinds[tokens[0]], Lane(tokens[1])}}
		if len(tokens) == 4 {
			flow.Batch = tokens[2]
		}
		flows[flow] += count
	}
	return flows, err
}
