package worker

import (
	"context"
	"errors"
	"maps"
	"sync/atomic"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

const (
	// listingLife is how long a busy worker goes by one listing of the queue, unless it hears of new jobs.
	listingLife = time.Second
	// spacing keeps a request that proves slow, or fails slowly, to this fraction of the worker's time.
	spacing = 20
	// mostMisses bounds the flows that one pick finds empty. Then it settles for
	// the head of a lane, so that fairness gives way before speed does.
	mostMisses = 8
	// looksFurther bounds the jobs that one lookUp reads.
	looksFurther = 16
)

// A picker chooses what a free thread does next. It serves the batch that has
// had the least thread time for its priority, and of that batch the lowest row.
//
// All batches share the lanes, which deliver in order. A batch that is alone in
// its lane costs one request a job. Any other may need its first job promoted
// past the rest. So no job is ever out of another worker's reach.
type picker struct {
	queue    *queue.Queue
	fetcher  *fetcher
	searches *searches
	shares   shares

	// flows lists those that may have a job waiting. A mistake costs a request
	// or a moment's fairness but never a job, since an idle worker polls every route.
	flows       map[queue.Flow]nextRow
	listed      time.Time
	listingCost time.Duration
	// outdated says that there are jobs that flows may lack. Any goroutine may set it.
	outdated atomic.Bool
	// noPromotion is the time until which the server is not asked again for a promotion.
	noPromotion time.Time
	// orphaned lists the routes on which a dead worker may have left jobs.
	orphaned []queue.Route
}

// A nextRow is the row by which a flow ranks. If it is exact, it is the lowest with which a
// waiting job is known to begin. Otherwise it is the one with which the flow's last job began.
type nextRow struct {
	index int64
	exact bool
	// sequence is that of the job with the row, and seen that of the last job that has been looked at.
	sequence, seen uint64
}

// A choice is a job or else a part of a long search. The zero choice is nothing.
type choice struct {
	job  *queue.Delivery
	part *joinable
}

// pick returns work of a wanted class. If the server fails, the polls will find the jobs.
func (p *picker) pick(ctx context.Context, wanted [classes]bool) choice {
	var joinables map[string]*joinable
	if wanted[costly] {
		if job := p.takeOrphan(ctx, wanted); job != nil {
			return choice{job: job}
		}
		joinables = p.searches.joinables()
	}
	err := p.list(ctx)
	for misses := 0; ; misses++ {
		if err != nil && !errors.Is(err, queue.ErrNoJob) && !errors.Is(err, queue.ErrLimit) {
			clear(p.flows) // but a long search needs no server
		}
		batch, flows := p.neediest(wanted, joinables)
		part := joinables[batch]
		var flow queue.Flow
		if flow, err = p.lowest(ctx, flows, part != nil && part.idle); err != nil {
			continue
		}
		if wanted[costly] && (part != nil || len(flows) > 0) {
			p.shares.advance(batch, time.Now())
		}
		// A search that has a thread here can wait: whole boards use threads better than parts do.
		if len(flows) == 0 || part != nil && part.idle && part.search.index < p.flows[flow].index {
			return choice{part: part}
		}
		var job *queue.Delivery
		if job, err = p.take(ctx, flow, wanted[costly] && misses < mostMisses); err == nil {
			return choice{job: job}
		}
	}
}

// takeOrphan returns a job that a dead worker has left, or nil. A lane delivers those first.
func (p *picker) takeOrphan(ctx context.Context, wanted [classes]bool) *queue.Delivery {
	for ; len(p.orphaned) > 0; p.orphaned = p.orphaned[1:] {
		if route := p.orphaned[0]; wanted[classOf(route.Lane)] && p.fetcher.sources[route] != nil {
			if job, err := p.fetcher.take(ctx, route, 0); err == nil && job.Losses > 0 {
				return job
			} else if err == nil {
				p.fetcher.decline(job) // it is not its turn
			}
		}
	}
	return nil
}

// list asks the server which batches have jobs on which routes, if that is due.
func (p *picker) list(ctx context.Context) error {
	age := time.Since(p.listed)
	if age < min(spacing*p.listingCost, 2*listingLife) || !p.outdated.Swap(false) && age < listingLife {
		return nil
	}
	start := time.Now()
	found, err := p.queue.Flows(ctx)
	p.listed, p.listingCost = time.Now(), time.Since(start)
	if err != nil {
		return err
	}
	before, queued := p.flows, map[string]bool{}
	p.flows = map[queue.Flow]nextRow{}
	for flow := range found {
		if s, served := p.fetcher.sources[flow.Route]; served {
			s.used.Store(true)
			row := before[flow]
			row.exact = false
			p.flows[flow], queued[flow.Batch] = row, true
		}
	}
	p.shares.keep(queued)
	return nil
}

// neediest returns the batch that is owed a thread first, and its flows of the wanted classes.
func (p *picker) neediest(wanted [classes]bool, joinables map[string]*joinable) (best string, flows []queue.Flow) {
	now, found := time.Now(), false
	consider := func(batch string) {
		if !found || batch != best && p.shares.before(batch, best, now) {
			best, flows, found = batch, nil, true
		}
	}
	for batch, j := range joinables {
		p.shares.account(batch).priority = j.priority
		consider(batch)
	}
	for flow := range p.flows {
		if wanted[classOf(flow.Lane)] {
			if consider(flow.Batch); flow.Batch == best {
				flows = append(flows, flow)
			}
		}
	}
	return best, flows
}

// lowest returns the flow whose next job has the lowest row. A costly job may
// keep its thread for long, so where one has a rival, its row is looked up.
func (p *picker) lowest(ctx context.Context, flows []queue.Flow, searchWaits bool) (best queue.Flow, err error) {
	costlyFlows := 0
	for _, flow := range flows {
		if classOf(flow.Lane) != cheap {
			costlyFlows++
		}
	}
	for i, flow := range flows {
		if (searchWaits || costlyFlows > 1) && classOf(flow.Lane) != cheap && !p.flows[flow].exact {
			if err := p.lookUp(ctx, flow); err != nil {
				p.forget(flow.Route)
				return best, err
			}
		}
		if i == 0 || p.flows[flow].index < p.flows[best].index {
			best = flow
		}
	}
	return best, nil
}

// lookUp finds the row by which a flow ranks. Work that was handed back is in no
// order, so while none of it is taken, each call looks some way further for a lower row.
func (p *picker) lookUp(ctx context.Context, flow queue.Flow) error {
	if _, err := p.fetcher.open(ctx, flow.Route); err != nil {
		return err
	}
	at, err := p.queue.Position(ctx, flow.Route)
	if err != nil {
		p.fetcher.sources[flow.Route].consumer.Store(nil) // it may be gone
		return err
	}
	row, looks := p.flows[flow], looksFurther
	if row.sequence < at.Next || flow.Lane == queue.Slow {
		// If no job waits, those that have been delivered may be due again.
		row, looks = nextRow{index: -1, seen: at.Next - 1}, 1
	}
	for range looks {
		job, err := p.queue.Peek(ctx, flow, row.seen+1)
		if err != nil {
			return err
		} else if job.Sequence == 0 {
			break
		}
		if row.seen = job.Sequence; row.sequence == 0 || job.FirstRow() < row.index {
			row.index, row.sequence = job.FirstRow(), job.Sequence
		}
	}
	row.exact = true
	p.flows[flow] = row
	return nil
}

// take returns a flow's first job, or whichever its lane delivers if the job cannot be promoted.
func (p *picker) take(ctx context.Context, flow queue.Flow, mayPromote bool) (*queue.Delivery, error) {
	route, start := flow.Route, time.Now()
	if mayPromote && p.mayLieBehind(flow) && !start.Before(p.noPromotion) {
		_, err := p.fetcher.open(ctx, flow.Route)
		if err == nil {
			_, err = p.fetcher.open(ctx, queue.Route{Kind: flow.Kind, Lane: queue.Next})
		}
		if err == nil {
			route, err = p.queue.Promote(ctx, flow)
		}
		if errors.Is(err, queue.ErrNoJob) {
			delete(p.flows, flow)
			return nil, err
		} else if err != nil {
			p.noPromotion = time.Now().Add(spacing * time.Since(start))
		}
	}
	job, err := p.fetcher.take(ctx, route, 0)
	if err != nil {
		p.forget(route)
		return nil, err
	}
	p.flows[flow] = nextRow{index: job.FirstRow()}
	p.learn(job)
	return job, nil
}

// mayLieBehind reports whether a flow's jobs may need promotion. Quick jobs are
// too short to be worth it, and a suspect would lose its meaning in another lane.
func (p *picker) mayLieBehind(flow queue.Flow) bool {
	if flow.Batch == "" || flow.Lane == queue.Quick || flow.Lane == queue.Suspect || flow.Lane == queue.Next {
		return false
	}
	for other := range p.flows {
		if other.Route == flow.Route && other != flow {
			return true
		}
	}
	return false
}

// learn notes what a delivery says of its route.
func (p *picker) learn(job *queue.Delivery) {
	if job.Behind == 0 {
		p.forget(job.Route)
	} else {
		p.flows[queue.Flow{Route: job.Route, Batch: job.Batch}] = nextRow{index: job.FirstRow()}
	}
}

func (p *picker) forget(route queue.Route) {
	maps.DeleteFunc(p.flows, func(flow queue.Flow, _ nextRow) bool { return flow.Route == route })
}
