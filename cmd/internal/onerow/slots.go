package onerow

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

const (
	// mostRequests bounds the requests in hand, each of which has a consumer on the server.
	mostRequests = 64
	// mostBytes bounds the memory of those and of the ones that wait. Each counts
	// for its row and for requestBytes, which is about what its goroutine takes.
	mostBytes, requestBytes = 128 << 20, 8 << 10
	// A request waits for a slot as long as others get one every stallTime, so that
	// a burst of easy rows is answered. After longestWait it is refused anyway, which
	// is before the five seconds that the nats CLI waits.
	stallTime, longestWait = time.Second, 4 * time.Second
)

var errBusy = errors.New("this worker cannot take the request now; send it again")

// slots let a bounded number of requests run, and refuse the others in bounded time.
type slots struct {
	running chan struct{}
	bytes   *semaphore.Weighted
	started atomic.Int64
}

func newSlots() *slots {
	return &slots{running: make(chan struct{}, mostRequests), bytes: semaphore.NewWeighted(mostBytes)}
}

// run returns at once. It has handle called once: with nil in a slot, or else with errBusy.
func (s *slots) run(ctx context.Context, size int, handle func(refusal error)) {
	bytes := int64(size + requestBytes)
	if !s.bytes.TryAcquire(bytes) {
		handle(errBusy)
		return
	}
	go func() {
		defer s.bytes.Release(bytes)
		err := s.await(ctx)
		if err == nil {
			defer func() { <-s.running }()
		}
		handle(err)
	}()
}

func (s *slots) await(ctx context.Context) error {
	for range longestWait / stallTime {
		before := s.started.Load()
		select {
		case s.running <- struct{}{}:
			s.started.Add(1)
			return nil
		case <-ctx.Done():
			return errBusy
		case <-time.After(stallTime):
		}
		if s.started.Load() == before {
			break
		}
	}
	return errBusy
}

// close waits for every request to be handled, and refuses all later ones.
func (s *slots) close() { _ = s.bytes.Acquire(context.Background(), mostBytes) }
