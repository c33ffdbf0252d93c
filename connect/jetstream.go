package connect

import (
	"errors"
	"fmt"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// An api is where a connection finds JetStream. The zero api is its own server's.
type api struct{ domain, prefix string }

func (a api) validate() error {
	switch {
	case a.domain != "" && a.prefix != "":
		return errors.New("give a JetStream domain or an API prefix, not both")
	case strings.ContainsAny(a.domain, ".*> \t\r\n"):
		return fmt.Errorf("%q is not a JetStream domain: that is one word without dots", a.domain)
	case strings.ContainsAny(a.prefix, "*> \t\r\n"):
		return fmt.Errorf("%q is not a JetStream API prefix: that is a subject without wildcards", a.prefix)
	}
	return nil
}

// JetStream is jetstream.New in the domain, or under the API prefix, that Dial
// was given. It takes any other connection too.
func JetStream(conn *nats.Conn, options ...jetstream.JetStreamOpt) (jetstream.JetStream, error) {
	switch d, ours := conn.Opts.CustomDialer.(*dialer); {
	case ours && d.api.domain != "":
		return jetstream.NewWithDomain(conn, d.api.domain, options...)
	case ours && d.api.prefix != "":
		return jetstream.NewWithAPIPrefix(conn, d.api.prefix, options...)
	}
	return jetstream.New(conn, options...)
}
