// Package connect makes the NATS connection that producers and workers need in
// order to outlast outages. One from nats.Connect gives up after two minutes or
// two refused logins, and takes minutes to notice a link that has gone silent.
//
// It connects in all the ways that the nats CLI does, and logs no secret.
package connect

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// retryPause is the wait between the tries that the client library makes to connect again.
const retryPause = 250 * time.Millisecond

// Dial connects. For the Patience it waits for a server that is unreachable,
// is full or refuses the login; for the last, a Patience of zero is 30 seconds.
//
// From then on the connection comes back after any outage. Only if the Patience
// is not zero does it close, once logins have been refused for that long and
// for 30 seconds.
func Dial(ctx context.Context, config Config) (*nats.Conn, error) {
	s, err := config.settings()
	if err != nil {
		return nil, s.blame(err)
	}
	hosts, err := hostsOf(s.URL)
	if err != nil {
		return nil, s.blame(err)
	}
	options, err := s.options()
	if err != nil {
		return nil, s.blame(Explain(err))
	}
	server := strings.Join(hosts, ",")
	log := config.Log.With().Str("server", server).Logger()
	start, waiting := time.Now(), newOutage(log)
	var conn *nats.Conn
	err = Retry(ctx, func() (err error) {
		if conn, err = try(s.URL, slices.Concat([]nats.Option{nats.Name("fewest")}, outlast(config.Patience, log), options)); err != nil {
			return s.blame(fmt.Errorf("%s: %w", server, err))
		}
		return nil
	}, func(err error) bool {
		return !transient(err) || config.Patience > 0 && time.Since(start) >= config.Patience ||
			waiting.note(err) >= cmp.Or(config.Patience, loginPatience)
	})
	return conn, err
}

// transient reports whether the next try may succeed with the same settings.
func transient(err error) bool {
	return errors.Is(err, ErrUnreachable) || errors.Is(err, ErrFull) || errors.Is(err, ErrCredentials)
}

// try connects once, and explains its error.
func try(url string, options []nats.Option) (*nats.Conn, error) {
	conn, err := nats.Connect(url, options...)
	if saidNothing(err) {
		// It may be waiting for a handshake.
		conn, secondErr := nats.Connect(url, append(options, nats.TLSHandshakeFirst())...)
		if secondErr == nil || spokeTLS(secondErr) {
			return conn, Explain(secondErr)
		}
	}
	return conn, Explain(err)
}

// saidNothing reports whether a server took the call, and one side then tired of waiting.
func saidNothing(err error) bool {
	network, ok := errors.AsType[*net.OpError](err)
	return errors.Is(err, io.EOF) || ok && network.Op == "read" && network.Timeout()
}

func spokeTLS(err error) bool {
	_, plain := errors.AsType[tls.RecordHeaderError](err)
	return !plain && !errors.Is(Explain(err), ErrUnreachable)
}

// checkInbox refuses the subjects to which workers do not reply, since a reply
// there could reach a stream or the server's own API.
func checkInbox(o *nats.Options) error {
	if strings.HasPrefix(o.InboxPrefix+".", "fewest.") || strings.HasPrefix(o.InboxPrefix, "$") {
		return fmt.Errorf("the inbox prefix %q must not begin with fewest. or $", o.InboxPrefix)
	}
	return nil
}
