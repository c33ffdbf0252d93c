package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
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
	Settled    int64             `json:"settled"`
	TimeoutMs  int64             `json:"timeout_ms"`
	LengthOnly bool              `json:"length_only,omitempty"`
	Labels     map[string]string `json:"labels,omitempty"`
	Name       string            `json:"name,omitempty"`
	Owner      string            `json:"owner,omitempty"`
	Priority   Priority          `json:"priority,omitzero"`
	// Statuses and Rate are the progress of a batch that is not stored: its
	// answered rows by status, and how many it has lately had a second.
	Statuses map[string]int64 `json:"statuses,omitempty"`
	Rate     float64          `json:"rate,omitempty"`

	Updated time.Time `json:"-"`
}

// Terms returns how the batch's rows are to be searched.
func (m Manifest) Terms() Terms {
	return Terms{Timeout: time.Duration(m.TimeoutMs) * time.Millisecond, LengthOnly: m.LengthOnly, Priority: m.Priority}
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

// Manifest returns a batch's manifest, or ErrUnknownBatch or ErrExpired. It reads
// the last, since a crash of the server can bring back those that it replaced.
func (q *Queue) Manifest(ctx context.Context, batch string) (m Manifest, err error) {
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
	// The first rows expire a little before the last manifest does.
	if m.Stored && q.outlived(m.Created) {
		return m, q.missing(batch)
	}
	return m, nil
}

func (q *Queue) outlived(created time.Time) bool {
	return q.Retention() > 0 && q.Now().Sub(created) > q.Retention()
}

// missing says why part of a batch is not on the server.
func (q *Queue) missing(batch string) error {
	if created, ok := batchCreated(batch); ok && q.outlived(created) {
		return fmt.Errorf("%w: the server keeps a batch for %v", ErrExpired, q.Retention())
	}
	return ErrUnknownBatch
}

// Batches lists the batches that have a manifest, oldest first.
func (q *Queue) Batches(ctx context.Context) ([]string, error) {
	state, err := q.state(ctx, q.batches, q.names.manifestOf("*"))
	batches := slices.Sorted(maps.Keys(state.subjects))
	for i, subject := range batches {
		batches[i], _, _ = strings.Cut(strings.TrimPrefix(subject, q.names.subject("batches.")), ".")
	}
	return batches, err
}

// PutPage stores the rows from index first on, and returns how many messages they took.
// Details says that some of them ask for those.
func (q *Queue) PutPage(ctx context.Context, batch string, first int64, rows []byte, details bool) (messages int, err error) {
	pieces := slices.Collect(slices.Chunk(rows, q.MaxBody()))
	for i, piece := range pieces {
		header := nats.Header{firstHeader: {PageTag(first)}, piecesHeader: {fmt.Sprintf("%d/%d", len(pieces)-1-i, len(pieces))}}
		if details {
			header.Set(versionHeader, detailsVersion)
		}
		if err := q.store(ctx, q.batches, &nats.Msg{Subject: q.names.pagesOf(batch), Header: header, Data: piece}); err != nil {
			return 0, err
		}
	}
	return len(pieces), nil
}

// Page returns the rows that PutPage stored for index first, and the sequence
// from which to look for the next page. It skips what a retried PutPage left.
func (q *Queue) Page(ctx context.Context, batch string, first int64, from uint64) (rows []byte, next uint64, err error) {
	for expected := -1; ; {
		msg, err := q.next(ctx, q.batches, q.names.pagesOf(batch), from)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil, 0, fmt.Errorf("rows from %d on are missing: %w", first, q.missing(batch))
		}
		if err != nil {
			return nil, 0, err
		}
		if version := msg.Header.Get(versionHeader); version != Version && version != detailsVersion {
			return nil, 0, &VersionError{"batch " + batch, version}
		}
		from = msg.Sequence + 1
		leftText, totalText, _ := strings.Cut(msg.Header.Get(piecesHeader), "/")
		left, _ := strconv.Atoi(leftText)
		if totalText == strconv.Itoa(left+1) {
			rows, expected = nil, left
		}
		if msg.Header.Get(firstHeader) != PageTag(first) || left != expected {
			continue
		}
		rows, expected = append(rows, msg.Data...), left-1
		if left == 0 {
			return rows, from, nil
		}
	}
}

// Cancel marks a batch as cancelled, and withdraws its work and its rows.
func (q *Queue) Cancel(ctx context.Context, batch string) error {
	mark := func() error { return q.store(ctx, q.batches, nats.NewMsg(q.names.cancelledOf(batch))) }
	unmarked := mark()
	err := errors.Join(q.Withdraw(ctx, batch), q.dropCheckpoints(ctx, batch), q.purge(ctx, q.batches, jetstream.WithPurgeSubject(q.names.pagesOf(batch))))
	if err == nil && unmarked != nil { // a full store has room now
		return mark()
	}
	return err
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
	// Workers hear first, so that they hand nothing back behind the purge.
	if err := q.Notify(Withdrawn, batch, ""); err != nil {
		return err
	}
	return q.purgeWork(ctx, batch)
}

func (q *Queue) purgeWork(ctx context.Context, batch string) error {
	if err := q.purge(ctx, q.jobs, jetstream.WithPurgeSubject(q.names.jobsOf(batch))); err != nil {
		return err
	}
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
