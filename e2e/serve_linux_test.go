package e2e

import (
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// The bodies alone are more than the limit.
func TestServeAnswersMoreThanItsMemoryHolds(t *testing.T) {
	t.Parallel()
	const requests, rows = 40, 1000
	p := launch(t, tool(t, "sh", "-c", `ulimit -d 450000; GOMAXPROCS=2 exec "$0" serve --listen 127.0.0.1:0 --workers 1`, binary))
	url := p.logs(`"url":"(.*?)".*"serving"`)[1]
	body := strings.Repeat(`{"board":"103425786","note":"`+strings.Repeat("x", 15_000)+`"}`+"\n", rows)
	var callers sync.WaitGroup
	for range requests {
		callers.Go(func() {
			response, err := http.Post(url+"/solve", "", strings.NewReader(body))
			if err != nil {
				t.Error(err)
				return
			}
			defer response.Body.Close()
			if reply, err := io.ReadAll(response.Body); err != nil || strings.Count(string(reply), `"DRD"`) != rows {
				t.Errorf("got %d, %.100s and %v", response.StatusCode, reply, err)
			}
		})
	}
	callers.Wait()
}
