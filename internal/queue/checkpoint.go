package queue

import (
	"context"
	"errors"
	"strconv"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A Checkpoint is the stored state of one row's long search. Each replaces the last.
type Checkpoint struct {
	// Leader tells whose it is, and Job is the Sequence of the job that they hold.
	Leader string
	Job    uint64
	Proof  []byte
	// Sequence is its own place in the stream or, to PutCheckpoint, that of the one that it replaces.
	Sequence uint64
}

func (n Namespace) checkpointOf(batch, index string) string {
	return n.subject("batches." + batch + ".search." + index)
}

// PutCheckpoint replaces a row's checkpoint, unless another has done so first.
func (q *Queue) PutCheckpoint(ctx context.Context, batch string, index int64, c Checkpoint) error {
	return q.store(ctx, q.batches, &nats.Msg{Subject: q.names.checkpointOf(batch, strconv.FormatInt(index, 10)), Data: c.Proof, Header: nats.Header{
		jetstream.MsgRollup: {jetstream.MsgRollupSubject}, leaderHeader: {c.Leader}, jobHeader: {strconv.FormatUint(c.Job, 10)},
		jetstream.ExpectedLastSubjSeqHeader: {strconv.FormatUint(c.Sequence, 10)},
	}})
}

// Checkpoint returns a row's checkpoint, which is zero if it has none.
func (q *Queue) Checkpoint(ctx context.Context, batch string, index int64) (Checkpoint, error) {
	msg, err := q.last(ctx, q.batches, q.names.checkpointOf(batch, strconv.FormatInt(index, 10)))
	if errors.Is(err, jetstream.ErrMsgNotFound) {
		return Checkpoint{}, nil
	}
	if err != nil {
		return Checkpoint{}, err
	}
	job, _ := strconv.ParseUint(msg.Header.Get(jobHeader), 10, 64) // no job has the sequence 0
	return Checkpoint{Leader: msg.Header.Get(leaderHeader), Job: job, Proof: msg.Data, Sequence: msg.Sequence}, nil
}

// DropCheckpoint removes a row's checkpoint.
func (q *Queue) DropCheckpoint(ctx context.Context, batch string, index int64) error {
	return q.purge(ctx, q.batches, jetstream.WithPurgeSubject(q.names.checkpointOf(batch, strconv.FormatInt(index, 10))))
}

func (q *Queue) dropCheckpoints(ctx context.Context, batch string) error {
	return q.purge(ctx, q.batches, jetstream.WithPurgeSubject(q.names.checkpointOf(batch, "*")))
}

// Holds reports whether the work queue still has a delivered job.
func (q *Queue) Holds(ctx context.Context, d *Delivery) (bool, error) {
	_, err := q.jobAt(ctx, d.Batch, d.Sequence)
	if errors.Is(err, ErrNoJob) {
		return false, nil
	}
	return err == nil, err
}

// jobAt returns a batch's job at this very sequence, without its Route, or ErrNoJob.
func (q *Queue) jobAt(ctx context.Context, batch string, sequence uint64) (Job, error) {
	msg, err := q.next(ctx, q.jobs, q.names.jobsOf(batch), sequence)
	if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && msg.Sequence != sequence {
		return Job{}, ErrNoJob
	}
	if err != nil {
		return Job{}, err
	}
	job, _ := q.names.parseJob(Route{}, msg.Subject, msg.Header, msg.Data) // whoever takes it refuses it
	return job, nil
}
