package broker

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// Health returns why the server cannot store messages, or nil.
func (b *Broker) Health() error {
	if !b.server.JetStreamEnabled() {
		return errors.New("JetStream has stopped")
	}
	if status := b.server.Healthz(&server.HealthzOptions{}); status.Error != "" {
		return errors.New(status.Error)
	}
	return nil
}

// AwaitRestart returns nil when the server should be started again, or else
// ctx's error. A stream that has met a full disk takes no message until then,
// however much room has been made.
func (b *Broker) AwaitRestart(ctx context.Context) error {
	for tick, failures := time.Tick(time.Second), 0; ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return ctx.Err()
		}
		// One failure may be of a stream that is just being made or deleted.
		switch err := b.Health(); {
		case err == nil:
			failures = 0
		case failures == 0:
			failures++
		case failures == 1:
			failures++
			b.log.Error().Err(err).Str("store", b.store).Msg("the store cannot be written; the broker will restart once its disk has room")
		case hasRoom(b.store):
			return nil
		}
	}
}

func hasRoom(folder string) bool {
	const enough = 1 << 20
	file, err := os.CreateTemp(folder, "probe-")
	if err != nil {
		return false
	}
	defer os.Remove(file.Name())
	_, err = file.Write(make([]byte, enough))
	return errors.Join(err, file.Sync(), file.Close()) == nil
}
