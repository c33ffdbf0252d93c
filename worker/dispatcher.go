package worker

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

// closedCheck is how often an idle dispatcher sees whether its connection is closed for good.
const closedCheck = 250 * time.Millisecond

// A dispatcher gives jobs and parts to free threads. It gets a job only when a thread is
// free, so nothing waits here that another worker could start. Its goroutine
// owns the threads, the shares and the outlook.
type dispatcher struct {
	picker
	// serve does a job on a thread.
	serve func(context.Context, *thread, *queue.Delivery)
	// join does a part of a long search on one.
	join func(context.Context, *thread, opening)

	counters   *counters
	free       []*thread
	spare      *thread // nil while it is busy
	suspecting bool
	ended      chan ending
	serving    sync.WaitGroup
}

// An ending is a thread that has had its turn or, with no thread, a suspect's job that is done.
type ending struct {
	thread *thread
	turn   *turn
	at     time.Time
}

func newDispatcher(f *fetcher, o *outlook, threads int, serve func(context.Context, *thread, *queue.Delivery)) *dispatcher {
	d := &dispatcher{
		picker: picker{
			queue: f.queue, fetcher: f, outlook: o, shares: new(shares), searches: new(searches),
			heads: map[queue.Route]head{}, served: map[queue.Route]uint64{},
		},
		serve: serve, counters: new(counters), spare: &thread{spare: true}, ended: make(chan ending, threads+2),
	}
	for range threads {
		d.free = append(d.free, new(thread))
	}
	return d
}

// run returns once ctx has ended or the connection is closed, and every thread has stopped.
func (d *dispatcher) run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer d.fetcher.running.Wait()
	defer d.serving.Wait()
	defer stop()
	d.fetcher.open(ctx, d.outlook.routes)
	check := time.NewTicker(closedCheck)
	defer check.Stop()
	for changed := true; ctx.Err() == nil; {
		if changed {
			d.fill(ctx)
		}
		var offers [classes]chan *queue.Delivery
		for c, wanted := range d.wanted() {
			if wanted {
				d.fetcher.listen(ctx, class(c))
				offers[c] = d.fetcher.offers[c]
			}
		}
		changed = true
		select {
		case job := <-offers[cheap]:
			d.accept(ctx, job)
		case job := <-offers[costly]:
			d.accept(ctx, job)
		case job := <-offers[suspect]:
			d.accept(ctx, job)
		case e := <-d.ended:
			d.takeBack(e)
		case <-d.searches.news:
		case <-check.C:
			changed = false
			if d.queue.Err() != nil {
				return d.queue.Err()
			}
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

func (d *dispatcher) wanted() [classes]bool {
	free := len(d.free) > 0
	return [classes]bool{cheap: free || d.spare != nil, costly: free, suspect: free && !d.suspecting}
}

// fill starts jobs until the threads or the known jobs run out.
func (d *dispatcher) fill(ctx context.Context) {
	for ctx.Err() == nil {
		for len(d.ended) > 0 {
			d.takeBack(<-d.ended)
		}
		wanted := d.wanted()
		if !wanted[cheap] {
			return
		}
		var next choice
		err := d.outlook.refresh(ctx, d.shares)
		if err == nil {
			next, err = d.pick(ctx, wanted)
		}
		if err != nil && !errors.Is(err, queue.ErrNoJob) { // the polls will find the jobs
			d.fetcher.log.Debug().Err(err).Msg("could not choose a job")
			next.opening = d.bestOpening(wanted) // but a long search needs no server
		}
		switch {
		case next.job != nil:
			d.start(ctx, next.job)
		case next.opening != nil:
			d.startPart(ctx, *next.opening)
		default:
			return
		}
	}
}

// accept starts a job that a poll has brought.
func (d *dispatcher) accept(ctx context.Context, job *queue.Delivery) {
	if len(d.free) > 0 { // so nothing else was waiting
		d.shares.advance(job.Batch, time.Now())
	}
	d.saw(job)
	d.start(ctx, job)
}

func (d *dispatcher) start(ctx context.Context, job *queue.Delivery) {
	suspected := ruleOf(job.Lane).class == suspect
	d.suspecting = d.suspecting || suspected
	t := d.lend(job.Batch, job.Priority, job.Lane == queue.Quick)
	release := t.release // once it is called, the field is the next turn's
	d.serving.Go(func() {
		d.serve(ctx, t, job)
		if suspected {
			d.ended <- ending{}
		}
		release()
	})
}

func (d *dispatcher) startPart(ctx context.Context, o opening) {
	t, leave := d.lend(o.batch, o.priority, false), d.searches.enter(o.search)
	d.serving.Go(func() {
		d.join(ctx, t, o)
		leave()
		t.release()
	})
}

// lend gives a batch a turn on a thread, until the thread's release is first called.
func (d *dispatcher) lend(batch string, priority queue.Priority, quick bool) (t *thread) {
	if last := len(d.free) - 1; d.spare != nil && (last < 0 || quick) {
		t, d.spare = d.spare, nil
	} else {
		t, d.free = d.free[last], d.free[:last]
	}
	for c, wanted := range d.wanted() {
		if !wanted {
			d.fetcher.rest(class(c))
		}
	}
	turn := d.shares.begin(batch, priority, time.Now())
	d.counters.busy.Add(1)
	t.release = sync.OnceFunc(func() {
		now := time.Now()
		d.counters.busy.Add(-1)
		d.counters.busyTime.Add(int64(now.Sub(turn.start)))
		d.ended <- ending{t, turn, now}
	})
	return t
}

func (d *dispatcher) takeBack(e ending) {
	switch {
	case e.thread == nil:
		d.suspecting = false
		return
	case e.thread.spare:
		d.spare = e.thread
	default:
		d.free = append(d.free, e.thread)
	}
	e.turn.end(e.at)
}
