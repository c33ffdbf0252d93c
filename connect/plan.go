package connect

import (
	"cmp"
	"os"

	"github.com/nats-io/nats.go"
)

// A route is one way to connect.
type route struct {
	options []nats.Option
	api     api
	// fault is why the route cannot be tried.
	fault error
}

// A plan is a Config with what the settings of the nats CLI add to it.
type plan struct {
	url string
	route
	// plain leaves those settings out, since they may be meant for another server.
	// It is nil if that changes nothing, or if a context was asked for.
	plain *route
	// unused is the environment's context, if that is for another server.
	unused string
}

func (c Config) plan() (plan, error) {
	url := cmp.Or(c.URL, os.Getenv("NATS_URL"))
	name := cmp.Or(c.Context, os.Getenv("NATS_CONTEXT"))
	if asked := c.Context != "" || name != "" && url == ""; asked {
		settings, err := readContext(name)
		return plan{url: cmp.Or(url, settings.URL), route: c.route(settings.withVariables(c.Password))}, err
	}

	p := plan{url: cmp.Or(url, DefaultAddress)}
	var settings cliSettings
	if name := cmp.Or(name, selectedContext()); name != "" {
		switch stored, err := readContext(name); {
		case err != nil:
			c.Log.Warn().Err(err).Msg("going on without the context")
		case shareServer(p.url, stored.URL):
			settings = stored
		default:
			p.unused = name
		}
	}
	settings = settings.withVariables(c.Password)
	p.route = c.route(settings)
	if settings != (cliSettings{}) {
		p.plain = new(c.route(cliSettings{}))
	}
	return p, nil
}

func (c Config) route(settings cliSettings) (r route) {
	r.options, r.api, r.fault = settings.options(c)
	return r
}
