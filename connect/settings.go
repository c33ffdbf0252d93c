package connect

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/nats-io/jsm.go/natscontext"
	"github.com/nats-io/nats.go"
	"golang.org/x/net/proxy"
)

// settings are a Config with what the variables and a context of the nats CLI
// add to it. Every try to connect uses all of them.
type settings struct {
	Config
	// These have a variable, and no field in a Config.
	jwt, seed, proxy string
	// context is never nil. It is empty if none applies.
	context *natscontext.Context

	// variables names those that were used, and unused is the selected context if it is for another server.
	variables []string
	unused    string
}

func (c Config) settings() (*settings, error) {
	s := &settings{Config: c}
	s.fill(&s.URL, "NATS_URL")
	s.fill(&s.Context, "NATS_CONTEXT")
	s.fill(&s.CA, "NATS_CA")
	s.fill(&s.Cert, "NATS_CERT")
	s.fill(&s.Key, "NATS_KEY")
	s.fill(&s.proxy, "NATS_SOCKS_PROXY")
	// A login comes whole from one source, except that a user and a password complete each other.
	if !c.hasLogin() {
		s.fill(&s.Token, "NATS_TOKEN")
		s.fill(&s.Creds, "NATS_CREDS")
		s.fill(&s.NKey, "NATS_NKEY")
		s.fill(&s.jwt, "NATS_JWT")
		s.fill(&s.seed, "NATS_SEED")
	}
	if !c.hasLogin() || c.User != "" || c.Password != "" {
		s.fill(&s.User, "NATS_USER")
		s.fill(&s.Password, "NATS_PASSWORD")
	}
	if err := s.chooseContext(); err != nil {
		return s, err
	}
	switch {
	case s.Password != "":
		s.User = cmp.Or(s.User, s.context.User())
	case c.User == "" && s.context.Password() == "": // the nats CLI takes NATS_USER alone for a token
		s.Token, s.User = cmp.Or(s.Token, s.User), ""
	}
	if s.Domain == "" && s.APIPrefix == "" {
		s.Domain, s.APIPrefix = s.context.JSDomain(), s.context.JSAPIPrefix()
	}
	return s, nil
}

// fill gives an empty field the value of a variable.
func (s *settings) fill(field *string, variable string) {
	if value := os.Getenv(variable); *field == "" && value != "" {
		*field, s.variables = value, append(s.variables, variable)
	}
}

// blame adds to an error the settings that the user may have forgotten.
func (s *settings) blame(err error) error {
	if len(s.variables) > 0 {
		err = fmt.Errorf("%w (the environment sets %s)", err, strings.Join(s.variables, ", "))
	}
	switch {
	case s.unused != "":
		return fmt.Errorf("%w (the nats context %q is for another server; --context uses it)", err, s.unused)
	case s.context != nil && s.context.Name != "":
		return fmt.Errorf("%w (with the nats context %q)", err, s.context.Name)
	}
	return err
}

// options returns what the settings ask of a connection.
func (s *settings) options() ([]nats.Option, error) {
	merged, err := s.merged()
	if err != nil {
		return nil, err
	}
	options, err := merged.NATSOptions()
	if err != nil {
		return nil, err
	}
	login, err := s.login()
	if err != nil {
		return nil, err
	}
	if requiresTLS(s.context.ServerURL(), s.URL) {
		options = append(options, nats.Secure())
	}
	if s.Dialer != nil {
		options = append(options, nats.SetCustomDialer(s.Dialer))
	}
	found := api{s.Domain, s.APIPrefix}
	return append(append(options, login...), checkInbox, wrapDialer(found)), found.validate()
}

// merged returns the context under the other settings. It has no part of the
// Config's login, since a context would read a password such as "file:x" as a reference.
func (s *settings) merged() (*natscontext.Context, error) {
	stored := s.context
	options := []natscontext.Option{
		natscontext.WithCA(cmp.Or(s.CA, stored.CA())),
		natscontext.WithCertificate(cmp.Or(s.Cert, stored.Certificate())), natscontext.WithKey(cmp.Or(s.Key, stored.Key())),
		natscontext.WithSocksProxy(cmp.Or(s.proxy, stored.SocksProxy())),
		natscontext.WithInboxPrefix(cmp.Or(s.InboxPrefix, stored.InboxPrefix())),
		natscontext.WithWindowsCertStore(stored.WindowsCertStore()), natscontext.WithWindowsCaCertsMatch(stored.WindowsCaCertsMatch()...),
		natscontext.WithWindowsCertStoreMatch(stored.WindowsCertStoreMatch()), natscontext.WithWindowsCertStoreMatchBy(stored.WindowsCertStoreMatchBy()),
	}
	if s.TLSFirst || stored.TLSHandshakeFirst() {
		options = append(options, natscontext.WithTLSHandshakeFirst())
	}
	switch {
	case s.jwt != "" && s.Creds == "" && s.NKey == "":
		options = append(options, natscontext.WithUserJWT(s.jwt), natscontext.WithUserSeed(s.seed))
	case s.User != "" && s.Password == "":
		options = append(options, natscontext.WithUser(s.User), natscontext.WithPassword(stored.Password()))
	case cmp.Or(s.Token, s.User, s.Creds, s.NKey) == "":
		options = append(options,
			natscontext.WithToken(stored.Token()), natscontext.WithUser(stored.User()), natscontext.WithPassword(stored.Password()),
			natscontext.WithCreds(stored.Creds()), natscontext.WithNKey(stored.NKey()),
			natscontext.WithUserJWT(stored.UserJWT()), natscontext.WithUserSeed(cmp.Or(s.seed, stored.UserSeed())))
	}
	merged, err := natscontext.New("", false, options...)
	if err != nil {
		return nil, err
	}
	// The library would leave half a pair out, and connect without TLS.
	if (merged.Certificate() == "") != (merged.Key() == "") {
		return nil, errors.New("a client certificate and its key go together: give both --tls-cert and --tls-key")
	}
	return merged, checkProxy(merged.SocksProxy())
}

// checkProxy's error does not quote the address, which may hold a password. The dialer's would.
func checkProxy(address string) error {
	if address == "" {
		return nil
	}
	if parsed, err := url.Parse(address); err == nil {
		if _, err := proxy.FromURL(parsed, proxy.Direct); err == nil {
			return nil
		}
	}
	return errors.New("the proxy's address is not a URL such as socks5://host:1080")
}
