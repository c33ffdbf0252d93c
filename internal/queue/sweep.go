package queue

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// SweepEvery is how often a fleet looks for abandoned batches.
const SweepEvery = 5 * time.Second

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
	replies, err := q.state(ctx, q.results, q.names.resultsOf("*"))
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

// HearProducers waits for a while, and returns the batches whose producers have
// sent a manifest meanwhile. It hears those that a full stream refuses too: the
// server checks for room before it frees that of the manifest that is replaced.
func (q *Queue) HearProducers(ctx context.Context, wait time.Duration) (map[string]bool, error) {
	sub, err := q.conn.SubscribeSync(q.inDomain(q.names.manifestOf("*")))
	if err != nil {
		return nil, err
	}
	defer sub.Unsubscribe() //nolint:errcheck // fails only on a closed connection
	listening, stop := context.WithTimeout(ctx, wait)
	defer stop()
	for heard := map[string]bool{}; ; {
		msg, err := sub.NextMsgWithContext(listening)
		if errors.Is(err, context.DeadlineExceeded) {
			return heard, ctx.Err()
		} else if err != nil {
			return nil, err
		}
		heard[lastToken(strings.TrimSuffix(msg.Subject, ".manifest"))] = true
	}
}

// Abandon stops the searches of a batch whose producer is gone, and removes its
// jobs and replies. If the producer comes back, it misses them and sends them again.
// Its long searches then go on from their checkpoints.
func (q *Queue) Abandon(ctx context.Context, batch string) error {
	unheard := q.Notify(Abandoned, batch, "")
	if err := q.purgeJobs(ctx, batch); err != nil {
		return errors.Join(unheard, err)
	}
	return errors.Join(unheard, q.purgeReplies(ctx, batch))
}

// Connected reports whether the link is up, as far as is known.
func (q *Queue) Connected() bool { return q.conn.IsConnected() }

// Reconnects counts the outages that the connection has come back from.
func (q *Queue) Reconnects() uint64 { return q.conn.Stats().Reconnects }
