package queue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// SilenceToAbandon is many times the interval at which a producer renews its manifest.
	SilenceToAbandon = 10 * time.Second
	// SweepEvery is how often a fleet looks for abandoned batches.
	SweepEvery = 5 * time.Second
)

// OnManifestRequest gives a batch's manifest to those who find the stored one old. A full stream
// refuses to replace it: the server checks for room before it frees that of the old message.
func (q *Queue) OnManifestRequest(batch string, latest func() Manifest) (stop func(), err error) {
	return q.subscribe(&subscription{subject: q.names.subject("producer." + batch), hear: answerWith(latest)})
}

// askProducer returns the manifest that a batch's producer has now, or else the old one as Abandoned.
func (q *Queue) askProducer(ctx context.Context, batch string, old Manifest) (m Manifest, err error) {
	waiting, cancel := context.WithTimeout(ctx, time.Second+q.RoundTrip())
	defer cancel()
	answer, err := q.conn.RequestWithContext(waiting, q.own(q.names.subject("producer."+batch)), nil)
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, context.DeadlineExceeded) {
		old.Abandoned = true
		return old, ctx.Err()
	} else if err != nil {
		return old, err
	}
	m, err = decode[Manifest]("manifest", answer.Data)
	m.Updated = q.Now()
	return m, err
}

// ClaimSweep reports whether this client is the one to sweep in the present
// period. A server that cannot store the claim needs the sweep most, so then all do.
func (q *Queue) ClaimSweep(ctx context.Context) bool {
	receipt, err := q.publish(ctx, q.batches, &nats.Msg{Subject: q.names.subject("batches.sweep"), Header: nats.Header{
		versionHeader: {Version}, jetstream.MsgRollup: {jetstream.MsgRollupSubject},
		jetstream.MsgIDHeader: {fmt.Sprint("sweep-", q.Now().Truncate(SweepEvery).Unix())},
	}})
	return err != nil || !receipt.Duplicate
}

// BatchesInUse returns the batches that have jobs or replies on the server.
func (q *Queue) BatchesInUse(ctx context.Context) (map[string]bool, error) {
	flows, err := q.Flows(ctx)
	if err != nil {
		return nil, err
	}
	replies, err := q.list(ctx, q.results, q.names.resultsOf("*"))
	batches := map[string]bool{}
	for flow := range flows {
		batches[flow.Batch] = true
	}
	for subject := range replies.subjects {
		batches[lastToken(subject)] = true
	}
	delete(batches, "")
	return batches, err
}

// Abandon stops the searches of a batch whose producer is gone, and removes its
// jobs and replies. If the producer comes back, it misses them and sends them again.
// Its long searches then go on from their checkpoints.
func (q *Queue) Abandon(ctx context.Context, batch string) error {
	if err := q.withdrawJobs(ctx, batch, Abandoned); err != nil {
		return err
	}
	return q.purge(ctx, q.results, q.names.resultsOf(batch))
}
