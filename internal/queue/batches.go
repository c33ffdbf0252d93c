package queue

import (
	"cmp"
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
	// Statuses counts the answered rows by status, Lengths the solved ones by length, and Rate is
	// how many there have lately been a second. A stored batch has them only from PutVerified.
	Statuses map[string]int64 `json:"statuses,omitempty"`
	Lengths  map[int]int64    `json:"lengths,omitempty"`
	Rate     float64          `json:"rate,omitempty"`

	Updated time.Time `json:"-"`
	// Abandoned says that the producer which holds the rows has fallen silent.
	Abandoned bool `json:"-"`
	sequence  uint64
}

// PutManifest replaces a batch's manifest.
func (q *Queue) PutManifest(ctx context.Context, batch string, m Manifest) error {
	return q.putManifest(ctx, batch, m, nats.Header{})
}

// PutVerified adds to a stored batch's manifest the counts of a reader that has verified
// every row's result. It fails if the batch has been retried or deleted since m was read.
func (q *Queue) PutVerified(ctx context.Context, batch string, m Manifest, statuses Counts, lengths map[int]int64) error {
	m.Statuses, m.Lengths = statuses.ByName(), lengths
	return q.putManifest(ctx, batch, m, nats.Header{jetstream.ExpectedLastSubjSeqHeader: {fmt.Sprint(m.sequence)}})
}

func (q *Queue) putManifest(ctx context.Context, batch string, m Manifest, header nats.Header) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	return q.store(ctx, q.batches, &nats.Msg{Subject: q.names.manifestOf(batch), Header: header, Data: data})
}

// Manifest returns a batch's manifest, or ErrUnknownBatch or ErrExpired.
func (q *Queue) Manifest(ctx context.Context, batch string) (Manifest, error) {
	now := q.Now() // before the manifest is read, in case this process is then frozen
	m, err := q.lastManifest(ctx, batch)
	if err != nil {
		return m, err
	}
	switch expired, err := q.expired(ctx, batch); {
	case expired:
		return m, q.errExpired()
	case err != nil || m.Stored || now.Sub(m.Updated) <= SilenceToAbandon:
		return m, err
	}
	return q.askProducer(ctx, batch, m)
}

// lastManifest reads the last, since a crash of the server can bring back those that it replaced.
func (q *Queue) lastManifest(ctx context.Context, batch string) (m Manifest, err error) {
	msg, err := q.last(ctx, q.batches, q.names.manifestOf(batch))
	if err != nil || msg.Sequence == 0 {
		return m, cmp.Or(err, q.missing(batch))
	}
	if version := msg.Header.Get(versionHeader); version != Version {
		return m, errVersion("batch "+batch, version)
	}
	m, err = decode[Manifest]("manifest", msg.Data)
	m.Updated, m.sequence = msg.Time, msg.Sequence
	return m, err
}

// Batches lists the batches that have a manifest, oldest first. It forgets the tallies of all others.
func (q *Queue) Batches(ctx context.Context) ([]string, error) {
	batches, err := q.batchesWith(ctx, q.names.manifestOf("*"))
	for batch := range q.tallies.Range {
		if id, _ := batch.(string); err == nil && !batches[id] {
			q.tallies.Delete(batch)
		}
	}
	return slices.Sorted(maps.Keys(batches)), err
}

// batchesWith returns the batches that have a message of one sort, such as a manifest.
// If they are too many to list, it reads each message.
func (q *Queue) batchesWith(ctx context.Context, filter string) (map[string]bool, error) {
	batches := map[string]bool{}
	add := func(subject string) { batches[lastToken(subject[:strings.LastIndexByte(subject, '.')])] = true }
	found, err := q.list(ctx, q.batches, filter)
	for subject := range found.subjects {
		add(subject)
	}
	for msg := (message{}); err == nil && found.unlisted > 0; add(msg.Subject) {
		if msg, err = q.next(ctx, q.batches, filter, msg.Sequence+1); msg.Sequence == 0 {
			break
		}
	}
	return batches, err
}

// Cancel marks a batch as cancelled, and withdraws its jobs. Its rows and replies stay.
func (q *Queue) Cancel(ctx context.Context, batch string) error {
	// The mark is stored before the workers hear, so that IsOpen is false when they ask.
	// If a full store refuses it, it is stored again once the jobs have made room.
	mark := func() error { return q.store(ctx, q.batches, nats.NewMsg(q.names.cancelledOf(batch))) }
	unmarked := mark()
	if err := q.withdrawJobs(ctx, batch, Withdrawn); err != nil || unmarked == nil {
		return err
	}
	return mark()
}

// Reopen undoes Cancel.
func (q *Queue) Reopen(ctx context.Context, batch string) error {
	return q.purge(ctx, q.batches, q.names.cancelledOf(batch))
}

// IsOpen reports whether a batch was submitted and is not cancelled. A worker that has
// heard of its withdrawal asks this, since a retry's jobs could overtake any notice.
func (q *Queue) IsOpen(ctx context.Context, batch string) bool {
	m, err := q.lastManifest(ctx, batch)
	return err == nil && m.Stored && m.Whole && q.CheckCancelled(ctx, batch) == nil
}

// Delete removes a batch. Only the mark of Cancel is left, to stop a producer that is running it.
// Every step is tried, since a later one may make the room that an earlier one lacked.
func (q *Queue) Delete(ctx context.Context, batch string) error {
	return errors.Join(q.Forget(ctx, batch), q.Cancel(ctx, batch), q.purge(ctx, q.results, q.names.resultsOf(batch)))
}

// CheckCancelled returns ErrCancelled if Cancel was called for the batch.
func (q *Queue) CheckCancelled(ctx context.Context, batch string) error {
	mark, err := q.next(ctx, q.batches, q.names.cancelledOf(batch), 0)
	if mark.Sequence != 0 {
		return ErrCancelled
	}
	return err
}

// Withdraw stops a batch's running jobs, and removes its waiting ones and its replies.
func (q *Queue) Withdraw(ctx context.Context, batch string) error {
	if err := q.withdrawJobs(ctx, batch, Withdrawn); err != nil {
		return err
	}
	return q.purge(ctx, q.results, q.names.resultsOf(batch))
}

func (q *Queue) withdrawJobs(ctx context.Context, batch string, notice Notice) error {
	// Workers hear first, so that they hand nothing back behind the purge.
	if err := q.Notify(notice, batch, ""); err != nil {
		return err
	}
	return q.purge(ctx, q.jobs, q.names.jobsOf(batch))
}

// Forget removes a batch's manifest, rows and checkpoints.
func (q *Queue) Forget(ctx context.Context, batch string) error {
	return q.purge(ctx, q.batches, q.names.subject("batches."+batch+".>"))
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
	for i, s := range q.streams() {
		state, err := q.list(ctx, s, q.names.pagesOf(batch))
		if err != nil {
			return Receipt{}, err
		}
		receipt.Streams[i], receipt.Messages = state.created.UnixNano(), state.subjects[q.names.pagesOf(batch)]
	}
	return receipt, nil
}

// CheckStorage returns an error if the server cannot be trusted with the only copy of a batch.
func (q *Queue) CheckStorage() error { return connect.CheckStorage(q.conn) }
