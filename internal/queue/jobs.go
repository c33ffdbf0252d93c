package queue

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/fewest/fewest/solver"
)

// optionsVersion is the version of a job that has Options. A worker that knows
// only the plain version refuses it, and so cannot answer without them.
const optionsVersion = "2"

// DefaultPatience is the Patience of a job that names none.
const DefaultPatience = 250 * time.Millisecond

// A Job is a chunk of tasks and where their results go.
type Job struct {
	Route
	Batch    string
	Tag      string // the subject's last token, by which a producer finds its jobs
	Priority Priority
	// Options are those of every task's Instance, and Timeout is each one's search time. Zero is no limit.
	Options solver.Options
	Timeout time.Duration
	// Patience is how long a worker keeps the chunk's unstarted tasks and finished
	// results to itself. A chunk that takes longer has met a hard board.
	Patience time.Duration
	Chunk    []byte
}

// Milliseconds rounds up, so that a short timeout does not become none.
func Milliseconds(d time.Duration) int64 {
	return max((min(d, math.MaxInt64/2) + time.Millisecond - 1).Milliseconds(), 0)
}

// PublishJob returns once the work queue holds the job.
func (q *Queue) PublishJob(ctx context.Context, job Job) error {
	header := nats.Header{
		replyHeader:   {q.names.resultsOf(job.Batch)},
		timeoutHeader: {strconv.FormatInt(Milliseconds(job.Timeout), 10)},
	}
	if job.Options != (solver.Options{}) {
		options, _ := json.Marshal(job.Options) // they are flags and numbers
		header.Set(optionsHeader, string(options))
		header.Set(versionHeader, optionsVersion)
	}
	if job.Priority != Normal {
		header.Set(priorityHeader, job.Priority.String())
	}
	if job.Patience > DefaultPatience {
		header.Set(patienceHeader, strconv.FormatInt(Milliseconds(job.Patience), 10))
	}
	return q.store(ctx, q.jobs, &nats.Msg{Subject: q.names.lane(job.Route) + job.Batch + "." + job.Tag, Header: header, Data: job.Chunk})
}

// parseJob reads a stored message. On an error, the Job's Batch is still set if
// the message names a proper results subject.
func (n Namespace) parseJob(route Route, subject string, header nats.Header, chunk []byte) (job Job, err error) {
	batch, ok := strings.CutPrefix(header.Get(replyHeader), n.resultsOf(""))
	if !ok || CheckBatch(batch) != nil {
		return Job{Route: route}, fmt.Errorf("header %s is %.80q, not %s", replyHeader, header.Get(replyHeader), n.resultsOf("<batch>"))
	}
	job = Job{Route: route, Batch: batch, Tag: lastToken(subject), Chunk: chunk}
	if CheckBatch(job.Tag) != nil {
		job.Tag = "_"
	}
	if job.Options, err = parseOptions(header); err != nil {
		return job, err
	}
	if text := header.Get(priorityHeader); text != "" {
		if err := job.Priority.UnmarshalText([]byte(text)); err != nil {
			return job, fmt.Errorf("header %s: %w", priorityHeader, err)
		}
	}
	if job.Timeout, err = parseMilliseconds(header, timeoutHeader, time.Minute); err != nil {
		return job, err
	}
	job.Patience, err = parseMilliseconds(header, patienceHeader, DefaultPatience)
	job.Patience = max(job.Patience, DefaultPatience)
	return job, err
}

// parseOptions refuses an option that it does not know, since ignoring one could give a wrong result.
func parseOptions(header nats.Header) (o solver.Options, err error) {
	name := optionsHeader
	switch version := header.Get(versionHeader); version {
	case optionsVersion:
		decoder := json.NewDecoder(strings.NewReader(header.Get(name)))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&o)
	case Version:
		name, o.LengthOnly = boundHeader, header.Get(lengthHeader) == "true"
		o.KnownBound, err = strconv.Atoi(cmp.Or(header.Get(name), "0"))
	default:
		return o, errVersion("the job", version)
	}
	if err != nil || o.KnownBound < 0 || o.KnownBound > solver.MaxLowerBound {
		return o, fmt.Errorf("header %s cannot be %.200q", name, header.Get(name))
	}
	return o, nil
}

func parseMilliseconds(header nats.Header, name string, absent time.Duration) (time.Duration, error) {
	text := header.Get(name)
	if text == "" {
		return absent, nil
	}
	milliseconds, err := strconv.ParseUint(text, 10, 43) // more would overflow a Duration
	if err != nil {
		return 0, fmt.Errorf("header %s is %.80q, not a number of milliseconds", name, text)
	}
	return time.Duration(milliseconds) * time.Millisecond, nil
}
