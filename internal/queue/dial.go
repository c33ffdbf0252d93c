package queue

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/rs/zerolog"
)

// The ways in which a server can be of no use.
var (
	ErrUnreachable = errors.New("the server is unreachable")
	ErrCredentials = errors.New("the server refused the credentials")
	ErrNoJetStream = errors.New("the server has no JetStream: start it with -js, or use fewest broker")
	ErrTooOld      = errors.New("the server is too old")
)

// oldestServer is the first release that does not lose writes when it crashes.
var oldestServer = []int{2, 10, 23}

// An Access is how to reach a server.
type Access struct {
	URL                   string // one or more, parted by commas
	Token, User, Password string
	Creds                 string // a file
	CA, Cert, Key         string // files
	// Patience is how long to wait for an unreachable server; zero means for ever.
	Patience time.Duration
}

// Dial connects. From then on the connection never stops trying to come back.
func Dial(ctx context.Context, access Access, log zerolog.Logger) (*nats.Conn, error) {
	hosts, err := hostsOf(access.URL)
	if err != nil {
		return nil, err
	}
	log = log.With().Str("server", hosts).Logger()
	start := time.Now()
	for tries := 0; ; tries++ {
		conn, err := nats.Connect(access.URL, access.options(log)...)
		if err == nil {
			return conn, nil
		}
		err = fmt.Errorf("%s: %w", hosts, explainDial(err))
		if !errors.Is(err, ErrUnreachable) || access.Patience > 0 && time.Since(start) >= access.Patience {
			return nil, err
		}
		if tries == 0 {
			log.Warn().Err(err).Msg("waiting for the server")
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(retryPause):
		}
	}
}

func (a Access) options(log zerolog.Logger) []nats.Option {
	options := []nats.Option{
		nats.Name("fewest"), nats.MaxReconnects(-1), nats.ReconnectWait(retryPause),
		nats.ReconnectJitter(retryPause, retryPause), nats.NoCallbacksAfterClientClose(),
		// Callers retry, so a buffer would only send each message twice.
		nats.ReconnectBufSize(-1),
		// A silent link is given up after about six seconds, within a lease.
		nats.PingInterval(2 * time.Second), nats.MaxPingsOutstanding(2), nats.FlusherTimeout(2 * requestTimeout),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { log.Warn().Err(err).Msg("lost the server; retrying") }),
		nats.ReconnectHandler(func(*nats.Conn) { log.Info().Msg("the server is back") }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { log.Warn().Err(err).Msg("server error") }),
		nats.Token(a.Token), nats.UserInfo(a.User, a.Password),
	}
	if a.Creds != "" {
		options = append(options, nats.UserCredentials(a.Creds))
	}
	if a.CA != "" {
		options = append(options, nats.RootCAs(a.CA))
	}
	if a.Cert != "" || a.Key != "" {
		options = append(options, nats.ClientCert(a.Cert, a.Key))
	}
	return options
}

// hostsOf strips the URLs of everything that may be secret. Its error does not
// quote them, as the parser's would.
func hostsOf(urls string) (string, error) {
	var hosts []string
	for text := range strings.SplitSeq(urls, ",") {
		if text = strings.TrimSpace(text); !strings.Contains(text, "://") {
			text = "nats://" + text
		}
		parsed, err := url.Parse(text)
		if err != nil || parsed.Host == "" || strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") ||
			strings.Count(urls, "@") > 0 && parsed.User == nil && len(hosts) == 0 {
			return "", errors.New("the server's address is not a URL such as nats://host:4222 " +
				"(escape any special character in a password, or use --password)")
		}
		hosts = append(hosts, parsed.Host)
	}
	return strings.Join(hosts, ","), nil
}

func explainDial(err error) error {
	_, certificate := errors.AsType[*tls.CertificateVerificationError](err)
	network, isNetwork := errors.AsType[*net.OpError](err)
	switch {
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrAuthRevoked):
		return fmt.Errorf("%w: %w", ErrCredentials, err)
	case certificate:
		return fmt.Errorf("the server's certificate is not trusted (see --tls-ca): %w", err)
	case errors.Is(err, nats.ErrNoServers), isNetwork && network.Op != "remote error",
		errors.Is(err, io.EOF): // a forwarded port takes the call even if nothing is behind it
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	}
	return err
}

func explainJetStream(err error) error {
	if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) ||
		errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		return ErrNoJetStream
	}
	return err
}

func checkServerVersion(version string) error {
	found := make([]int, 3)
	_, err := fmt.Sscanf(version, "%d.%d.%d", &found[0], &found[1], &found[2])
	if err == nil && slices.Compare(found, oldestServer) < 0 {
		return fmt.Errorf("%w: it is %s, and fewest needs %d.%d.%d or later",
			ErrTooOld, version, oldestServer[0], oldestServer[1], oldestServer[2])
	}
	return nil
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
