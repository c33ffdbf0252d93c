package serve

import (
	"cmp"
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// A request takes memory in three ways, and each has its part of Config.Memory:
// its body, the row that is being read, and the window of rows that are being
// searched. Every request takes from the pool of bodies before that of rows, so
// two never wait for each other.
const (
	bodiesPart, rowsPart, windowsPart = 8, 4, 8
	// leastWindow keeps a few chunks under way.
	leastWindow = 256 << 10
	// A row takes up to this many times its bytes while it is read, or read and
	// replayed. The worst are a row of a million fields, and a reply of nothing but moves.
	solvingFactor, gradingFactor = 12, 40
)

// A pool bounds the bytes that requests hold. Half of it is set aside in equal
// allowances, so that a small request never waits behind large ones.
type pool struct {
	allowance, shared int64
	free              *semaphore.Weighted
	returns           atomic.Int64
}

func newPool(bytes int64, requests int) *pool {
	return &pool{allowance: bytes / 2 / int64(requests), shared: bytes / 2, free: semaphore.NewWeighted(bytes / 2)}
}

// take waits its turn for as long as other requests are giving memory back. A
// request that wants more than there is gets all of it, and so runs alone.
func (p *pool) take(ctx context.Context, bytes int64) (giveBack func(), err error) {
	if bytes <= p.allowance {
		return func() {}, nil
	}
	waiting, giveUp := context.WithCancel(ctx)
	defer giveUp()
	go func() {
		defer giveUp()
		for seen := int64(-1); seen != p.returns.Load(); {
			seen = p.returns.Load()
			select {
			case <-time.After(callerTimeout):
			case <-waiting.Done():
				return
			}
		}
	}()
	bytes = min(bytes-p.allowance, p.shared)
	if p.free.Acquire(waiting, bytes) != nil {
		return nil, cmp.Or(ctx.Err(), refuse(http.StatusServiceUnavailable,
			"other large requests have held the server's memory for %v; send this one again, or in smaller parts", callerTimeout))
	}
	return func() {
		p.returns.Add(1)
		p.free.Release(bytes)
	}, nil
}

// A claim is the memory that one request has taken from the pools.
type claim []func()

func (c *claim) take(ctx context.Context, from *pool, bytes int64) error {
	giveBack, err := from.take(ctx, bytes)
	if err == nil {
		*c = append(*c, giveBack)
	}
	return err
}

func (c *claim) release() {
	for _, giveBack := range *c {
		giveBack()
	}
}

// window returns the most bytes for a request's window.
func (s *server) window() int64 { return max(s.Memory/windowsPart/int64(s.MaxRequests), leastWindow) }
