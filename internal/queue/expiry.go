package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// A batch is kept for the retention after its end. A stream's own max_age counts
// from each message, and would delete the first rows of a batch that is still
// running. So the streams have none: the retention is in their metadata, readers
// treat a batch that has outlived it as gone, and the workers remove it.

// DefaultRetention is how long a server keeps a batch that has ended.
const DefaultRetention = 7 * 24 * time.Hour

const retentionKey = "fewest.retention"

// retentionOf returns a stream's retention, which is 0 for no limit. A max_age is
// that of an earlier release or of the server's operator, and stands for the same.
func retentionOf(config jetstream.StreamConfig) time.Duration {
	retention, _ := time.ParseDuration(config.Metadata[retentionKey])
	return cmp.Or(config.MaxAge, retention)
}

// Retention returns how long the server kept a batch when the Queue was opened.
func (q *Queue) Retention() time.Duration { return retentionOf(q.batches.config) }

// Expires returns when a batch expires, which is the retention after its last
// message. It returns the zero time while the batch has jobs, or if there is no limit.
func (q *Queue) Expires(ctx context.Context, batch string) (time.Time, error) {
	// The operator may have raised the retention since the Queue was opened.
	info, err := q.describe(ctx, q.batches, "", 0)
	if err != nil || retentionOf(info.Config) <= 0 {
		return time.Time{}, err
	}
	// Jobs are looked for first, since the last one leaves only after its reply is stored.
	if running, err := q.HasJobs(ctx, batch); running || err != nil {
		return time.Time{}, err
	}
	var end time.Time
	for s, subject := range map[*stream]string{q.results: q.names.resultsOf(batch), q.batches: q.names.subject("batches." + batch + ".*")} {
		if msg, err := q.last(ctx, s, subject); err != nil {
			return time.Time{}, err
		} else if msg.Time.After(end) {
			end = msg.Time
		}
	}
	return end.Add(retentionOf(info.Config)), nil
}

// expired asks the server only about a batch that is old enough.
func (q *Queue) expired(ctx context.Context, batch string) (bool, error) {
	if created, known := batchCreated(batch); known && !q.outlived(created) {
		return false, nil
	}
	now := q.Now()
	expires, err := q.Expires(ctx, batch)
	if err != nil || expires.IsZero() || !now.After(expires) {
		return false, err
	}
	unfinished, err := q.lacksAnswers(ctx, batch)
	return err == nil && !unfinished, err
}

// lacksAnswers reports whether a submitted batch that was not cancelled has rows without
// an answer. Such a batch has not ended even if it has no job, since the server can lose jobs.
func (q *Queue) lacksAnswers(ctx context.Context, batch string) (bool, error) {
	m, err := q.lastManifest(ctx, batch)
	if err == nil {
		err = q.CheckCancelled(ctx, batch)
	}
	switch {
	case errors.Is(err, ErrUnknownBatch), errors.Is(err, ErrExpired), errors.Is(err, ErrCancelled), errors.Is(err, ErrMalformed):
		return false, nil
	case err != nil || !m.Stored || !m.Whole:
		return false, err
	}
	m, err = q.Progress(ctx, batch, m)
	return m.Settled < m.Rows, err
}

func (q *Queue) outlived(created time.Time) bool {
	return q.Retention() > 0 && q.Now().Sub(created) > q.Retention()
}

// missing says why part of a batch is not on the server.
func (q *Queue) missing(batch string) error {
	if created, known := batchCreated(batch); known && q.outlived(created) {
		return q.errExpired()
	}
	return ErrUnknownBatch
}

func (q *Queue) errExpired() error {
	return fmt.Errorf("%w, or was deleted: the server keeps a batch for %v after its end", ErrExpired, q.Retention())
}

// Expire removes old checkpoints and the batches that have expired. Those include the
// batches of other clients of the protocol, which have replies but no manifest.
func (q *Queue) Expire(ctx context.Context) error {
	batches, err := q.BatchesInUse(ctx)
	if err != nil {
		return err
	}
	listed, err := q.Batches(ctx)
	cancelled, cancelledErr := q.batchesWith(ctx, q.names.cancelledOf("*"))
	if err := errors.Join(err, cancelledErr); err != nil {
		return err
	}
	for _, batch := range slices.AppendSeq(listed, maps.Keys(cancelled)) {
		batches[batch] = true
	}
	for batch := range batches {
		expired, err := q.expired(ctx, batch)
		if expired {
			// The rows go first. A batch that had lost only its replies would be solved again.
			if err = q.Forget(ctx, batch); err == nil {
				err = q.purge(ctx, q.results, q.names.resultsOf(batch))
			}
		}
		if err != nil {
			return err
		}
	}
	return q.expireCheckpoints(ctx)
}
