package connect

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/nats-io/nats.go"
	"golang.org/x/net/proxy"
)

// cliSettings are those of the nats CLI: a context, as it is stored, under its variables.
//
// The CLI's own package for them is not used. It would make the binary a
// quarter larger, and every command slower to start.
type cliSettings struct {
	URL string `json:"url"`
	cliLogin
	Password    string `json:"password"`
	CA          string `json:"ca"`
	Cert        string `json:"cert"`
	Key         string `json:"key"`
	TLSFirst    bool   `json:"tls_first"`
	Proxy       string `json:"socks_proxy"`
	Domain      string `json:"jetstream_domain"`
	APIPrefix   string `json:"jetstream_api_prefix"`
	InboxPrefix string `json:"inbox_prefix"`
}

// A cliLogin says who connects. One from the variables replaces a context's as a whole.
type cliLogin struct {
	Token string `json:"token"`
	User  string `json:"user"`
	Creds string `json:"creds"`
	NKey  string `json:"nkey"`
	JWT   string `json:"user_jwt"`
	Seed  string `json:"user_seed"`
	NSC   string `json:"nsc"`
}

// cliFolder returns where the nats CLI keeps its files.
func cliFolder() string {
	home, _ := os.UserHomeDir() // without one, no context is found
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "nats")
}

// selectedContext returns the name that nats context select has stored, if any.
func selectedContext() string {
	name, _ := os.ReadFile(filepath.Join(cliFolder(), "context.txt")) // most users have none
	return strings.TrimSpace(string(name))
}

// readContext reads a context by its name, or else by the path of its file.
func readContext(name string) (s cliSettings, err error) {
	data, err := os.ReadFile(filepath.Join(cliFolder(), "context", name+".json"))
	if err != nil && strings.HasSuffix(name, ".json") {
		data, err = os.ReadFile(name)
	}
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	if err != nil {
		return cliSettings{}, fmt.Errorf("cannot read the nats context %q: %w", name, err)
	}
	s.URL = cmp.Or(s.URL, DefaultAddress)
	for _, path := range []*string{&s.Creds, &s.NKey, &s.CA, &s.Cert, &s.Key} {
		*path = expandPath(*path)
	}
	for _, secret := range []*string{&s.Token, &s.Password, &s.JWT, &s.Seed} {
		if variable, found := strings.CutPrefix(*secret, "env://"); found {
			*secret = os.Getenv(variable)
		}
	}
	return s, nil
}

// expandPath reads file://, $VARIABLE and ~ as the nats CLI does.
func expandPath(path string) string {
	path = os.ExpandEnv(strings.TrimPrefix(path, "file://"))
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~") {
		return home + path[1:]
	}
	return path
}

// withVariables puts the NATS_ variables on top. A user for whom there is no
// password, here or in a flag, is a token.
func (s cliSettings) withVariables(password string) cliSettings {
	login := cliLogin{
		Token: os.Getenv("NATS_TOKEN"), User: os.Getenv("NATS_USER"), Creds: os.Getenv("NATS_CREDS"),
		NKey: os.Getenv("NATS_NKEY"), JWT: os.Getenv("NATS_JWT"), Seed: os.Getenv("NATS_SEED"),
	}
	for name, field := range map[string]*string{
		"NATS_PASSWORD": &s.Password, "NATS_CA": &s.CA, "NATS_CERT": &s.Cert, "NATS_KEY": &s.Key, "NATS_SOCKS_PROXY": &s.Proxy,
	} {
		*field = cmp.Or(os.Getenv(name), *field)
	}
	if password == "" && s.Password == "" {
		login.Token, login.User = cmp.Or(login.Token, login.User), ""
	}
	s.cliLogin = cmp.Or(login, s.cliLogin)
	return s
}

// under fills in what a Config leaves empty. Its own login replaces this one,
// but for the user or the password where it gives just the other.
func (s cliSettings) under(c Config) (Config, cliLogin) {
	switch {
	case c.User != "" || c.Password != "":
		c.User, c.Password = cmp.Or(c.User, s.User), cmp.Or(c.Password, s.Password)
		s.cliLogin = cliLogin{}
	case c.hasLogin():
		s.cliLogin = cliLogin{}
	case s.User != "":
		c.Token, c.User, c.Password = s.Token, s.User, s.Password
	case s.Creds != "":
		c.Token, c.Creds = s.Token, s.Creds
	default:
		c.Token, c.NKey = s.Token, s.NKey
	}
	if c.Domain == "" && c.APIPrefix == "" {
		c.Domain, c.APIPrefix = s.Domain, s.APIPrefix
	}
	c.CA, c.Cert, c.Key = cmp.Or(c.CA, s.CA), cmp.Or(c.Cert, s.Cert), cmp.Or(c.Key, s.Key)
	c.TLSFirst, c.InboxPrefix = c.TLSFirst || s.TLSFirst, cmp.Or(c.InboxPrefix, s.InboxPrefix)
	return c, s.cliLogin
}

// options returns those of a Config on top of these settings, and where they find JetStream.
func (s cliSettings) options(c Config) ([]nats.Option, api, error) {
	c, login := s.under(c)
	fromSettings := []string{login.Token, login.Creds, login.NKey, login.JWT, login.Seed}
	if c.Password == s.Password {
		fromSettings = append(fromSettings, s.Password)
	}
	for _, value := range fromSettings {
		if login.NSC != "" || strings.HasPrefix(value, "nsc://") || strings.HasPrefix(value, "op://") {
			return nil, api{}, errors.New("fewest does not run nsc or 1Password for a nats context; give the login itself, as with --creds")
		}
	}
	options, err := c.options()
	if err != nil {
		return nil, api{}, err
	}
	if login.JWT != "" && c.Creds == "" && c.NKey == "" {
		options = append(options, login.jwtOption())
	}
	if s.Proxy != "" {
		dialer, err := proxyDialer(s.Proxy)
		if err != nil {
			return nil, api{}, err
		}
		options = append(options, nats.SetCustomDialer(dialer))
	}
	found := api{c.Domain, c.APIPrefix}
	return options, found, found.validate()
}

func (l cliLogin) jwtOption() nats.Option {
	if l.Seed != "" {
		return nats.UserJWTAndSeed(l.JWT, l.Seed)
	}
	// A bearer token signs nothing.
	return nats.UserJWT(func() (string, error) { return l.JWT, nil }, func([]byte) ([]byte, error) { return nil, nil })
}

// proxyDialer's error does not quote the address, which may hold a password.
func proxyDialer(address string) (proxy.Dialer, error) {
	if parsed, err := url.Parse(address); err == nil {
		if dialer, err := proxy.FromURL(parsed, proxy.Direct); err == nil {
			return dialer, nil
		}
	}
	return nil, errors.New("the proxy's address is not a URL such as socks5://host:1080")
}
