package onerow

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// burst sends requests at once, each of which takes this long. It returns how many were refused, and when the last was.
func burst(t *testing.T, requests, size int, takes time.Duration) (refused int, last time.Duration) {
	t.Helper()
	var mu sync.Mutex
	refusals := []time.Duration{0}
	synctest.Test(t, func(t *testing.T) {
		s, start := newSlots(), time.Now()
		for range requests {
			s.run(t.Context(), size, func(refusal error) {
				if refusal == nil {
					time.Sleep(takes)
					return
				}
				mu.Lock()
				defer mu.Unlock()
				refusals = append(refusals, time.Since(start))
			})
			synctest.Wait()
		}
		if time.Since(start) > 0 {
			t.Error("a request held up the next")
		}
		s.close()
	})
	return len(refusals) - 1, slices.Max(refusals)
}

func TestARequestIsAnsweredOrRefusedInTime(t *testing.T) {
	for name, c := range map[string]struct {
		requests, size int
		takes          time.Duration
		refused        int
		last           time.Duration
	}{
		"behind hard rows":   {mostRequests + 100, 100, time.Minute, 100, stallTime},
		"behind easy rows":   {10 * mostRequests, 100, 300 * time.Millisecond, 0, 0},
		"behind too many":    {6 * mostRequests, 100, 900 * time.Millisecond, mostRequests, longestWait},
		"beyond their bytes": {10, mostBytes/4 - requestBytes, time.Minute, 6, 0},
	} {
		if refused, last := burst(t, c.requests, c.size, c.takes); refused != c.refused || last != c.last {
			t.Errorf("%s: %d were refused, the last after %v", name, refused, last)
		}
	}
}
