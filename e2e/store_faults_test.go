//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/internal/sample"
)

// endless is a board whose search never ends.
var endless = string(sample.Lines(sample.New(5).Solvable(10, 10)))

func (f *fleet) messages(stream string) uint64 {
	f.t.Helper()
	js := f.jetStream()
	defer js.Conn().Close()
	found, err := js.Stream(f.t.Context(), stream)
	check(f.t, err)
	return found.CachedInfo().State.Msgs
}

func TestAStoreThatWasFullIsNotHeldAgainstALaterBatch(t *testing.T) {
	f := newFleet(t).startBroker("--max-store", "1MB")
	id := f.submit(oneBoard)
	js := f.fillStore()
	w := f.worker("--metrics", "127.0.0.1:0")
	w.logs("the server cannot store more")
	f.shows(w, "--max-store")
	check(t, js.DeleteStream(t.Context(), "HOG"))
	sameLines(t, f.run("", "results", id).stdout, oneResult)
	eventually(t, "the worker is healthy", func() bool {
		status, _ := w.get("/healthz")
		return status == http.StatusOK
	})
	q, err := queue.Open(t.Context(), f.connect(), queue.Config{ReadOnly: true})
	check(t, err)
	eventually(t, "the worker answers a roll call", func() bool {
		workers, err := q.RollCall(t.Context())
		check(t, err)
		if said := fmt.Sprint(workers); strings.Contains(said, "cannot store") {
			t.Errorf("the worker still says %s", said)
		}
		return len(workers) > 0
	})
}

func TestBrokerKilledDuringASubmission(t *testing.T) {
	for _, store := range []string{"kept", "lost"} {
		t.Run("store "+store, func(t *testing.T) {
			f := newFleet(t).startBroker()
			f.open()
			p := f.start("submit")
			p.feed(head)
			eventually(t, "rows are stored", func() bool { return f.messages("FEWEST_BATCHES") > 1 })
			f.broker.kill()
			if store == "lost" {
				f.store = t.TempDir()
			}
			p.logs("lost the server")
			go func() {
				_, _ = p.stdin.Write(tail) // a fault shows in the results
				_ = p.stdin.Close()
			}()
			f.startBroker().worker("--log-results=false")
			p.exits(0, "the server is back")
			matchesUndisturbed(t, f.run("", "results", strings.TrimSpace(p.stdout.String())).stdout)
		})
	}
}
