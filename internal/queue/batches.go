package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/connect"
)

// The reasons why a batch has no results to give.
var (
	ErrUnknownBatch = errors.New("the server has no such batch")
	ErrExpired      = errors.New("the batch has expired")
	ErrCancelled    = errors.New("the batch was cancelled")
)

// A Manifest is what the server knows about a batch.
type Manifest struct {
	Created time.Time `json:"created"`
	// Stored is true if the server keeps the rows, and false if a producer does.
	Stored bool `json:"stored"`
	// Whole is true once Rows is final.
	Whole bool  `json:"whole"`
	Rows  int64 `json:"rows"`
	// Settled counts the rows that need no reply: the invalid ones of a stored
	// batch, and those that the producer of any other has written.
	Settled   int64             `json:"settled"`
	TimeoutMs int64             `json:"timeout_ms"`
	Labels    map[string]string `json:"labels,omitempty"`
	Name      string            `json:"name,omitempty"`
	Owner     string            `json:"owner,omitempty"`
	Priority  Priority          `json:"priority,omitzero"`
	// Retried is where the latest retry began. Of the results before that, only proofs answer their rows.
	Retried Mark `json:"retried,omitzero"`
	// Statuses and Rate are the progress of a batch that is not stored: its
	// answered rows by status, and how many it has lately had a second.
	Statuses map[string]int64 `json:"statuses,omitempty"`
	Rate     float64          `json:"rate,omitempty"`

	Updated time.Time `json:"-"`
}

// Job returns a job with what all of the batch's have in common.
func (m Manifest) Job(batch string) Job {
	return Job{Batch: batch, Timeout: time.Duration(m.TimeoutMs) * time.Millisecond, Priority: m.Priority}
}

// SilenceToAbandon is many times the interval at which a producer renews its manifest.
const SilenceToAbandon = 10 * time.Second

// AbandonedAt reports whether the producer that holds the rows has fallen
// silent. The time must be the server's: see Queue.Now.
func (m Manifest) AbandonedAt(now time.Time) bool {
	return !m.Stored && now.Sub(m.Updated) > SilenceToAbandon
}

// PutManifest replaces a batch's manifest.
func (q *Queue) PutManifest(ctx context.Context, batch string, m Manifest) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return q.store(ctx, q.batches, &nats.Msg{
		Subject: q.names.manifestOf(batch), Header: nats.Header{jetstream.MsgRollup: {jetstream.MsgRollupSubject}}, Data: data,
	})
}

// Manifest returns a batch's manifest, or ErrUnknownBatch or ErrExpired.
func (q *Queue) Manifest(ctx context.Context, batch string) (Manifest, error) {
	m, err := q.lastManifest(ctx, batch)
	if err != nil {
		return m, err
	}
	expired, err := q.expired(ctx, batch)
	if expired {
		return m, q.errExpired()
	}
	return m, err
}

// lastManifest reads the last, since a crash of the server can bring back those that it replaced.
func (q *Queue) lastManifest(ctx context.Context, batch string) (m Manifest, err error) {
	msg, err := q.last(ctx, q.batches, q.names.manifestOf(batch))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return m, q.missing(batch)
	}
	if err != nil {
		return m, err
	}
	if err := checkVersion("batch "+batch, msg.Header.Get(versionHeader)); err != nil {
		return m, err
	}
	if err := json.Unmarshal(msg.Data, &m); err != nil {
		return m, fmt.Errorf("manifest: %w: %w", ErrMalformed, err)
	}
	m.Updated = msg.Time
	return m, nil
}

// Batches lists the batches that have a manifest, oldest first.
func (q *Queue) Batches(ctx context.Context) ([]string, error) {
	subjects, err := q.allSubjects(ctx, q.batches, q.names.manifestOf("*"))
	batches := slices.Sorted(maps.Keys(subjects))
	for i, subject := range batches {
		batches[i], _, _ = strings.Cut(strings.TrimPrefix(subject, q.names.subject("batches.")), ".")
	}
	return batches, err
}

