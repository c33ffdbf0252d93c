package queue

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/solver"
)

// A Checkpoint is the stored state of a long search. Each replaces the last. It
// belongs to no batch, so a run that is resumed finds the one that it left.
type Checkpoint struct {
	// Leader tells who is searching, and is empty once that leader has left.
	Leader string `json:"leader"`
	// Batch, Index and Job say which row the leader searches for, and the Sequence of its job.
	Batch string `json:"batch"`
	Index int64  `json:"index"`
	Job   uint64 `json:"job"`
	// Spent is the search time that Proof holds.
	Spent time.Duration `json:"spent_ns"`

	Proof []byte `json:"-"`
	// Sequence is its own place in the stream or, to PutCheckpoint, that of the one that it replaces.
	Sequence uint64    `json:"-"`
	Stored   time.Time `json:"-"` // by the server's clock
}

// SearchKey names a search by its board, goal, limit and options. A known bound
// is among those, so a wrong one cannot reach the searches of other clients.
func SearchKey(in *solver.Instance) string {
	options, _ := json.Marshal(in.Options()) // they are flags and numbers
	return fmt.Sprintf("%x", sha256.Sum256(AppendInstance(options, in)))
}

// checkpointOf has a token that no batch's id can be.
func (n Namespace) checkpointOf(key string) string { return n.subject("batches.~search." + key) }

// PutCheckpoint replaces a search's checkpoint, unless another has done so first.
func (q *Queue) PutCheckpoint(ctx context.Context, key string, c Checkpoint) error {
	about, err := json.Marshal(c)
	if err != nil {
		return err
	}
	return q.store(ctx, q.batches, &nats.Msg{Subject: q.names.checkpointOf(key), Data: c.Proof, Header: nats.Header{
		jetstream.MsgRollup: {jetstream.MsgRollupSubject}, leaderHeader: {string(about)},
		jetstream.ExpectedLastSubjSeqHeader: {fmt.Sprint(c.Sequence)},
	}})
}

// Checkpoint returns a search's checkpoint, which is zero if it has none.
func (q *Queue) Checkpoint(ctx context.Context, key string) (Checkpoint, error) {
	return q.checkpointAt(ctx, q.names.checkpointOf(key))
}

func (q *Queue) checkpointAt(ctx context.Context, subject string) (Checkpoint, error) {
	msg, err := q.last(ctx, q.batches, subject)
	c := Checkpoint{Proof: msg.Data, Sequence: msg.Sequence, Stored: msg.Time}
	_ = json.Unmarshal([]byte(msg.Header.Get(leaderHeader)), &c) // without that, it has no leader
	return c, err
}

// DropCheckpoint removes a search's checkpoint.
func (q *Queue) DropCheckpoint(ctx context.Context, key string) error {
	return q.purge(ctx, q.batches, q.names.checkpointOf(key))
}

// expireCheckpoints removes those that no search has replaced within the retention.
func (q *Queue) expireCheckpoints(ctx context.Context) error {
	for {
		oldest, err := q.next(ctx, q.batches, q.names.checkpointOf("*"), 0)
		if oldest.Sequence == 0 || !q.outlived(oldest.Time) {
			return err
		}
		if err := q.remove(ctx, q.batches, oldest.Sequence); err != nil {
			return err
		}
	}
}

// Holds reports whether the work queue still has a delivered job.
func (q *Queue) Holds(ctx context.Context, d *Delivery) (bool, error) {
	job, err := q.jobFrom(ctx, Route{}, q.names.jobsOf(d.Batch), d.Sequence)
	return job.Sequence == d.Sequence, err
}
