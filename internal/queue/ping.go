package queue

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"
)

// Ping returns an error unless every stream answers. A stream that is missing
// passes, since the next run makes it again.
func (q *Queue) Ping(ctx context.Context) error {
	for _, s := range q.streams() {
		if _, err := q.describe(ctx, s, "", 0); err != nil && !errors.Is(err, jetstream.ErrStreamNotFound) {
			return fmt.Errorf("stream %s does not answer: %w", s.config.Name, err)
		}
	}
	return nil
}
