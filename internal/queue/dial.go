package queue

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/connect"
)

func explainJetStream(err error) error {
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) ||
		errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return connect.ErrNoJetStream
	}
	return err
}

// Prepare gives a server the streams. It waits a while for one that has just
// started, or a cluster that is choosing its leaders.
func Prepare(ctx context.Context, conn *nats.Conn, settings Settings, log zerolog.Logger) error {
	const patience = 30 * time.Second
	for start := time.Now(); ; {
		_, err := Open(ctx, conn, settings)
		api, isAPI := errors.AsType[*jetstream.APIError](err)
		passing := errors.Is(err, context.DeadlineExceeded) || isAPI && api.Code == http.StatusServiceUnavailable ||
			conn.IsReconnecting()
		if err == nil || !passing || time.Since(start) > patience {
			return err
		}
		log.Warn().Err(err).Msg("waiting for JetStream")
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(4 * retryPause):
		}
	}
}