// Cancel marks a batch as cancelled, and withdraws its jobs. Its rows and replies stay.
func (q *Queue) Cancel(ctx context.Context, batch string) error {
	// The mark is stored before the workers hear, so that IsOpen is false when they ask.
	// If a full store refuses it, it is stored again once the jobs have made room.
	mark := func() error { return q.store(ctx, q.batches, nats.NewMsg(q.names.cancelledOf(batch))) }
	unmarked := mark()
	if err := q.withdrawJobs(ctx, batch); err != nil || unmarked == nil {
		return err
	}
	return mark()
}

// Reopen undoes Cancel.
func (q *Queue) Reopen(ctx context.Context, batch string) error {
	return q.purge(ctx, q.batches, jetstream.WithPurgeSubject(q.names.cancelledOf(batch)))
}

// IsOpen reports whether a batch was submitted and is not cancelled. A worker that has
// heard of its withdrawal asks this, since a retry's jobs could overtake any notice.
func (q *Queue) IsOpen(ctx context.Context, batch string) bool {
	m, err := q.lastManifest(ctx, batch)
	return err == nil && m.Stored && m.Whole && q.CheckCancelled(ctx, batch) == nil
}

// Delete removes a batch. Only the mark of Cancel is left, to stop a producer that is running it.
func (q *Queue) Delete(ctx context.Context, batch string) error {
	if err := errors.Join(q.Forget(ctx, batch), q.Withdraw(ctx, batch)); err != nil {
		return err
	}
	return q.Cancel(ctx, batch)
}

// CheckCancelled returns ErrCancelled if Cancel was called for the batch.
func (q *Queue) CheckCancelled(ctx context.Context, batch string) error {
	switch _, err := q.next(ctx, q.batches, q.names.cancelledOf(batch), 0); {
	case err == nil:
		return ErrCancelled
	case errors.Is(err, jetstream.ErrMsgNotFound):
		return nil
	default:
		return err
	}
}

// Withdraw stops a batch's running jobs, and removes its waiting ones and its replies.
func (q *Queue) Withdraw(ctx context.Context, batch string) error {
	if err := q.withdrawJobs(ctx, batch); err != nil {
		return err
	}
	return q.purgeReplies(ctx, batch)
}

func (q *Queue) withdrawJobs(ctx context.Context, batch string) error {
	// Workers hear first, so that they hand nothing back behind the purge.
	if err := q.Notify(Withdrawn, batch, ""); err != nil {
		return err
	}
	return q.purgeJobs(ctx, batch)
}

func (q *Queue) purgeJobs(ctx context.Context, batch string) error {
	return q.purge(ctx, q.jobs, jetstream.WithPurgeSubject(q.names.jobsOf(batch)))
}

func (q *Queue) purgeReplies(ctx context.Context, batch string) error {
	return q.purge(ctx, q.results, jetstream.WithPurgeSubject(q.names.resultsOf(batch)))
}

// Forget removes a batch's manifest, rows and checkpoints.
func (q *Queue) Forget(ctx context.Context, batch string) error {
	return q.purge(ctx, q.batches, jetstream.WithPurgeSubject(q.names.subject("batches."+batch+".>")))
}

// A Receipt is the state of what a server holds for a submitted batch.
type Receipt struct {
	// Streams differs once the server has lost a stream and made it again.
	Streams [3]int64
	// Messages counts those that hold the batch's rows.
	Messages uint64
}

// Receipt looks at the server's streams.
func (q *Queue) Receipt(ctx context.Context, batch string) (receipt Receipt, err error) {
	for i, s := range []*stream{q.jobs, q.results, q.batches} {
		state, err := q.state(ctx, s, q.names.pagesOf(batch))
		if err != nil {
			return Receipt{}, err
		}
		receipt.Streams[i], receipt.Messages = state.created.UnixNano(), state.subjects[q.names.pagesOf(batch)]
	}
	return receipt, nil
}

// CheckStorage returns an error if the server cannot be trusted with the only copy of a batch.
func (q *Queue) CheckStorage() error { return connect.CheckStorage(q.conn) }
