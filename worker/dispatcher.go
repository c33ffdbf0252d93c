package worker

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fewest/fewest/internal/queue"
)

// idleListing is how often an idle worker lists the queue, in case it has missed the first job of a route in an outage.
const idleListing = 5 * time.Second

// A dispatcher gives jobs and parts to free threads. It gets a job only when a
// thread is free, so nothing waits here that another worker could start. Its
// goroutine owns the threads, the picker and the fetcher.
type dispatcher struct {
	picker
	// serve does a job on a thread, and join a part of a long search.
	serve    func(context.Context, *thread, *queue.Delivery)
	join     func(context.Context, *thread, joinable)
	counters *counters

	free        []*thread
	spare       *thread // nil while it is busy
	suspectRuns bool
	// events carries changes to the dispatcher's state from other goroutines.
	events  chan func()
	serving sync.WaitGroup
}

func newDispatcher(f *fetcher, r *runner) *dispatcher {
	const notices = 64
	d := &dispatcher{
		picker: picker{queue: f.queue, fetcher: f, searches: &r.searches, flows: map[queue.Flow]nextRow{}},
		serve:  r.serve, join: r.join, counters: &r.counters,
		spare: &thread{spare: true}, events: make(chan func(), r.config.Threads+notices),
	}
	for range r.config.Threads {
		d.free = append(d.free, new(thread))
	}
	return d
}

// hearQueued takes the notice of a new batch. If it is dropped, the batch's first job tells its priority.
func (d *dispatcher) hearQueued(batch string, priority queue.Priority) {
	d.outdated.Store(true)
	if priority != queue.Normal {
		select {
		case d.events <- func() { d.shares.account(batch).priority = priority }:
		default:
		}
	}
}

// run returns once ctx has ended or the connection is closed, and every thread has stopped.
func (d *dispatcher) run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer d.fetcher.polling.Wait()
	defer d.serving.Wait()
	defer stop()
	used := make(chan struct{}, 1)
	for route, s := range d.fetcher.sources {
		unsubscribe, err := d.queue.OnFirstJob(route, func() {
			s.used.Store(true)
			signal(used)
		})
		defer unsubscribe()
		if err != nil {
			return err
		}
	}
	tick := time.NewTicker(pollLinger)
	defer tick.Stop()
	// A job that was published just before those subscriptions may be stored just after the first listing.
	secondListing := time.After(pollLinger)
	for changed := true; ctx.Err() == nil && d.queue.Err() == nil; {
		if changed {
			d.fill(ctx)
		}
		wanted, offers := d.wanted(), d.fetcher.offers
		d.fetcher.listen(ctx, wanted)
		for c := range offers {
			if !wanted[c] {
				offers[c] = nil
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
		case event := <-d.events:
			event()
		case <-d.searches.news:
		case <-used:
			changed = false
		case <-secondListing:
			d.outdated.Store(true)
		case <-tick.C:
			changed = time.Since(d.listed) > idleListing
		case <-ctx.Done():
		}
	}
	return d.queue.Err()
}

// wanted says for which classes a thread is free.
func (d *dispatcher) wanted() [classes]bool {
	free := len(d.free) > 0
	return [classes]bool{cheap: free || d.spare != nil, costly: free, suspect: free && !d.suspectRuns}
}

// fill starts work until the threads or the known work run out.
func (d *dispatcher) fill(ctx context.Context) {
	for ctx.Err() == nil {
		for len(d.events) > 0 {
			(<-d.events)()
		}
		wanted := d.wanted()
		if !wanted[cheap] {
			return
		}
		switch next := d.pick(ctx, wanted); {
		case next.job != nil:
			d.start(ctx, next.job)
		case next.part != nil:
			d.startPart(ctx, *next.part)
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
	d.learn(job)
	d.start(ctx, job)
}

func (d *dispatcher) start(ctx context.Context, job *queue.Delivery) {
	suspected := job.Lane == queue.Suspect
	d.suspectRuns = d.suspectRuns || suspected
	t := d.lend(ctx, job.Batch, job.Priority, job.Lane == queue.Quick)
	release := t.release // once it is called, the field belongs to the thread's next turn
	d.serving.Go(func() {
		d.serve(ctx, t, job)
		if suspected {
			d.post(ctx, func() { d.suspectRuns = false })
		}
		release()
	})
}

func (d *dispatcher) startPart(ctx context.Context, j joinable) {
	t, threads := d.lend(ctx, j.batch, j.priority, false), new(atomic.Int32)
	if j.search != nil {
		threads = &j.search.threads
	}
	threads.Add(1)
	d.serving.Go(func() {
		d.join(ctx, t, j)
		threads.Add(-1)
		t.release()
	})
}

// lend gives a batch a turn on a thread, until the thread's release is first called.
func (d *dispatcher) lend(ctx context.Context, batch string, priority queue.Priority, quick bool) (t *thread) {
	if last := len(d.free) - 1; d.spare != nil && (last < 0 || quick) {
		t, d.spare = d.spare, nil
	} else {
		t, d.free = d.free[last], d.free[:last]
	}
	turn := d.shares.begin(batch, priority, time.Now())
	d.counters.busy.Add(1)
	t.release = sync.OnceFunc(func() {
		end := time.Now()
		d.counters.busy.Add(-1)
		d.counters.busyTime.Add(int64(end.Sub(turn.start)))
		d.post(ctx, func() {
			turn.end(end)
			if t.spare {
				d.spare = t
			} else {
				d.free = append(d.free, t)
			}
		})
	})
	return t
}

// post has the dispatcher's goroutine run an event, unless it is stopping.
func (d *dispatcher) post(ctx context.Context, event func()) {
	select {
	case d.events <- event:
	case <-ctx.Done():
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
