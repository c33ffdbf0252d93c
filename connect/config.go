package connect

import (
	"cmp"
	"errors"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"
)

// DefaultAddress is the server that is used if nothing names another.
const DefaultAddress = "127.0.0.1:4222"

// Config says how to reach a server. What it leaves empty is taken from the
// variables of the nats CLI, such as NATS_URL and NATS_CREDS, and then from a
// context of that CLI. The zero value is ready to use.
type Config struct {
	// URL names one or more servers, parted by commas.
	URL string
	// Context is the name of a context of the nats CLI, or the path of its JSON
	// file. Without it or NATS_CONTEXT, the selected context is used, for its
	// own server only.
	Context string

	Token, User, Password string
	// Creds is a credentials file, and NKey a file with a user's seed.
	Creds, NKey string

	// CA, Cert and Key are PEM files for TLS.
	CA, Cert, Key string
	// TLSFirst begins with the TLS handshake. Without it, a server that expects
	// that is recognised after two seconds.
	TLSFirst bool

	// Domain is the JetStream domain that holds the streams. APIPrefix is the
	// subject under which another account's JetStream is imported.
	Domain, APIPrefix string
	// InboxPrefix replaces _INBOX in the subjects of replies.
	InboxPrefix string

	// Dialer, if set, opens the sockets, as for a tunnel or a simulated network.
	Dialer nats.CustomDialer

	// Patience is how long Dial waits for the server; zero means for ever.
	Patience time.Duration
	// Log hears of each outage, of its cause whenever that changes, and of its end.
	Log zerolog.Logger
}

func (c Config) hasLogin() bool { return cmp.Or(c.Token, c.User, c.Password, c.Creds, c.NKey) != "" }

// login returns the options for the fields that say who connects.
func (c Config) login() (options []nats.Option, err error) {
	if c.Token != "" {
		options = append(options, nats.Token(c.Token))
	}
	if c.Password != "" {
		options = append(options, nats.UserInfo(c.User, c.Password))
	}
	switch {
	case c.Creds != "" && c.NKey != "":
		return nil, errors.New("give a credentials file or an NKEY, not both")
	case c.Creds != "":
		options = append(options, nats.UserCredentials(c.Creds))
	case c.NKey != "":
		option, err := nats.NkeyOptionFromSeed(c.NKey)
		if err != nil {
			return nil, err
		}
		options = append(options, option)
	}
	return options, nil
}
