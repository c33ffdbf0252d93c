package serve

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/worker"
)

// A site is a server on a fleet of its own, which is called without a socket so that it can run in virtual time.
type site struct {
	*server
	http.Handler
	fleet *local.Fleet
}

func newSite(t *testing.T, config Config) site {
	t.Helper()
	fleet, err := local.Start(t.Context(), worker.Config{Threads: 1})
	check(t, err)
	t.Cleanup(fleet.Close)
	config = withLimits(config)
	config.MaxRequests, config.InMemory = 64, true
	config.NewProducer = func(ctx context.Context, c producer.Config) (*producer.Producer, error) {
		return producer.New(ctx, fleet.Conn(), c)
	}
	s := newServer(config)
	return site{s, s.routes(), fleet}
}

// A recorder takes the deadlines that a connection would.
type recorder struct{ *httptest.ResponseRecorder }

func (recorder) SetReadDeadline(time.Time) error  { return nil }
func (recorder) SetWriteDeadline(time.Time) error { return nil }

func (s site) call(route, body string) (int, string) {
	method, path, _ := strings.Cut(route, " ")
	if strings.HasPrefix(path, "/") {
		path = "http://localhost" + path
	}
	out := recorder{httptest.NewRecorder()}
	s.ServeHTTP(out, httptest.NewRequest(method, path, strings.NewReader(body)))
	return out.Code, out.Body.String()
}

func (s site) upload(t *testing.T) string {
	t.Helper()
	code, body := s.call("POST /batches", row)
	var batch struct{ ID string }
	if err := json.Unmarshal([]byte(body), &batch); err != nil || code != http.StatusOK {
		t.Fatalf("the upload gave %d, %s", code, body)
	}
	return batch.ID
}

func TestTenPagesPutNoMoreLoadOnNATSThanOne(t *testing.T) {
	fleettest.Bubble(t, func(t *testing.T) {
		s := newSite(t, Config{})
		id := s.upload(t)
		time.Sleep(time.Second) // the batch ends
		load := func(pages int) uint64 {
			before := s.fleet.Conn().Stats().OutMsgs
			var open sync.WaitGroup
			for page := range pages {
				open.Go(func() {
					time.Sleep(time.Duration(page) * 97 * time.Millisecond)
					for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(time.Second) {
						for _, path := range []string{"/fleet", "/batches/" + id, "/batches/" + id + "/rows"} {
							if code, body := s.call("GET "+path, ""); code != http.StatusOK {
								t.Errorf("%s gave %d, %s", path, code, body)
							}
						}
					}
				})
			}
			open.Wait()
			time.Sleep(time.Second) // the last look ends
			return s.fleet.Conn().Stats().OutMsgs - before
		}
		// The ten are open a second longer in all, which is time for one more look.
		if none, one, ten := load(0), load(1), load(10); none > 0 || one == 0 || ten > one*11/10 {
			t.Errorf("no page sent %d messages, one %d, and ten %d", none, one, ten)
		}
	})
}

// A look takes time, if only for the workers' roll call. A page that keeps asking does not wait for it.
func TestAnOpenPageIsAnsweredAtOnceAndStaysCurrent(t *testing.T) {
	fleettest.Bubble(t, func(t *testing.T) {
		s := newSite(t, Config{})
		s.call("GET /fleet", "")
		elsewhere := newServer(withLimits(s.Config))
		id := site{Handler: elsewhere.routes()}.upload(t)
		if code, body := s.call("GET /batches/"+id, ""); code != http.StatusOK {
			t.Errorf("a batch that is newer than the last look gave %d, %s", code, body)
		}
		for seconds := range 10 {
			time.Sleep(time.Second)
			asked := time.Now()
			_, fleet := s.call("GET /fleet", "")
			if waited := time.Since(asked); waited > 0 || seconds > 1 && !strings.Contains(fleet, id) {
				t.Errorf("after %d s, the page waited %v for %s", seconds, waited, fleet)
			}
		}
		time.Sleep(time.Second) // the last look ends
	})
}

func TestTheEndOfASubmitIsNoPeakOfThroughput(t *testing.T) {
	before, after := &snapshot{began: time.Unix(100, 0)}, &snapshot{began: time.Unix(102, 0)}
	before.Batches = []producer.BatchStatus{{ID: "a", State: producer.Submitting}, {ID: "b", State: producer.Running, Answered: 10}}
	after.Batches = []producer.BatchStatus{{ID: "a", Answered: 60_000, RowsPerSecond: 1000}, {ID: "b", Answered: 30}}
	if got := after.follow(before)[0].RowsPerSecond; got != 1010 {
		t.Errorf("the throughput is %v", got)
	}
}

func TestUploadsToAFleetInMemoryAreBounded(t *testing.T) {
	fleettest.Bubble(t, func(t *testing.T) {
		s := newSite(t, Config{})
		s.Memory = storedPart * storedFactor * int64(len(row)) * 2
		first := s.upload(t)
		s.upload(t)
		if code, body := s.call("POST /batches", row); code != http.StatusInsufficientStorage {
			t.Errorf("a third file gave %d, %s", code, body)
		}
		s.call("DELETE /batches/"+first, "")
		s.upload(t)
	})
}

// A page that has pointed its own name at this machine sends no Origin with a GET.
func TestAnOpenServerShowsBatchesOnlyUnderItsOwnName(t *testing.T) {
	fleettest.Bubble(t, func(t *testing.T) {
		s := newSite(t, Config{Open: true})
		for route, want := range map[string]int{
			"GET http://rebound.example/fleet": http.StatusForbidden, "GET /fleet": http.StatusOK, "GET /batches/none": http.StatusNotFound,
			"GET /": http.StatusOK, "GET /page/app.js": http.StatusOK, "GET /page/.eslintrc.json": http.StatusNotFound,
		} {
			if code, _ := s.call(route, ""); code != want {
				t.Errorf("%s gave %d", route, code)
			}
		}
	})
}
