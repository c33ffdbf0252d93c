package queue

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A Job is a chunk of tasks and where their results go.
type Job struct {
	Route
	Batch   string
	Tag     string        // the subject's last token, by which a producer finds its jobs
	Timeout time.Duration // for each task; zero means none
	// LengthOnly is that of every task's Instance, which a chunk does not encode.
	LengthOnly bool
	Chunk      []byte
}

// PublishJob returns once the work queue holds the job.
func (q *Queue) PublishJob(ctx context.Context, job Job) error {
	milliseconds := (min(job.Timeout, math.MaxInt64/2) + time.Millisecond - 1).Milliseconds()
	header := nats.Header{
		replyHeader:   {resultsPrefix + job.Batch},
		timeoutHeader: {strconv.FormatInt(max(milliseconds, 0), 10)},
	}
	if job.LengthOnly {
		header.Set(lengthHeader, "true")
	}
	return q.store(ctx, q.jobs, &nats.Msg{Subject: job.prefix() + job.Batch + "." + job.Tag, Header: header, Data: job.Chunk})
}

// ParseJob reads a delivered message. On an error, the Job's Batch is still
// set if the message names a proper results subject.
func ParseJob(route Route, msg jetstream.Msg) (Job, error) {
	header := msg.Headers()
	batch, ok := strings.CutPrefix(header.Get(replyHeader), resultsPrefix)
	if !ok || CheckBatch(batch) != nil {
		return Job{}, fmt.Errorf("header %s is %.80q, not %s<batch>", replyHeader, header.Get(replyHeader), resultsPrefix)
	}
	job := Job{Route: route, Batch: batch, Tag: lastToken(msg.Subject()), Timeout: time.Minute, Chunk: msg.Data()}
	job.LengthOnly = header.Get(lengthHeader) == "true"
	if CheckBatch(job.Tag) != nil {
		job.Tag = "_"
	}
	if err := checkVersion("the job", header.Get(versionHeader)); err != nil {
		return job, err
	}
	if text := header.Get(timeoutHeader); text != "" {
		milliseconds, err := strconv.ParseUint(text, 10, 43) // more would overflow a Duration
		if err != nil {
			return job, fmt.Errorf("header %s is %.80q, not a number of milliseconds", timeoutHeader, text)
		}
		job.Timeout = time.Duration(milliseconds) * time.Millisecond
	}
	return job, nil
}

// Consumer returns the route's durable consumer, which all workers share. If
// there is none, it makes one that delivers a job again when its holder has
// been silent for lease.
func (q *Queue) Consumer(ctx context.Context, route Route, lease time.Duration) (consumer jetstream.Consumer, err error) {
	err = q.call(ctx, q.jobs, func(ctx context.Context, handle jetstream.Stream) error {
		consumer, err = handle.Consumer(ctx, route.consumer())
		if !errors.Is(err, jetstream.ErrConsumerNotFound) {
			return err
		}
		// Deliveries are unlimited: an exhausted job would stay stored but
		// invisible. Workers count them instead, and answer for a job that fails.
		consumer, err = handle.CreateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: route.consumer(), FilterSubject: route.prefix() + ">",
			AckPolicy: jetstream.AckExplicitPolicy, AckWait: lease, MaxAckPending: -1, MaxWaiting: 1 << 16,
		})
		return err
	})
	return consumer, err
}

// QueuedTags returns the tags of a batch's jobs that are waiting or running.
func (q *Queue) QueuedTags(ctx context.Context, batch string) (map[string]bool, error) {
	counts, err := q.subjects(ctx, q.jobs, jobsOf(batch))
	tags := make(map[string]bool, len(counts))
	for subject := range counts {
		tags[lastToken(subject)] = true
	}
	return tags, err
}

// Depth counts the jobs that are waiting or running, by kind and lane, such as "puzzle.slow".
func (q *Queue) Depth(ctx context.Context) (map[string]uint64, error) {
	counts, err := q.subjects(ctx, q.jobs, jobsPrefix+">")
	depth := map[string]uint64{}
	for subject, count := range counts {
		tokens := strings.Split(strings.TrimPrefix(subject, jobsPrefix), ".")
		depth[strings.Join(tokens[:min(2, len(tokens))], ".")] += count
	}
	return depth, err
}
