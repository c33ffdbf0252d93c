package worker

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/fewest/fewest/internal/queue"
)

const (
	// pollWait bounds a request for work, and so how long a request that a
	// restarted server forgot can hide a job.
	pollWait = time.Second
	// offerWait is how long a delivered chunk waits for a thread before it goes back.
	offerWait = 50 * time.Millisecond
)

// A crew is what the pools of one Run share.
type crew struct {
	chores sync.WaitGroup
	// cutOff is closed if Run ends on a closed connection, where no poll can be answered.
	cutOff chan struct{}
}

// A pool feeds some threads from some routes. It asks for a chunk only when a
// thread is free, so nothing waits here that another worker could start.
type pool struct {
	*Worker
	*crew
	idle chan *thread
	// The urgent sources are always asked first, and the others in turn.
	urgent, sources []*source
	turn            int
	// offers carries what polls deliver, and wake says that one has ended.
	offers chan delivery
	wake   chan struct{}
}

// A source is one route's consumer. Whoever set asking may use the other fields.
type source struct {
	route    queue.Route
	asking   atomic.Bool
	consumer jetstream.Consumer // nil until found, and after a fault
	dry      bool               // the last poll brought nothing
}

// A delivery is a chunk that this worker holds for lease at a time.
type delivery struct {
	msg   jetstream.Msg
	route queue.Route
	lease time.Duration
}

func (w *Worker) newPool(c *crew, threads int, each thread, lanes ...queue.Lane) *pool {
	p := &pool{
		Worker: w, crew: c, idle: make(chan *thread, threads),
		offers: make(chan delivery), wake: make(chan struct{}, 1),
	}
	for range threads {
		p.idle <- new(each)
	}
	for _, lane := range lanes {
		for _, kind := range w.config.Kinds {
			s := &source{route: queue.Route{Kind: kind, Lane: lane}}
			if lane == queue.Returned {
				p.urgent = append(p.urgent, s)
			} else {
				p.sources = append(p.sources, s)
			}
		}
	}
	return p
}

func (p *pool) run(ctx context.Context) error {
	for {
		var free *thread
		select {
		case free = <-p.idle:
		case <-ctx.Done():
			return ctx.Err()
		}
		d, err := p.next(ctx)
		if err != nil {
			return err
		}
		p.chores.Go(func() {
			p.serve(ctx, free, d)
			if d.route.Lane == queue.Suspect {
				p.suspecting.Store(false)
				p.nudge()
			}
			p.idle <- free
		})
	}
}

// next waits for a chunk. It first asks each route in turn without waiting,
// and leaves a poll with those that are empty. Polling them all at once would
// fetch a chunk from every busy route for a single thread.
func (p *pool) next(ctx context.Context) (delivery, error) {
	for {
		for _, s := range p.urgent {
			if d, ok := p.try(ctx, s); ok {
				return d, nil
			}
		}
		for range p.sources {
			select {
			case d := <-p.offers:
				if p.accept(ctx, d) {
					return d, nil
				}
			default:
			}
			p.turn = (p.turn + 1) % len(p.sources)
			if d, ok := p.try(ctx, p.sources[p.turn]); ok && p.accept(ctx, d) {
				return d, nil
			}
		}
		select {
		case d := <-p.offers:
			if p.accept(ctx, d) {
				return d, nil
			}
		case <-p.wake:
		case <-ctx.Done():
			return delivery{}, ctx.Err()
		}
		if err := p.queue.Err(); err != nil {
			return delivery{}, err
		}
	}
}

// accept reports whether a chunk may start now, and hands it back if not.
func (p *pool) accept(ctx context.Context, d delivery) bool {
	if d.route.Lane != queue.Suspect || p.suspecting.CompareAndSwap(false, true) {
		return true
	}
	p.decline(ctx, d)
	return false
}

// try returns a chunk if the source has one now, and otherwise leaves a poll.
func (p *pool) try(ctx context.Context, s *source) (delivery, bool) {
	if ctx.Err() != nil || s.route.Lane == queue.Suspect && p.suspecting.Load() || !s.asking.CompareAndSwap(false, true) {
		return delivery{}, false
	}
	if s.consumer != nil && !s.dry {
		if d, ok := p.receive(s, s.consumer.FetchNoWait); ok {
			s.asking.Store(false)
			return d, true
		}
	}
	p.chores.Go(func() {
		defer p.nudge()
		defer s.asking.Store(false)
		p.poll(ctx, s)
	})
	return delivery{}, false
}

// poll waits for a chunk and offers it. It sees its request out even if ctx
// ends: a chunk sent to a request that nobody reads would wait for a whole lease.
func (p *pool) poll(ctx context.Context, s *source) {
	if s.consumer == nil {
		err := p.queue.Retry(ctx, func() (err error) {
			s.consumer, err = p.queue.Consumer(ctx, s.route, p.config.Lease)
			return err
		})
		if err != nil {
			return
		}
	}
	start := time.Now()
	d, ok := p.receive(s, func(n int) (jetstream.MessageBatch, error) {
		return s.consumer.Fetch(n, jetstream.FetchMaxWait(pollWait))
	})
	if s.dry = !ok; s.dry {
		// A consumer that is there ends a poll on time. One that is gone may do
		// so at once or not at all, and is looked up again.
		if (time.Since(start) - pollWait).Abs() > pollWait/4 {
			s.consumer = nil
		}
		return
	}
	select {
	case p.offers <- d:
		return
	case <-time.After(offerWait):
	case <-ctx.Done():
	}
	p.decline(ctx, d)
}

func (p *pool) receive(s *source, fetch func(int) (jetstream.MessageBatch, error)) (delivery, bool) {
	batch, err := fetch(1)
	if err != nil {
		return delivery{}, false
	}
	select {
	case msg, ok := <-batch.Messages():
		return delivery{msg, s.route, s.consumer.CachedInfo().Config.AckWait}, ok
	case <-p.cutOff:
		return delivery{}, false
	}
}

func (p *pool) nudge() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}
