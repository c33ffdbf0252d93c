package connect

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/nats-io/jsm.go/natscontext"
	"github.com/nats-io/nats.go"
)

// variables are those of the nats CLI that go into a context as they are.
var variables = map[string]func(string) natscontext.Option{
	"NATS_USER": natscontext.WithUser, "NATS_PASSWORD": natscontext.WithPassword, "NATS_TOKEN": natscontext.WithToken,
	"NATS_CREDS": natscontext.WithCreds, "NATS_NKEY": natscontext.WithNKey,
	"NATS_JWT": natscontext.WithUserJWT, "NATS_SEED": natscontext.WithUserSeed,
	"NATS_CA": natscontext.WithCA, "NATS_CERT": natscontext.WithCertificate, "NATS_KEY": natscontext.WithKey,
	"NATS_SOCKS_PROXY": natscontext.WithSocksProxy,
}

// A route is one way to connect.
type route struct {
	options []nats.Option
	api     api
	// fault is why the route cannot be tried.
	fault error
}

// A plan is a Config with what the environment adds to it.
type plan struct {
	url string
	route
	// plain leaves the environment out, which may be meant for another server.
	// It is nil if that changes nothing, or if a context was asked for.
	plain *route
	// unused is the environment's context, if that is for another server.
	unused string
}

func (c Config) plan() (p plan, err error) {
	p.url = cmp.Or(c.URL, os.Getenv("NATS_URL"))
	name, asked := c.Context, c.Context != ""
	if !asked {
		name = os.Getenv("NATS_CONTEXT")
		asked = name != "" && p.url == ""
	}
	overrides := c.overrides()
	var settings *natscontext.Context
	if asked {
		if settings, err = loadContext(name, overrides); err != nil {
			return p, err
		}
		p.url = cmp.Or(p.url, settings.ServerURL())
	} else if p.url, name = cmp.Or(p.url, DefaultAddress), cmp.Or(name, natscontext.SelectedContext()); name != "" {
		if settings, err = loadContext(name, overrides); err != nil {
			c.Log.Warn().Err(err).Msg("going on without the context")
		} else if !shareServer(p.url, settings.ServerURL()) {
			settings, p.unused = nil, name
		}
	}

	if !asked && (settings != nil || len(overrides) > 0) {
		p.plain = new(c.route(nil))
	}
	if settings == nil {
		if settings, err = natscontext.New("", false, overrides...); err != nil {
			return p, err
		}
	}
	p.route = c.route(settings)
	return p, nil
}

// overrides reads the variables as the nats CLI does.
func (c Config) overrides() (options []natscontext.Option) {
	for name, with := range variables {
		if name == "NATS_USER" && cmp.Or(c.Password, os.Getenv("NATS_PASSWORD")) == "" {
			if with = natscontext.WithToken; os.Getenv("NATS_TOKEN") != "" {
				continue
			}
		}
		if value := os.Getenv(name); value != "" {
			options = append(options, with(value))
		}
	}
	return options
}

func loadContext(name string, overrides []natscontext.Option) (settings *natscontext.Context, err error) {
	if strings.HasSuffix(name, ".json") && !natscontext.IsKnown(name) {
		settings, err = natscontext.NewFromFile(name, overrides...)
	} else {
		settings, err = natscontext.New(name, true, overrides...)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the nats context %q: %w", name, err)
	}
	return settings, nil
}

// route puts the fields on top of a context, which may be nil.
func (c Config) route(under *natscontext.Context) (r route) {
	r.api = api{c.Domain, c.APIPrefix}
	if under != nil {
		if r.options, r.fault = under.NATSOptions(); r.fault != nil {
			return r
		}
		r.api = cmp.Or(r.api, api{under.JSDomain(), under.JSAPIPrefix()})
		if c.User != "" || c.Password != "" {
			c.User, c.Password = cmp.Or(c.User, under.User()), cmp.Or(c.Password, under.Password())
		}
	}
	own, err := c.options()
	r.options, r.fault = append(r.options, own...), cmp.Or(err, r.api.validate())
	return r
}
