package connect

import (
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"
)

// loginPatience is how long a refused login may be the fault of a server that
// is starting, or of the service that checks logins for it.
const loginPatience = 30 * time.Second

// An outage follows the failed tries to connect, and logs each cause once.
type outage struct {
	log    zerolog.Logger
	logged map[string]bool
	// refusedSince is the first of the refused logins since the server was last away.
	refusedSince time.Time
}

func newOutage(log zerolog.Logger) *outage { return &outage{log: log, logged: map[string]bool{}} }

// note takes an explained error, and returns for how long logins have been refused.
func (o *outage) note(err error) (refused time.Duration) {
	if kind := kindOf(err); !o.logged[kind] {
		o.logged[kind] = true
		o.log.Warn().Err(err).Msg("waiting for the server")
	}
	if !errors.Is(err, ErrCredentials) {
		o.refusedSince = time.Time{}
		return 0
	}
	if o.refusedSince.IsZero() {
		o.refusedSince = time.Now()
	}
	return time.Since(o.refusedSince)
}

// outlast returns the options that make a connection come back. A client that
// does not wait for ever closes it if the server keeps refusing the login.
func outlast(patience time.Duration, log zerolog.Logger) []nats.Option {
	o := newOutage(log) // the client calls its handlers one after another
	return []nats.Option{
		nats.MaxReconnects(-1), nats.ReconnectWait(retryPause), nats.ReconnectJitter(retryPause, retryPause),
		nats.IgnoreAuthErrorAbort(), nats.NoCallbacksAfterClientClose(),
		// Callers retry, so a buffer would only send each message twice.
		nats.ReconnectBufSize(-1),
		// The socket notices silence. Pings fail only a link that hears and is not heard.
		nats.PingInterval(pingEvery), nats.MaxPingsOutstanding(30), nats.FlusherTimeout(8 * time.Second),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			o = newOutage(log)
			o.logged[kindOf(ErrUnreachable)] = true
			log.Warn().Err(err).Msg("lost the server; retrying")
		}),
		nats.ReconnectErrHandler(func(conn *nats.Conn, err error) {
			if refused := o.note(Explain(err)); patience > 0 && refused >= max(patience, loginPatience) {
				conn.Close()
			}
		}),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info().Msg("the server is back") }),
		nats.ErrorHandler(func(conn *nats.Conn, _ *nats.Subscription, err error) {
			if !conn.IsReconnecting() { // each failed try comes here too
				log.Warn().Err(err).Msg("server error")
			}
		}),
	}
}
