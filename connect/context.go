package connect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/nats-io/jsm.go/natscontext"
)

// chooseContext loads the context that applies, and settles the URL.
//
// A context that was asked for always applies. The one chosen with nats context
// select applies only to its own server, so that no other is sent its secrets.
func (s *settings) chooseContext() (err error) {
	if s.Context != "" {
		if s.context, err = loadContext(s.Context); err == nil {
			s.URL = cmp.Or(s.URL, s.context.ServerURL())
		}
		return err
	}
	s.URL = cmp.Or(s.URL, DefaultAddress)
	if name, err := storedContexts().Selected(context.Background()); err == nil {
		switch selected, err := loadContext(name); {
		case err == nil && len(sharedServers(selected.ServerURL(), s.URL)) > 0:
			s.context = selected
			return nil
		case err == nil:
			s.unused = name
		case !errors.Is(err, natscontext.ErrNotFound) && (s.hasLogin() || s.jwt != "" || strings.Contains(s.URL, "@")):
			return fmt.Errorf("%w; it may ask for TLS to this server, so mend it or run nats context unselect", err)
		default:
			s.Log.Warn().Err(err).Msg("going on without the selected context")
		}
	}
	s.context, err = natscontext.New("", false)
	return err
}

// storedContexts returns those of the nats CLI. The library would find the home
// folder in the user database, where a container's user often has no entry.
func storedContexts() *natscontext.Registry {
	home, _ := os.UserHomeDir() // without one, no context is found
	return natscontext.NewRegistry(natscontext.NewFileBackendAt(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))))
}

// loadContext reads a context by its name, or else by the path of its file.
func loadContext(name string) (loaded *natscontext.Context, err error) {
	if stored := storedContexts(); strings.HasSuffix(name, ".json") && !stored.Known(context.Background(), name) {
		loaded, err = natscontext.NewFromFile(name)
	} else {
		loaded, err = stored.Load(context.Background(), name)
	}
	switch {
	case err == nil:
		return loaded, nil
	case mayBeSecret.MatchString(name):
		return nil, errors.New("a nats context is given by its name or its file, and there is none of that name")
	}
	return nil, fmt.Errorf("cannot read the nats context %q: %w", name, err)
}
