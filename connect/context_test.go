package connect

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
)

// setOnly sets these variables, and clears those of NATS that are not among them.
func setOnly(t *testing.T, variables map[string]string) {
	t.Helper()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "NATS_") {
			t.Setenv(name, "")
		}
	}
	for name, value := range variables {
		t.Setenv(name, value)
	}
}

func TestFieldsWinOverVariablesAndThoseOverTheContext(t *testing.T) {
	const team = `{"url":"nats://team:4222","user":"me","password":"env://TEAM_SECRET","inbox_prefix":"_team","jetstream_domain":"hub"}`
	for _, c := range []struct {
		name, context string
		variables     map[string]string
		config        Config
		want          string // user:password token inbox domain, or part of the error
	}{
		{"the context alone", team, nil, Config{}, "me:kept  _team hub"},
		{"a password variable", team, map[string]string{"NATS_PASSWORD": "new"}, Config{}, "me:new  _team hub"},
		{"a user variable", team, map[string]string{"NATS_USER": "you"}, Config{}, "you:kept  _team hub"},
		{"a token variable", team, map[string]string{"NATS_TOKEN": "t"}, Config{}, ": t _team hub"},
		{"a user variable with no password", `{}`, map[string]string{"NATS_USER": "t"}, Config{}, ": t  "},
		{"a password field", team, map[string]string{"NATS_PASSWORD": "new"}, Config{Password: "own"}, "me:own  _team hub"},
		{"other fields", team, nil, Config{Token: "t", InboxPrefix: "_own", APIPrefix: "js"}, ": t _own "},
		{"a secret in 1Password", `{"user":"me","password":"op://vault/nats"}`, nil, Config{}, "does not run nsc or 1Password"},
		{"a login in nsc", `{"nsc":"nsc://op/account/me"}`, nil, Config{}, "does not run nsc or 1Password"},
		{"a field in its place", `{"nsc":"nsc://op/account/me"}`, nil, Config{Token: "t"}, ": t  "},
		{"a file under the home folder", `{"nkey":"~/$TEAM_SECRET.nk"}`, map[string]string{"HOME": "/home/me", "USERPROFILE": "/home/me"}, Config{}, "/home/me/kept.nk"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("TEAM_SECRET", "kept")
			setOnly(t, c.variables)
			c.config.Context = filepath.Join(t.TempDir(), "team.json")
			if err := os.WriteFile(c.config.Context, []byte(c.context), 0o600); err != nil {
				t.Fatal(err)
			}
			p, err := c.config.plan()
			if err != nil {
				t.Fatal(err)
			}
			if p.fault != nil {
				if !strings.Contains(p.fault.Error(), c.want) {
					t.Fatalf("got %v, want %q", p.fault, c.want)
				}
				return
			}
			var o nats.Options
			for _, option := range p.options {
				if err := option(&o); err != nil {
					t.Fatal(err)
				}
			}
			if got := strings.Join([]string{o.User + ":" + o.Password, o.Token, o.InboxPrefix, p.api.domain}, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
