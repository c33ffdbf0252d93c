package serve

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/fewest/fewest/cmd/internal/metrics"
	"github.com/fewest/fewest/cmd/internal/options"
	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/worker"
)

const row = `{"board":[[1,0,3],[4,2,5]],"reply":"Answer: D R"}` + "\n"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withLimits gives a Config small limits, and one slot.
func withLimits(c Config) Config {
	c.Memory = 1 << 30
	c.MaxBody, c.MaxRequests, c.Timeout, c.MaxTimeout, c.Monitor = 1000, 1, time.Minute, time.Hour, metrics.NewMonitor()
	return c
}

func listen(t *testing.T, c Config) *httptest.Server {
	t.Helper()
	return serveOn(t, newServer(withLimits(c)))
}

func serveOn(t *testing.T, s *server) *httptest.Server {
	t.Helper()
	site := httptest.NewServer(s.routes())
	t.Cleanup(site.Close)
	return site
}

// call sends a request such as "POST /solve", and returns the status, the header and the body.
func call(t *testing.T, site *httptest.Server, route, body string) (int, http.Header, string) {
	t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, site.URL+path, strings.NewReader(body))
	check(t, err)
	response, err := site.Client().Do(request)
	check(t, err)
	defer response.Body.Close()
	got, err := io.ReadAll(response.Body)
	check(t, err)
	return response.StatusCode, response.Header, string(got)
}

func TestWhoIsAdmitted(t *testing.T) {
	closed, open, locked := Config{}, Config{Open: true}, Config{Token: "sesame"}
	for _, test := range []struct {
		config                      Config
		host, origin, authorization string
		want                        int
	}{
		{closed, "localhost:8080", "", "", 200},
		{closed, "[::1]:8080", "", "", 200},
		{closed, "localhost:8080", "http://localhost:8080", "", 200},
		{closed, "localhost:8080", "http://localhost:3000", "", 403},
		{closed, "fewest.example", "", "", 403},
		{closed, "localhost.example", "", "", 403},
		{open, "fewest.example", "", "", 200},
		{open, "page.example", "http://page.example", "", 403}, // a page whose name points at the server
		{locked, "localhost", "", "", 401},
		{locked, "localhost", "", "Bearer sesam", 401},
		{locked, "localhost", "", "Basic sesame", 401},
		{locked, "fewest.example", "", "bearer sesame", 200},
		{locked, "fewest.example", "http://fewest.example", "Bearer sesame", 200},
		{locked, "fewest.example", "http://page.example", "Bearer sesame", 403},
	} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/solve", nil)
		r.Host = test.host
		r.Header.Set("Origin", test.origin)
		r.Header.Set("Authorization", test.authorization)
		s := newServer(withLimits(test.config))
		if got, cause := statusOf(s.admit(r), false); got != test.want || (len(s.slots) == 1) != (got == 200) {
			t.Errorf("%+v gets %d (%v), and %d slots", test, got, cause, len(s.slots))
		}
	}
}

// With one slot, any request that kept its own would fail the next.
func TestOneRequestAfterAnother(t *testing.T) {
	fleet, err := local.Start(t.Context(), worker.Config{})
	check(t, err)
	defer fleet.Close()
	site := listen(t, Config{NewProducer: func(ctx context.Context, c producer.Config) (*producer.Producer, error) {
		return producer.New(ctx, fleet.Conn(), c)
	}})
	for _, test := range []struct {
		route, body       string
		code              int
		contentType, says string
	}{
		{"POST /solve", row, 200, "application/x-ndjson", `"moves":"DR"`},
		{"POST /solve?notation=blank&notation=tile", row, 200, "application/x-ndjson", `"moves":"UL"`},
		{"POST /solve?output_format=csv", row, 200, "text/csv", ",solved,2,DR"},
		{"POST /solve", strings.ReplaceAll(row, ",", ",\n"), 200, "application/x-ndjson", `"moves":"DR"`},
		{"POST /solve", "{broken\n" + row, 200, "application/x-ndjson", `{"index":1,"kind":"puzzle","status":"solved"`},
		{"POST /grade?moves-field=reply&score", row, 200, "application/x-ndjson", `"score":1`},
		{"POST /solve?moves-field=reply", row, 400, "application/json", "moves-field"},
		{"POST /solve?timeout=61m", row, 400, "application/json", "--max-timeout"},
		{"POST /solve?output-format=parquet", row, 400, "application/json", "cannot be streamed"},
		{"POST /solve?name=" + strings.Repeat("x", mostOption+1), row, 400, "application/json", "longer than 1000 bytes"},
		{"POST /solve?%zz", row, 400, "application/json", "the query string"},
		{"POST /solve", strings.Repeat(row, 21), 413, "application/json", "--max-body"},
		{"POST /solve", "PAR1", 415, "application/json", "binary"},
		{"POST /solve", row, 200, "application/x-ndjson", `"moves":"DR"`},
	} {
		code, header, body := call(t, site, test.route, test.body)
		if code != test.code || !strings.HasPrefix(header.Get("Content-Type"), test.contentType) || !strings.Contains(body, test.says) {
			t.Errorf("%.60s gives %d %v %s, want %d and %s", test.route, code, header, body, test.code, test.says)
		}
	}
}

func TestAFleetThatIsAwayIsWorthARetry(t *testing.T) {
	site := listen(t, Config{NewProducer: func(context.Context, producer.Config) (*producer.Producer, error) {
		return nil, errors.New("no server")
	}})
	code, header, body := call(t, site, "POST /solve?output-format=csv", row)
	if code != 503 || header.Get("Retry-After") == "" || body != `{"error":"no server"}`+"\n" {
		t.Errorf("it gives %d %v %s", code, header, body)
	}
}

func TestTheDescriptionHasEveryOption(t *testing.T) {
	_, _, body := call(t, listen(t, Config{Version: `1."2"`}), "GET /openapi.json", "")
	var description struct {
		Info  struct{ Version string }
		Paths map[string]struct {
			Post struct{ Parameters []struct{ Name string } }
		}
	}
	check(t, json.Unmarshal([]byte(body), &description))
	if description.Info.Version != `1."2"` {
		t.Errorf("the version is %s", description.Info.Version)
	}
	for path, command := range map[string]options.Traits{"/solve": options.Solve, "/grade": options.Grade} {
		var names, flags []string
		for _, flag := range options.New().RemoteFlags(command) {
			flags = append(flags, flag.Name)
		}
		for _, parameter := range description.Paths[path].Post.Parameters {
			names = append(names, parameter.Name)
		}
		if got, want := strings.Join(names, " "), strings.Join(flags, " "); got != want {
			t.Errorf("%s has the options %s, want %s", path, got, want)
		}
	}
}
