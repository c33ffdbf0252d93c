package serve

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/worker"
)

func TestARequestWaitsForMemoryWhileOthersGiveSomeBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, start := newPool(2000, 10), time.Now()
		var queue sync.WaitGroup
		for range 5 { // each wants more than there is, and the last waits for long
			queue.Go(func() {
				giveBack, err := p.take(t.Context(), 5000)
				if err != nil {
					t.Error(err)
					return
				}
				defer giveBack()
				time.Sleep(callerTimeout - time.Second)
			})
		}
		synctest.Wait()
		if _, err := p.take(t.Context(), p.allowance); err != nil || time.Since(start) > 0 {
			t.Errorf("a small request waited for %v (%v)", time.Since(start), err)
		}
		queue.Wait()
		if took := time.Since(start); took != 5*(callerTimeout-time.Second) {
			t.Errorf("they took %v, so they did not run one at a time", took)
		}

		_, err := p.take(t.Context(), 5000)
		check(t, err)
		_, err = p.take(t.Context(), p.allowance+1)
		if code, _ := statusOf(err, false); code != http.StatusServiceUnavailable {
			t.Errorf("behind a request that never ends, the next got %v", err)
		}
	})
}

func TestLargeRequestsTakeTurnsAndAllAreAnswered(t *testing.T) {
	fleet, err := local.Start(t.Context(), worker.Config{})
	check(t, err)
	defer fleet.Close()
	const requests, memory = 8, 1 << 20
	body := strings.Repeat(row, memory/bodiesPart/len(row))
	var s *server
	s = newServer(Config{
		Memory: memory, MaxBody: memory, MaxRequests: requests, Timeout: time.Minute, MaxTimeout: time.Minute, Monitor: withLimits(Config{}).Monitor,
		NewProducer: func(ctx context.Context, c producer.Config) (*producer.Producer, error) {
			if c.Window > leastWindow || s.bodies.free.TryAcquire(1) {
				return nil, errors.New("the request holds memory that it has not taken")
			}
			return producer.New(ctx, fleet.Conn(), c)
		},
	})
	site := serveOn(t, s)
	var callers sync.WaitGroup
	for range requests {
		callers.Go(func() {
			if code, _, reply := call(t, site, "POST /solve", body); code != 200 || strings.Count(reply, "\n") != strings.Count(body, "\n") {
				t.Errorf("got %d %.100s", code, reply)
			}
		})
	}
	callers.Wait()
	long := `{"board":"103425786","reply":"` + strings.Repeat("DU", memory/gradingFactor) + `"}`
	if code, _, reply := call(t, site, "POST /grade?moves-field=reply", long); code != 413 || !strings.Contains(reply, "memory") {
		t.Errorf("a row too long for the memory got %d %.100s", code, reply)
	}
}
