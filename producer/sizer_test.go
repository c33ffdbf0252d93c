package producer

import (
	"testing"
	"time"
)

func TestChunksFollowTheFleetAndTheLink(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		threads                 int64
		roundTrip, supply, want time.Duration
	}{
		"an unknown fleet":             {supply: ms, want: usualWork},
		"a small fleet":                {threads: 8, want: usualWork},
		"a large fleet":                {threads: 200, want: 400 * ms},
		"a huge fleet":                 {threads: 10_000, want: mostWork},
		"a distant server":             {threads: 8, roundTrip: 20 * ms, want: 400 * ms},
		"little work for many threads": {threads: 200, supply: 4 * time.Second, want: 20 * ms},
		"too little to spread":         {threads: 200, supply: 100 * ms, want: leastWork},
	} {
		if got := fitChunks(c.threads, c.roundTrip, c.supply, leastWork); got.work != c.want || got.patience < 3*usualWork {
			t.Errorf("%s: got %+v, want %v of work", name, got, c.want)
		}
	}
}
