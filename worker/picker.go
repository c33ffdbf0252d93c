package worker

import (
	"context"
	"errors"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

const (
	// mostMisses bounds the flows that one pick finds empty, and mostRaces the jobs
	// that it loses to other workers. Then it settles for the head of the lane,
	// so that fairness gives way before speed does.
	mostMisses = 8
	mostRaces  = 3
	// headLife is how long the batch at the head of a lane is taken to stay there.
	headLife = time.Second
	// deniedPause is how long a worker that may not promote goes without trying, since each try takes seconds.
	deniedPause = 45 * time.Second
)

// A picker chooses the batch that is owed a thread, and gets one of its jobs.
//
// All batches share the lanes, which deliver in order. A batch that is alone in
// its lane, or at the head of it, costs one request. Any other has its first job
// promoted past the rest. So no job is ever out of another worker's reach.
type picker struct {
	queue   *queue.Queue
	fetcher *fetcher
	outlook *outlook
	shares  *shares
	// searches has the work that is in no lane.
	searches *searches

	heads map[queue.Route]head
	// served orders the routes by when they last gave a job, so that a batch's lanes take turns.
	served map[queue.Route]uint64
	picks  uint64
	denied time.Time // when a promotion last was
}

type head struct {
	batch string
	seen  time.Time
}

// A choice is what a thread does next: a job, or else a part.
type choice struct {
	job     *queue.Delivery
	opening *opening
}

// pick returns work of a wanted class, or queue.ErrNoJob once it knows of none.
func (p *picker) pick(ctx context.Context, wanted [classes]bool) (choice, error) {
	open := p.bestOpening(wanted)
	for misses := 0; ; misses++ {
		flow, found := p.choose(wanted)
		if open != nil && (!found || p.joinsBefore(open, flow)) {
			p.shares.advance(open.batch, time.Now())
			return choice{opening: open}, nil
		}
		if !found {
			return choice{}, queue.ErrNoJob
		}
		route := flow.Route
		if wanted[costly] && misses < mostMisses && p.mustPromote(flow) {
			switch promoted, err := p.promote(ctx, flow); {
			case errors.Is(err, queue.ErrNoJob):
				delete(p.outlook.flows, flow)
				continue
			case promoted:
				route.Lane = queue.Next
			case errors.Is(err, queue.ErrDenied):
				p.denied = time.Now()
			} // after any other fault, such as a full store, the head of the lane will do
		}
		d, err := p.fetcher.take(ctx, route)
		if err != nil {
			p.outlook.drained(route)
			if errors.Is(err, queue.ErrNoJob) || errors.Is(err, queue.ErrLimit) {
				continue
			}
			return choice{}, err
		}
		if wanted[costly] && flow.Lane != queue.Next {
			p.shares.advance(flow.Batch, time.Now())
		}
		p.picks++
		p.served[flow.Route] = p.picks
		p.saw(d)
		return choice{job: d}, nil
	}
}

// bestOpening returns that of the batch that is owed a thread first, or nil.
func (p *picker) bestOpening(wanted [classes]bool) (best *opening) {
	if !wanted[costly] {
		return nil
	}
	now := time.Now()
	for batch, o := range p.searches.openings() {
		p.shares.account(batch).priority = o.priority
		if best == nil || p.shares.before(batch, best.batch, now) {
			best = &o
		}
	}
	return best
}

// joinsBefore reports whether an opening goes before a flow. Within a batch whole boards come first.
func (p *picker) joinsBefore(o *opening, flow queue.Flow) bool {
	switch {
	case flow.Lane == queue.Next: // its turn has come already
		return false
	case o.batch != flow.Batch:
		return p.shares.before(o.batch, flow.Batch, time.Now())
	}
	return o.idle
}

// saw learns from a delivery, whether it was picked or offered.
func (p *picker) saw(d *queue.Delivery) {
	p.outlook.saw(d)
	p.heads[d.Route] = head{d.Batch, time.Now()}
}

func (p *picker) choose(wanted [classes]bool) (best queue.Flow, found bool) {
	now := time.Now()
	for flow := range p.outlook.flows {
		if wanted[ruleOf(flow.Lane).class] && (!found || p.before(flow, best, now)) {
			best, found = flow, true
		}
	}
	return best, found
}

func (p *picker) before(a, b queue.Flow, now time.Time) bool {
	switch {
	case (a.Lane == queue.Next) != (b.Lane == queue.Next): // its turn has come already
		return a.Lane == queue.Next
	case a.Batch != b.Batch:
		return p.shares.before(a.Batch, b.Batch, now)
	case ruleOf(a.Lane).urgent != ruleOf(b.Lane).urgent:
		return ruleOf(a.Lane).urgent
	}
	return p.served[a.Route] < p.served[b.Route]
}

func (p *picker) mustPromote(flow queue.Flow) bool {
	known := p.heads[flow.Route]
	return ruleOf(flow.Lane).promotable && flow.Batch != "" && p.outlook.shared(flow) &&
		(known.batch != flow.Batch || time.Since(known.seen) > headLife) &&
		time.Since(p.denied) > deniedPause && p.fetcher.ready(queue.Route{Kind: flow.Kind, Lane: queue.Next})
}

// promote moves the flow's first waiting job to the lane Next, unless the lane
// would deliver it anyway. A lane delivers its lost jobs first, so they come up
// whenever the batch at its head has a turn.
func (p *picker) promote(ctx context.Context, flow queue.Flow) (promoted bool, err error) {
	at, err := p.queue.Position(ctx, flow.Route)
	if err != nil || at.Waiting == 0 {
		return false, err
	}
	if time.Since(p.heads[flow.Route].seen) > headLife {
		first, err := p.queue.Peek(ctx, queue.Flow{Route: flow.Route}, at.Next)
		p.heads[flow.Route] = head{first.Batch, time.Now()}
		if err != nil || first.Batch == flow.Batch {
			return false, err
		}
	}
	for range mostRaces {
		var job queue.Stored
		if job, err = p.queue.Peek(ctx, flow, at.Next); err == nil {
			err = p.queue.Promote(ctx, job)
		}
		at.Next = job.Sequence + 1
		if !errors.Is(err, queue.ErrTaken) {
			break
		}
	}
	return err == nil, err
}
