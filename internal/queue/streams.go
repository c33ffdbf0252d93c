package queue

import (
	"cmp"
	"context"
	"errors"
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
	q.domain = "" // an earlier release's workers answer only to the plain subjects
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
		if q.batches.config.Replicas == 0 { // new streams follow the first
			q.results.config.Replicas, q.batches.config.Replicas = info.Config.Replicas, info.Config.Replicas
		}
		s.config, held = info.Config, held || info.State.Msgs > 0
		s.config.Metadata = metadata(info.Config.Metadata[versionKey], retentionOf(info.Config))
	}
	earlier, err := q.checkRelease(ctx)
	if err == nil && !q.Embedded() {
		var jobs description
		jobs, err = q.describe(ctx, q.jobs, "", 0)
		q.domain = jobs.Domain
	}
	if err != nil || q.config.ReadOnly {
		return err
	}
	if err := q.applySettings(ctx, held); err != nil {
		return err
	}
	if err := q.enterDomain(ctx); err != nil || !earlier {
		return err
	}
	return q.upgrade(ctx)
}

func lacksJetStream(err error) bool {
	return errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) ||
		errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount)
}

func (q *Queue) streams() []*stream { return []*stream{q.jobs, q.results, q.batches} }

func (q *Queue) newStream(name string, config jetstream.StreamConfig) *stream {
	want := q.config.Settings
	config.Name, config.Metadata = q.names.stream(name), metadata(fleetVersion, cmp.Or(want.Retention, DefaultRetention))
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
		changed.Replicas = cmp.Or(want.Replicas, found.Replicas)
		changed.MaxBytes = cmp.Or(want.MaxBytes, found.MaxBytes)
		retention := cmp.Or(want.Retention, retentionOf(found))
		if held && !want.Shrink && lowers(retention, retentionOf(found)) {
			retention, declined = retentionOf(found), true
		}
		if held && !want.Shrink && lowers(changed.MaxBytes, found.MaxBytes) {
			changed.MaxBytes, declined = found.MaxBytes, true
		}
		if changed.Replicas == found.Replicas && changed.MaxBytes == found.MaxBytes && retention == retentionOf(found) && found.MaxAge == 0 {
			continue
		}
		changed.Metadata, changed.MaxAge = metadata(found.Metadata[versionKey], retention), 0
		changed.Duplicates = 0 // the server had derived it from MaxAge
		if err := q.update(ctx, s, changed); err != nil {
			return err
		}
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
		if err == nil {
			s.config = config
		}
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
			handle, err = q.createReplicated(ctx, s.config)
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
	return handle.CachedInfo(), nil
}

func (q *Queue) find(ctx context.Context, s *stream) (jetstream.Stream, error) {
	start := time.Now()
	handle, err := q.js.Stream(ctx, s.config.Name)
	if err == nil {
		q.setClock(start, handle.CachedInfo().TimeStamp)
	}
	return handle, err
}

// setClock learns from an answer that the server stamped, to a call made at start.
func (q *Queue) setClock(start, stamp time.Time) {
	took := time.Since(start)
	if known := q.RoundTrip(); known == 0 || took < known {
		q.roundTrip.Store(int64(took))
	}
	// An answer that was held up on its way tells little, and errs towards the past.
	if !stamp.IsZero() && took < q.RoundTrip()+time.Second {
		q.skew.Store(int64(time.Until(stamp)))
	}
}
