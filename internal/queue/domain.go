package queue

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/nats-io/nats.go/jetstream"
)

// A leaf link between two JetStream domains passes every subject but those of
// the JetStream API. Two fleets with the same subjects would therefore store
// each other's jobs, acknowledge them, and hear each other's roll calls.
//
// So a fleet in a domain puts the domain's name into every subject that it
// publishes to, and into its consumers' names, which are part of the subjects of
// acknowledgements. Its streams take the name out again as they store a message,
// and they also take the plain subjects, which other clients use.

// inDomain returns the subject to which this fleet publishes in place of a plain one.
func (q *Queue) inDomain(subject string) string {
	if q.domain == "" {
		return subject
	}
	return q.names.subject("domain." + q.domain + "." + strings.TrimPrefix(subject, q.names.subject("")))
}

// live returns the subject of a message that is not stored.
func (q *Queue) live(rest string) string { return q.inDomain(q.names.subject(rest)) }

func (q *Queue) consumerName(r Route) string {
	name := r.Kind.String() + "-" + string(r.Lane)
	if q.domain != "" {
		name += "-" + q.domain
	}
	return name
}

// enterDomain makes the streams take the subjects of inDomain, unless they do already.
func (q *Queue) enterDomain(ctx context.Context) error {
	for _, s := range q.streams() {
		config := s.config
		own := q.inDomain(config.Subjects[0])
		if slices.Contains(config.Subjects, own) {
			continue
		}
		if s == q.jobs { // a work queue allows no second consumer of a subject, under whatever name
			if err := q.deleteConsumers(ctx); err != nil {
				return err
			}
		}
		config.Subjects = []string{config.Subjects[0], own}
		config.SubjectTransform = &jetstream.SubjectTransformConfig{Source: q.live(">"), Destination: q.names.subject(">")}
		if err := q.update(ctx, s, config); err != nil {
			return err
		}
	}
	return nil
}

// deleteConsumers deletes the work queue's consumers. Their jobs stay, and workers make the consumers that they need.
func (q *Queue) deleteConsumers(ctx context.Context) error {
	return q.call(ctx, q.jobs, "delete the consumers of", func(ctx context.Context, handle jetstream.Stream) error {
		names := handle.ConsumerNames(ctx)
		var failed error
		for name := range names.Name() {
			if err := handle.DeleteConsumer(ctx, name); !errors.Is(err, jetstream.ErrConsumerNotFound) {
				failed = errors.Join(failed, err)
			}
		}
		return errors.Join(failed, names.Err())
	})
}
