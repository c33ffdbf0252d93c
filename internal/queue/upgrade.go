package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
)

// All processes of a fleet are of one release, and the streams' metadata says
// which. This file is all that knows of the streams that earlier releases left.
const (
	versionKey = "fewest.version"
	// fleetVersion is that of the streams and the workers. An earlier release
	// refuses it and quotes its first 20 characters, so it carries the advice.
	fleetVersion = "2, so upgrade fewest"
	// earlierFleet is the fleetVersion of releases 9fcdf1e and 7a4a16c.
	earlierFleet = "1"
)

// checkRelease reports whether the streams are an earlier release's. It fails
// if they are a later one's, or if an earlier one's workers still use them.
func (q *Queue) checkRelease(ctx context.Context) (earlier bool, err error) {
	for _, s := range q.streams() {
		switch found := s.config.Metadata[versionKey]; found {
		case fleetVersion:
		case earlierFleet:
			earlier = true
		default:
			return false, fmt.Errorf("%w: stream %s has version %.20q, which is of a later release; upgrade fewest", ErrVersion, s.config.Name, found)
		}
	}
	// A broker that refused to start would keep Compose from replacing the workers.
	if !earlier || q.config.Shrink {
		return false, nil
	}
	workers, err := q.RollCall(ctx)
	for _, w := range workers {
		if w.Version == earlierFleet {
			return false, fmt.Errorf("%w: worker %.64q is of an earlier release; stop all workers and runs of that release, "+
				"and then start this one, which keeps their batches", ErrVersion, w.Name)
		}
	}
	return true, err
}

// upgrade makes an earlier release's streams this one's. The version changes
// last, so the next process finishes an upgrade that was cut off.
func (q *Queue) upgrade(ctx context.Context) error {
	// Several processes may upgrade at once, and this name is the same for all.
	name := q.fleetName()
	err := q.call(ctx, q.jobs, "delete the consumers of", func(ctx context.Context, handle jetstream.Stream) error {
		if !q.Embedded() {
			name = cmp.Or(name, strconv.FormatInt(handle.CachedInfo().Created.UnixNano(), 36))
		}
		return deleteConsumers(ctx, handle, func(string) bool { return true })
	})
	if err != nil {
		return err
	}
	for _, kind := range []string{"puzzle", "marble"} {
		for _, lane := range []Lane{Quick, Brief, Slow, Returned, Suspect} {
			if err := q.mergeTwinLane(ctx, kind, lane); err != nil {
				return err
			}
		}
	}
	for _, s := range q.streams() {
		s.config = q.names.named(withMetadata(s.config, versionKey, fleetVersion), name)
		if err := q.update(ctx, s, s.config); err != nil {
			return err
		}
	}
	q.rename(name)
	q.config.Log.Info().Msg("upgraded the streams of an earlier release")
	return nil
}

// mergeTwinLane empties the twin in which 7a4a16c kept a lane's jobs for
// --analyze and --best-effort. No worker looks there now, and a producer would
// not send a row again while its job was left.
func (q *Queue) mergeTwinLane(ctx context.Context, kind string, lane Lane) error {
	twin, plain := q.names.subject(fmt.Sprintf("jobs.%s.details-%s.", kind, lane)), q.names.subject(fmt.Sprintf("jobs.%s.%s.", kind, lane))
	for {
		msg, err := q.next(ctx, q.jobs, twin+">", 0)
		if msg.Sequence == 0 {
			return err
		}
		if err := q.move(ctx, msg, plain+strings.TrimPrefix(msg.Subject, twin)); err != nil && !errors.Is(err, errTaken) {
			return err
		}
	}
}

// EarlierCheckpoint returns the proof that 7a4a16c stored for a row of a batch, or nil. It goes with its batch.
func (q *Queue) EarlierCheckpoint(ctx context.Context, batch string, index int64) ([]byte, error) {
	c, err := q.checkpointAt(ctx, q.names.subject(fmt.Sprintf("batches.%s.search.%d", batch, index)))
	return c.Proof, err
}
