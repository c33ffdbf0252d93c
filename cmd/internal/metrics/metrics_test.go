package metrics

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/broker/brokertest"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect checks a page's status and some of its lines, and returns it.
func expect(t *testing.T, m *Monitor, path string, status int, lines ...string) string {
	t.Helper()
	mux, response := http.NewServeMux(), httptest.NewRecorder()
	m.Route(mux)
	mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
	if response.Code != status {
		t.Errorf("%s has the status %d, want %d", path, response.Code, status)
	}
	body := response.Body.String()
	for _, line := range lines {
		if !strings.Contains("\n"+body, "\n"+line+"\n") {
			t.Errorf("%s lacks %q in:\n%s", path, line, body)
		}
	}
	return body
}

func TestHealthFollowsItsCheck(t *testing.T) {
	m := NewMonitor()
	expect(t, m, "/healthz", http.StatusServiceUnavailable, ErrNotConnected.Error())
	var fault error
	m.SetHealth(func() error { return fault })
	expect(t, m, "/healthz", http.StatusOK, "ok")
	fault = errors.New("the disk is full")
	expect(t, m, "/healthz", http.StatusServiceUnavailable, "the disk is full")
}

func TestTheBacklogIsAbsentRatherThanZeroWithoutAServer(t *testing.T) {
	m, conn := NewMonitor(), brokertest.Connect(t)
	q, err := queue.Open(t.Context(), conn, queue.Config{})
	check(t, err)
	board := sample.New(1).Solvable(8, 8)
	check(t, q.PublishJob(t.Context(), queue.Job{
		Route: queue.Route{Kind: solver.Puzzle, Lane: queue.Slow}, Timeout: 2 * time.Second, Batch: "a", Tag: "0",
		Chunk: queue.AppendInstance(queue.AppendText(queue.AppendNumber(nil, 0), ""), &board),
	}))
	m.WatchQueue(q)
	expect(t, m, "/metrics", http.StatusOK, "fewest_backlog_seconds 2")
	conn.Close()
	if body := expect(t, m, "/metrics", http.StatusOK); strings.Contains(body, "fewest_") {
		t.Errorf("got:\n%s", body)
	}
}

func TestAWorkersCountersShowItsWork(t *testing.T) {
	conn := brokertest.Connect(t)
	w, err := worker.New(t.Context(), conn, worker.Config{Threads: 1})
	check(t, err)
	p, err := producer.New(t.Context(), conn, producer.Config{})
	check(t, err)
	s := &Server{Monitor: NewMonitor()}
	s.WatchWorker(w)

	ctx, stop := context.WithCancel(t.Context())
	var working sync.WaitGroup
	working.Go(func() { _ = w.Run(ctx) }) // its results are the test
	solvable := solver.Instance{Board: solver.Board{Kind: solver.Puzzle, Rows: 2, Cols: 2, Cells: []byte{1, 2, 0, 3}}}
	unsolvable := solver.Instance{Board: solver.Board{Kind: solver.Puzzle, Rows: 2, Cols: 2, Cells: []byte{2, 1, 3, 0}}}
	_, err = p.Solve(ctx, solvable, unsolvable, solvable)
	stop()
	working.Wait()
	check(t, err)

	body := expect(t, s.Monitor, "/metrics", http.StatusOK, `fewest_results_total{status="solved"} 2`,
		`fewest_results_total{status="unsolvable"} 1`, "fewest_chunks_redelivered_total 0", "fewest_busy_threads 0")
	for _, name := range []string{"fewest_chunks_total", "fewest_busy_seconds_total"} {
		if !strings.Contains(body, "\n"+name+" ") || strings.Contains(body, "\n"+name+" 0\n") {
			t.Errorf("%s is missing or 0 in:\n%s", name, body)
		}
	}
}
