package worker

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

const (
	// A poll lasts from pollWait to twice that, so that a worker's polls do not end together.
	pollWait = 20 * time.Second
	// pollLinger is how long a poll outlasts the need for it, which saves making it again between short jobs.
	pollLinger = 250 * time.Millisecond
	// offerWait is how long a job that a poll has brought waits for a thread before it goes back.
	offerWait = 50 * time.Millisecond
)

// A class is the jobs that need the same sort of thread.
type class int

const (
	cheap   class = iota // any thread will do, the spare one too
	costly               // one of the worker's own threads
	suspect              // the same, while no other suspect runs, so that the blame for a crash is clear
	classes
)

func classOf(lane queue.Lane) class {
	switch lane {
	case queue.Quick, queue.Brief:
		return cheap
	case queue.Suspect:
		return suspect
	default:
		return costly
	}
}

// A fetcher gets jobs from the routes' consumers, and makes no choice among
// them. Only one goroutine may call its methods.
//
// It makes a route's consumer only once the route has had a job, because an
// account may allow few consumers, and most fleets use few routes.
type fetcher struct {
	queue *queue.Queue
	lease time.Duration
	// decline returns a job that no thread has taken.
	decline func(*queue.Delivery)
	// offers carries the jobs that the polls bring.
	offers  [classes]chan *queue.Delivery
	sources map[queue.Route]*source
	polling sync.WaitGroup
}

// A source is one route's consumer and its poll.
type source struct {
	used     atomic.Bool                    // the route has had a job
	consumer atomic.Pointer[queue.Consumer] // nil until it is opened, and after a fault
	polled   atomic.Bool
	endPoll  context.CancelFunc
	wanted   time.Time // when a thread was last free for the route
}

func newFetcher(q *queue.Queue, routes []queue.Route, lease time.Duration, decline func(*queue.Delivery)) *fetcher {
	f := &fetcher{queue: q, lease: lease, decline: decline, sources: map[queue.Route]*source{}}
	for c := range f.offers {
		f.offers[c] = make(chan *queue.Delivery)
	}
	for _, route := range routes {
		f.sources[route] = new(source)
	}
	return f
}

// open returns a route's consumer, which it makes if need be.
func (f *fetcher) open(ctx context.Context, route queue.Route) (*queue.Consumer, error) {
	s := f.sources[route]
	if c := s.consumer.Load(); c != nil {
		return c, nil
	}
	c, err := f.queue.Consumer(ctx, route, f.lease)
	s.consumer.Store(c)
	return c, err
}

// take returns a route's first job, or queue.ErrNoJob if none comes in the time to wait, which may be 0.
func (f *fetcher) take(ctx context.Context, route queue.Route, wait time.Duration) (*queue.Delivery, error) {
	c, err := f.open(ctx, route)
	if err != nil {
		return nil, err
	}
	d, err := c.Take(ctx, wait)
	if err != nil && !errors.Is(err, queue.ErrNoJob) && ctx.Err() == nil {
		f.sources[route].consumer.Store(nil)
	}
	return d, err
}

// listen keeps a poll on each route of the wanted classes. It ends the others,
// since they would bring jobs that another worker could start.
func (f *fetcher) listen(ctx context.Context, wanted [classes]bool) {
	now := time.Now()
	for route, s := range f.sources {
		switch {
		case wanted[classOf(route.Lane)] && s.used.Load():
			s.wanted = now
			if !s.polled.Swap(true) {
				polling, end := context.WithCancel(ctx)
				s.endPoll = end
				f.polling.Go(func() {
					defer end()
					f.poll(polling, route)
				})
			}
		case s.polled.Load() && now.Sub(s.wanted) >= pollLinger:
			s.endPoll()
		}
	}
}

// poll waits for one job of a route, and offers it. The queue and the connection log whatever stands in its way.
func (f *fetcher) poll(ctx context.Context, route queue.Route) {
	var d *queue.Delivery
	for err := error(nil); d == nil && err == nil; {
		err = f.queue.RetryForever(ctx, func() (err error) {
			if d, err = f.take(ctx, route, pollWait+rand.N(pollWait)); errors.Is(err, queue.ErrNoJob) {
				return ctx.Err()
			}
			return err
		})
	}
	f.sources[route].polled.Store(false)
	if d == nil {
		return
	}
	select {
	case f.offers[classOf(route.Lane)] <- d:
	case <-time.After(offerWait):
		f.decline(d)
	}
}
