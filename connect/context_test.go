package connect

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/broker"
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
		{"a field in place of a secret that cannot be fetched", `{"creds":"env://UNSET"}`, nil, Config{Token: "t"}, ": t  "},
		{"a token in the context itself", `{"token":"data:;base64,c2VzYW1l"}`, nil, Config{}, ": sesame  "},
		{"a field that looks like a reference", `{}`, nil, Config{User: "me", Password: "env://TEAM_SECRET"}, "me:env://TEAM_SECRET   "},
		{"a variable that is not set", `{"token":"env://UNSET"}`, nil, Config{}, `"UNSET" is not set`},
		{"a variable in a file's name", `{"nkey":"file:///$TEAM_SECRET.nk"}`, nil, Config{}, "/kept.nk"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("TEAM_SECRET", "kept")
			setOnly(t, c.variables)
			c.config.Context = filepath.Join(t.TempDir(), "team.json")
			if err := os.WriteFile(c.config.Context, []byte(c.context), 0o600); err != nil {
				t.Fatal(err)
			}
			s, err := c.config.settings()
			if err != nil {
				t.Fatal(err)
			}
			options, err := s.options()
			if err != nil {
				if !strings.Contains(err.Error(), c.want) {
					t.Fatalf("got %v, want %q", err, c.want)
				}
				return
			}
			var o nats.Options
			for _, option := range options {
				if err := option(&o); err != nil {
					t.Fatal(err)
				}
			}
			if got := strings.Join([]string{o.User + ":" + o.Password, o.Token, o.InboxPrefix, s.Domain}, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

// selectContext stores a context named "team", and selects it.
func selectContext(t *testing.T, settings string) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", home)
	err := os.CopyFS(home, fstest.MapFS{"nats/context/team.json": {Data: []byte(settings)}, "nats/context.txt": {Data: []byte("team\n")}})
	if err != nil {
		t.Fatal(err)
	}
}

// failure returns all that a Dial which must fail has to say.
func failure(t *testing.T, config Config) string {
	t.Helper()
	var log bytes.Buffer
	config.Log, config.Patience = zerolog.New(&log), time.Nanosecond
	conn, err := Dial(t.Context(), config)
	if err == nil {
		conn.Close()
		t.Fatal("it connected")
	}
	return log.String() + err.Error()
}

// plainServer offers no TLS, and lets everyone in.
func plainServer(t *testing.T) string {
	t.Helper()
	server, err := broker.Start(broker.Config{Listen: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server.Address()
}

func TestNoSettingIsLeftOutToReachAServer(t *testing.T) {
	address, web := plainServer(t), httptest.NewTLSServer(nil)
	web.Close()
	ca := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: web.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	here := fmt.Sprintf(`{"url":%q,`, address)
	for name, c := range map[string]struct{ scheme, variable, value, context, want string }{
		"an authority":               {"", "NATS_CA", ca, `{}`, "does not offer it (the environment sets NATS_CA)"},
		"half a pair":                {"", "NATS_CERT", ca, `{}`, "give both --tls-cert and --tls-key (the environment sets NATS_CERT)"},
		"a bad proxy":                {"", "NATS_SOCKS_PROXY", "http://proxy", `{}`, "sets NATS_SOCKS_PROXY"},
		"a context that is missing":  {"", "NATS_CONTEXT", "gone", `{}`, "sets NATS_CONTEXT"},
		"a context that is named":    {"", "NATS_CONTEXT", "team", fmt.Sprintf(`{"url":"elsewhere","ca":%q}`, ca), "does not offer it"},
		"a selected authority":       {"", "NATS_URL", "", here + fmt.Sprintf(`"ca":%q}`, ca), `(with the nats context "team")`},
		"a selected tls:// URL":      {"", "NATS_URL", "", fmt.Sprintf(`{"url":"tls://%s"}`, address), "does not offer it"},
		"a selected, broken context": {"", "NATS_URL", "", here, "nats context unselect"},
		"a store of certificates":    {"", "NATS_URL", "", here + `"windows_cert_store":"user","windows_cert_match":"nobody"}`, `"team"`},
		"a misspelt scheme":          {"tsl://", "NATS_URL", "", `{}`, "must begin with"},
	} {
		t.Run(name, func(t *testing.T) {
			setOnly(t, map[string]string{c.variable: c.value})
			selectContext(t, c.context)
			if said := failure(t, Config{URL: c.scheme + address, Token: "t"}); !strings.Contains(said, c.want) {
				t.Errorf("got %q, want %q", said, c.want)
			}
		})
	}
}

func TestASecretInTheWrongPlaceIsNotPrinted(t *testing.T) {
	const secret = "SUAMADEUPSEEDMADEUPSEEDMADEUPSEEDMADEUPSEEDMADEUPSEEDMADEU"
	address, encoded := plainServer(t), base64.StdEncoding.EncodeToString([]byte(secret))
	hides := func(what string, config Config) {
		t.Helper()
		config.URL = cmp.Or(config.URL, address)
		if said := failure(t, config); strings.Contains(said, secret[:12]) || strings.Contains(said, encoded[:12]) {
			t.Errorf("%s: %s", what, said)
		}
	}
	setOnly(t, nil)
	for _, value := range []string{secret, encoded, "data:;base64," + encoded[:16], "data:," + secret, "-----BEGIN KEY-----\n" + secret[:12]} {
		for _, field := range []string{`"creds"`, `"nkey"`, `"ca"`, `"cert":"c","key"`, `"key":"k","cert"`} {
			selectContext(t, fmt.Sprintf(`{%s:%q}`, field, value))
			hides("a context's "+field, Config{Context: "team"})
		}
		selectContext(t, `{}`)
		for i, config := range []Config{{Creds: value}, {NKey: value}, {CA: value}, {Cert: value, Key: value}, {Context: value}} {
			hides(fmt.Sprint("field ", i), config)
		}
	}
	hides("a URL for a context", Config{Context: "nats://me:" + secret[:12] + "@" + address})
	hides("a comma in a token", Config{URL: "me@" + address + "," + secret[:12] + ",rest@" + address})
	t.Setenv("NATS_SOCKS_PROXY", "socks5://me:"+secret[:12]+"%@"+address)
	hides("a proxy", Config{})
}
