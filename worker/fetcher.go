package worker

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/queue"
)

const (
	// A poll lasts from pollWait to twice that, so that a worker's dozen do not
	// come in bursts. That is 0.4 requests a second.
	pollWait = 20 * time.Second
	// pollLinger is how long polls outlast the need for them, which saves making
	// them again between short jobs.
	pollLinger = 250 * time.Millisecond
	// offerWait is how long a delivered job waits for a thread before it goes back.
	offerWait = 50 * time.Millisecond
	// A route that fails is tried again after faultPause, or after refusalPause if the server refused it.
	faultPause   = 250 * time.Millisecond
	refusalPause = 5 * time.Second
	// mostDoublings bounds the pause for a server that is overloaded, at about a poll's length.
	mostDoublings = 7
)

// A fetcher gets jobs from the routes' consumers, and makes no choice among
// them. Only one goroutine may call its methods.
type fetcher struct {
	queue *queue.Queue
	lease time.Duration
	log   zerolog.Logger
	// decline returns a job that no thread has taken.
	decline func(*queue.Delivery)

	// offers carries what the polls bring.
	offers  [classes]chan *queue.Delivery
	sources map[queue.Route]*source
	polls   [classes]*polls // nil while there are none
	running sync.WaitGroup
}

// A source is one route's consumer.
type source struct {
	route    queue.Route
	consumer atomic.Pointer[queue.Consumer] // nil until it is opened, and after a fault
}

// polls are those of one class. They end when timer fires.
type polls struct {
	stop  context.CancelFunc
	timer *time.Timer // nil while they are needed
	// resume lets a poll that has brought a job go on.
	resume []chan struct{}
}

// wake lets the polls go on, unless their timer has ended them.
func (p *polls) wake() (alive bool) {
	if p.timer != nil {
		if inTime := p.timer.Stop(); !inTime {
			return false
		}
		p.timer = nil
	}
	for _, resume := range p.resume {
		signal(resume)
	}
	return true
}

// open opens the consumers, in order. It leaves those that fail to be tried when they are needed.
func (f *fetcher) open(ctx context.Context, routes []queue.Route) {
	f.sources = map[queue.Route]*source{}
	for c := range f.offers {
		f.offers[c] = make(chan *queue.Delivery)
	}
	var err error
	for _, route := range routes {
		f.sources[route] = &source{route: route}
		if err == nil {
			_, err = f.consumer(ctx, f.sources[route])
		}
	}
}

func (f *fetcher) consumer(ctx context.Context, s *source) (*queue.Consumer, error) {
	if c := s.consumer.Load(); c != nil {
		return c, nil
	}
	c, err := f.queue.Consumer(ctx, s.route, f.lease)
	s.consumer.Store(c)
	return c, err
}

func (f *fetcher) pull(ctx context.Context, s *source, pull func(*queue.Consumer) (*queue.Delivery, error)) (*queue.Delivery, error) {
	c, err := f.consumer(ctx, s)
	if err != nil {
		return nil, err
	}
	d, err := pull(c)
	if err != nil && !errors.Is(err, queue.ErrNoJob) && ctx.Err() == nil {
		s.consumer.Store(nil)
	}
	return d, err
}

// take returns a route's first job, or queue.ErrNoJob.
func (f *fetcher) take(ctx context.Context, route queue.Route) (*queue.Delivery, error) {
	return f.pull(ctx, f.sources[route], func(c *queue.Consumer) (*queue.Delivery, error) { return c.Take(ctx) })
}

// ready reports whether the route's consumer is known to be there.
func (f *fetcher) ready(route queue.Route) bool { return f.sources[route].consumer.Load() != nil }

// listen keeps a poll on each route of a class, until a while after rest.
func (f *fetcher) listen(ctx context.Context, c class) {
	if p := f.polls[c]; p != nil {
		if alive := p.wake(); alive {
			return
		}
	}
	ctx, stop := context.WithCancel(ctx)
	p := &polls{stop: stop}
	for route, s := range f.sources {
		if ruleOf(route.Lane).class == c {
			resume := make(chan struct{}, 1)
			p.resume = append(p.resume, resume)
			f.running.Go(func() { f.poll(ctx, s, f.offers[c], resume) })
		}
	}
	f.polls[c] = p
}

// rest says that no job of a class is wanted now. A poll that stayed would
// bring a job that another worker could start.
func (f *fetcher) rest(c class) {
	if p := f.polls[c]; p != nil && p.timer == nil {
		p.timer = time.AfterFunc(pollLinger, p.stop)
	}
}

// poll offers a route's jobs. After each it waits to be wanted again.
func (f *fetcher) poll(ctx context.Context, s *source, offers chan<- *queue.Delivery, resume chan struct{}) {
	for pause := new(backoff); ctx.Err() == nil; {
		d, err := f.pull(ctx, s, func(c *queue.Consumer) (*queue.Delivery, error) { return c.Await(ctx, pollWait+rand.N(pollWait)) })
		wait := pause.after(err, f.queue.Connected())
		if err != nil {
			if wait > 0 && ctx.Err() == nil { // the queue has logged a refusal, and the connection an outage
				f.log.Debug().Err(err).Msg("could not ask for a job")
			}
			_ = queue.Pause(ctx, wait)
			continue
		}
		select {
		case <-resume: // from before this job
		default:
		}
		if !offer(ctx, offers, d) {
			f.decline(d)
		}
		select {
		case <-resume:
		case <-ctx.Done():
		}
	}
}

func offer(ctx context.Context, offers chan<- *queue.Delivery, d *queue.Delivery) bool {
	select {
	case offers <- d:
		return true
	case <-time.After(offerWait):
	case <-ctx.Done():
	}
	return false
}

// A backoff spaces a poll's tries. Each request costs the server time for every
// poll that waits there, so a large fleet that asked again at once whenever the
// server was late would keep it late for good.
type backoff struct{ late int }

// after returns how long to wait after a try.
func (b *backoff) after(err error, connected bool) time.Duration {
	if connected && errors.Is(err, context.DeadlineExceeded) {
		b.late = min(b.late+2, mostDoublings)
		longest := faultPause << b.late
		return longest/2 + rand.N(longest/2)
	}
	b.late = 0
	switch _, refused := errors.AsType[*queue.RefusalError](err); {
	case refused:
		return refusalPause
	case err == nil || errors.Is(err, queue.ErrNoJob):
		return 0
	}
	return faultPause
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
