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

	Updated time.Time `json:"-"`
}

// SilenceToAbandon is many times the interval at which a producer renews its manifest.
const SilenceToAbandon = 10 * time.Second

// AbandonedAt reports whether the producer that holds the rows has fallen silent.
func (m Manifest) AbandonedAt(now time.Time) bool {
	return !m.Stored && now.Sub(m.Updated) > SilenceToAbandon
}

// Abandoned reports whether a batch is known to be. It goes by the server's
// clock, since this host's may be far from it.
func (q *Queue) Abandoned(ctx context.Context, batch string) bool {
	m, err := q.Manifest(ctx, batch)
	if err != nil || !m.AbandonedAt(time.Now()) {
		return false
	}
	stream, err := q.js.Stream(ctx, batchesStream)
	return err == nil && m.AbandonedAt(stream.CachedInfo().TimeStamp)
}

func manifestOf(batch string) string  { return batchesPrefix + batch + ".manifest" }
func pagesOf(batch string) string     { return batchesPrefix + batch + ".rows" }
func cancelledOf(batch string) string { return batchesPrefix + batch + ".cancelled" }

// PutManifest replaces a batch's manifest.
func (q *Queue) PutManifest(ctx context.Context, batch string, m Manifest) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return q.store(ctx, q.batches, &nats.Msg{
		Subject: manifestOf(batch), Header: nats.Header{jetstream.MsgRollup: {jetstream.MsgRollupSubject}}, Data: data,
	})
}

// Manifest returns a batch's manifest, or ErrUnknownBatch or ErrExpired.
func (q *Queue) Manifest(ctx context.Context, batch string) (m Manifest, err error) {
	msg, err := q.next(ctx, q.batches, manifestOf(batch), 0)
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
	// The first rows expire a little before the last manifest does.
	if m.Updated = msg.Time; m.Stored && q.outlived(m.Created) {
		return m, q.missing(batch)
	}
	return m, nil
}

func (q *Queue) outlived(created time.Time) bool {
	return q.Retention() > 0 && time.Since(created) > q.Retention()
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
	counts, err := q.subjects(ctx, q.batches, manifestOf("*"))
	batches := slices.Sorted(maps.Keys(counts))
	for i, subject := range batches {
		batches[i], _, _ = strings.Cut(strings.TrimPrefix(subject, batchesPrefix), ".")
	}
	return batches, err
}

// PutPage stores the rows from index first on, in as many messages as they need.
func (q *Queue) PutPage(ctx context.Context, batch string, first int64, rows []byte) error {
	parts := slices.Collect(slices.Chunk(rows, q.MaxBody()))
	for i, part := range parts {
		header := nats.Header{firstHeader: {PageTag(first)}, partsHeader: {fmt.Sprintf("%d/%d", len(parts)-1-i, len(parts))}}
		if err := q.store(ctx, q.batches, &nats.Msg{Subject: pagesOf(batch), Header: header, Data: part}); err != nil {
			return err
		}
	}
	return nil
}

// Page returns the rows that PutPage stored for index first, and the sequence
// from which to look for the next page. It skips what a retried PutPage left.
func (q *Queue) Page(ctx context.Context, batch string, first int64, from uint64) (rows []byte, next uint64, err error) {
	for expected := -1; ; {
		msg, err := q.next(ctx, q.batches, pagesOf(batch), from)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil, 0, fmt.Errorf("rows from %d on are missing: %w", first, q.missing(batch))
		}
		if err != nil {
			return nil, 0, err
		}
		if err := checkVersion("batch "+batch, msg.Header.Get(versionHeader)); err != nil {
			return nil, 0, err
		}
		from = msg.Sequence + 1
		leftText, partsText, _ := strings.Cut(msg.Header.Get(partsHeader), "/")
		left, _ := strconv.Atoi(leftText)
		if partsText == strconv.Itoa(left+1) {
			rows, expected = nil, left
		}
		if msg.Header.Get(firstHeader) != PageTag(first) || left != expected {
			continue
		}
		if rows, expected = append(rows, msg.Data...), left-1; left == 0 {
			return rows, from, nil
		}
	}
}

// Cancel marks a batch as cancelled, and withdraws its work and its rows.
func (q *Queue) Cancel(ctx context.Context, batch string) error {
	mark := func() error { return q.store(ctx, q.batches, nats.NewMsg(cancelledOf(batch))) }
	unmarked := mark()
	err := errors.Join(q.Withdraw(ctx, batch), q.purge(ctx, q.batches, jetstream.WithPurgeSubject(pagesOf(batch))))
	if err == nil && unmarked != nil { // a full store has room now
		return mark()
	}
	return err
}

// CheckCancelled returns ErrCancelled if Cancel was called for the batch.
func (q *Queue) CheckCancelled(ctx context.Context, batch string) error {
	switch _, err := q.next(ctx, q.batches, cancelledOf(batch), 0); {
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
	if err := q.conn.Publish(cancelPrefix+batch, nil); err != nil {
		return err
	}
	if err := q.purge(ctx, q.jobs, jetstream.WithPurgeSubject(jobsOf(batch))); err != nil {
		return err
	}
	return q.purge(ctx, q.results, jetstream.WithPurgeSubject(resultsPrefix+batch))
}

// Forget removes a batch's manifest and rows.
func (q *Queue) Forget(ctx context.Context, batch string) error {
	return q.purge(ctx, q.batches, jetstream.WithPurgeSubject(batchesPrefix+batch+".*"))
}

// OnWithdrawn calls stop with the id of each batch that is withdrawn.
func (q *Queue) OnWithdrawn(stop func(batch string)) (*nats.Subscription, error) {
	return q.conn.Subscribe(cancelPrefix+"*", func(msg *nats.Msg) { stop(lastToken(msg.Subject)) })
}
