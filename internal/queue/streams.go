package queue

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/connect"
)

// Settings are the streams' settings. A zero field keeps what an existing
// stream has, and gives a new one the default.
type Settings struct {
	Replicas  int
	Retention time.Duration
	MaxBytes  int64 // of each stream
	InMemory  bool
	// Shrink lets Retention and MaxBytes be lowered on streams that hold
	// messages, which deletes some. It is for the server's own operator.
	Shrink bool
}

type stream struct {
	// config does not change once the Queue is open.
	config jetstream.StreamConfig
	// handle is nil while a ReadOnly queue has not seen the stream.
	handle atomic.Pointer[jetstream.Stream]
	// unanswered counts the writes in a row that a responsive server has ignored.
	unanswered atomic.Int32
	// silentSince is when the server began not to answer for the stream, or nil.
	silentSince atomic.Pointer[time.Time]
}

func (q *Queue) openStreams(ctx context.Context) error {
	if err := connect.CheckVersion(q.conn); err != nil {
		return err
	}
	n := q.names
	q.jobs = q.newStream("JOBS", jetstream.StreamConfig{Subjects: []string{n.subject("jobs.>")}, Retention: jetstream.WorkQueuePolicy})
	q.results = q.newStream("RESULTS", jetstream.StreamConfig{Subjects: []string{n.resultsOf("*")}, AllowDirect: true})
	q.batches = q.newStream("BATCHES", jetstream.StreamConfig{Subjects: []string{n.subject("batches.>")}, AllowRollup: true})
	held := false
	for _, s := range q.streams() {
		info, err := q.findOrCreate(ctx, s)
		if q.config.ReadOnly && errors.Is(err, jetstream.ErrStreamNotFound) {
			continue
		}
		if lacksJetStream(err) {
			return connect.ErrNoJetStream
		}
		if err != nil {
			return err
		}
		s.config, held = info.Config, held || info.State.Msgs > 0
		if s == q.jobs && q.config.Replicas == 0 { // new streams follow the first
			for _, later := range q.streams()[1:] {
				later.config = withMetadata(later.config, replicasKey, s.config.Metadata[replicasKey])
				later.config.Replicas = s.config.Replicas
			}
		}
	}
	earlier, err := q.checkRelease(ctx)
	if err != nil || q.config.ReadOnly {
		return err
	}
	if err := q.applySettings(ctx, held); err != nil || !earlier {
		return err
	}
	return q.upgrade(ctx)
}

// withMetadata sets a key, or deletes it if the value is empty.
func withMetadata(config jetstream.StreamConfig, key, value string) jetstream.StreamConfig {
	metadata := map[string]string{}
	maps.Copy(metadata, config.Metadata)
	if metadata[key] = value; value == "" {
		delete(metadata, key)
	}
	config.Metadata = metadata
	return config
}

func lacksJetStream(err error) bool {
	return errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) ||
		errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount)
}

func (q *Queue) streams() []*stream { return []*stream{q.jobs, q.results, q.batches} }

func (q *Queue) newStream(name string, config jetstream.StreamConfig) *stream {
	want := q.config.Settings
	config.Name = q.names.stream(name)
	config.Metadata = map[string]string{versionKey: fleetVersion, retentionKey: cmp.Or(want.Retention, DefaultRetention).String()}
	config.Discard = jetstream.DiscardNew // the default would evict unsolved work
	config.Replicas, config.MaxBytes = want.Replicas, want.MaxBytes
	if want.InMemory {
		config.Storage = jetstream.MemoryStorage
	}
	return &stream{config: config}
}

// applySettings changes existing streams. Held says that they have messages,
// which may be anybody's.
func (q *Queue) applySettings(ctx context.Context, held bool) error {
	want, declined := q.config.Settings, false
	for _, s := range q.streams() {
		found, changed := s.config, s.config
		if want.Replicas > 0 {
			changed = withMetadata(changed, replicasKey, "")
			changed.Replicas = want.Replicas
		}
		changed.MaxBytes = cmp.Or(want.MaxBytes, found.MaxBytes)
		retention := cmp.Or(want.Retention, retentionOf(found))
		if held && !want.Shrink && lowers(retention, retentionOf(found)) {
			retention, declined = retentionOf(found), true
		}
		if held && !want.Shrink && lowers(changed.MaxBytes, found.MaxBytes) {
			changed.MaxBytes, declined = found.MaxBytes, true
		}
		changed = withMetadata(changed, retentionKey, retention.String())
		if changed.Replicas == found.Replicas && changed.MaxBytes == found.MaxBytes && maps.Equal(changed.Metadata, found.Metadata) && found.MaxAge == 0 {
			continue
		}
		changed.MaxAge, changed.Duplicates = 0, 0 // the server had derived the second from the first
		if err := q.update(ctx, s, changed); err != nil {
			return err
		}
		s.config = changed
	}
	if declined {
		q.config.Log.Warn().Stringer("retention", q.Retention()).Msg("kept the streams' limits, since lower ones would delete " +
			"stored batches; lower them with the flags of fewest broker, or with nats stream edit")
	}
	return nil
}

func (q *Queue) update(ctx context.Context, s *stream, config jetstream.StreamConfig) error {
	return q.request(ctx, requestTimeout, s, "update stream", func(ctx context.Context) error {
		_, err := q.js.UpdateStream(ctx, config)
		return err
	})
}

// lowers compares two limits, of which one that is not positive is none.
func lowers[N ~int64](to, from N) bool { return to > 0 && (from <= 0 || to < from) }

func (q *Queue) findOrCreate(ctx context.Context, s *stream) (*jetstream.StreamInfo, error) {
	var handle jetstream.Stream
	err := q.request(ctx, requestTimeout, s, "open stream", func(ctx context.Context) (err error) {
		handle, err = q.find(ctx, s)
		if errors.Is(err, jetstream.ErrStreamNotFound) && !q.config.ReadOnly {
			handle, err = q.createReplicated(ctx, q.names.named(s.config, q.fleetName()))
		}
		if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
			handle, err = q.find(ctx, s)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	s.handle.Store(&handle)
	info := handle.CachedInfo()
	if name := q.fleetName(); q.names.nameIn(info.Config) != name && s != q.jobs && !q.config.ReadOnly {
		info.Config = q.names.named(info.Config, name)
		err = q.update(ctx, s, info.Config)
	}
	return info, err
}

func (q *Queue) find(ctx context.Context, s *stream) (jetstream.Stream, error) {
	start := time.Now()
	handle, err := q.js.Stream(ctx, s.config.Name)
	if err == nil {
		q.learn(s, start, handle.CachedInfo())
	}
	return handle, err
}

// learn takes the fleet's name and the server's clock from the answer to a call made at start.
func (q *Queue) learn(s *stream, start time.Time, info *jetstream.StreamInfo) {
	if s == q.jobs {
		q.rename(q.names.nameIn(info.Config))
	}
	took, stamp := time.Since(start), info.TimeStamp
	if known := q.RoundTrip(); known == 0 || took < known {
		q.roundTrip.Store(int64(took))
	}
	// An answer that was held up on its way tells little, and errs towards the past.
	if !stamp.IsZero() && took < q.RoundTrip()+time.Second {
		q.skew.Store(int64(time.Until(stamp)))
	}
}
