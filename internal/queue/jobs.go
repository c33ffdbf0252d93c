package queue

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// DefaultPatience is the Patience of a job that names none.
const DefaultPatience = 250 * time.Millisecond

// MostLowerBound is far beyond any that a search can prove.
const MostLowerBound = 1<<12 - 1

// Terms say how a job's tasks are to be searched. They travel as headers.
type Terms struct {
	Timeout time.Duration // for each task; zero means none
	// LengthOnly is that of every task's Instance, which a chunk does not encode.
	LengthOnly bool
	Priority   Priority
}

// A Job is a chunk of tasks and where their results go.
type Job struct {
	Route
	Terms
	Batch string
	Tag   string // the subject's last token, by which a producer finds its jobs
	// Patience is how long a worker keeps the chunk's unstarted tasks and finished
	// results to itself. A chunk that takes longer has met a hard board.
	Patience time.Duration
	// LowerBound is the KnownBound of every task's Instance, so a job that has one has a single task.
	LowerBound int
	Chunk      []byte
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
	if job.LengthOnly {
		header.Set(lengthHeader, "true")
	}
	if job.Priority != Normal {
		header.Set(priorityHeader, job.Priority.String())
	}
	if job.LowerBound > 0 {
		header.Set(boundHeader, strconv.Itoa(job.LowerBound))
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
	job.LengthOnly = header.Get(lengthHeader) == "true"
	if CheckBatch(job.Tag) != nil {
		job.Tag = "_"
	}
	if err := checkVersion("the job", header.Get(versionHeader)); err != nil {
		return job, err
	}
	if text := header.Get(priorityHeader); text != "" {
		if err := job.Priority.UnmarshalText([]byte(text)); err != nil {
			return job, fmt.Errorf("header %s: %w", priorityHeader, err)
		}
	}
	if text := header.Get(boundHeader); text != "" {
		if job.LowerBound, err = strconv.Atoi(text); err != nil || job.LowerBound < 0 || job.LowerBound > MostLowerBound {
			return job, fmt.Errorf("header %s is %.80q, not a number of moves", boundHeader, text)
		}
	}
	if job.Timeout, err = parseMilliseconds(header, timeoutHeader, time.Minute); err != nil {
		return job, err
	}
	job.Patience, err = parseMilliseconds(header, patienceHeader, DefaultPatience)
	job.Patience = max(job.Patience, DefaultPatience)
	return job, err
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
