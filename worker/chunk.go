package worker

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/internal/resultlog"
	"github.com/fewest/fewest/solver"
)

// A chunk is a thread's work on one job. One goroutine solves, and another talks to the server.
type chunk struct {
	*runner
	thread   *thread
	delivery *queue.Delivery
	job      queue.Job
	lease    *lease

	mu sync.Mutex
	// sharing is not nil while shareOut owns the fields below, and is closed when it is done.
	// It stands in for mu, which is never held across a call to the server.
	sharing chan struct{}
	// Each task of the job is answered, with its result stored or in the thread's
	// reply; or it is the current one, the long search, or unstarted.
	current   []byte
	long      *search
	unstarted queue.Decoder
	counts    [solver.Failed + 1]int64
}

// solve returns nil once every task of the job is answered, handed back or no longer wanted.
func (c *chunk) solve(running context.Context) error {
	wanted, leave := c.active.enter(running, c.job.Batch, 0)
	defer leave()
	defer c.unstored.Delete(c)
	c.thread.reply, c.unstarted = c.thread.reply[:0], queue.NewDecoder(c.job.Chunk)

	switch err := c.solveAll(wanted); {
	case running.Err() != nil || errors.Is(err, context.DeadlineExceeded):
		return c.handBackRest(running)
	case wanted.Err() != nil:
		return nil
	case err != nil || c.long == nil:
		return err
	}
	return c.lead(running, wanted)
}

// solveAll uses the thread until no task is left but a long search.
func (c *chunk) solveAll(ctx context.Context) error {
	ctx, leave := c.active.enter(ctx, c.job.Batch, 1)
	defer leave()
	if c.thread.spare && c.job.Lane == queue.Brief {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, queue.DefaultPatience)
		defer cancel()
	}
	for c.unstarted.More() && ctx.Err() == nil {
		c.supervise(ctx)
		if err := c.storeReply(ctx); err != nil {
			return err
		}
		if c.long != nil && ctx.Err() == nil {
			c.handBackUnstarted(ctx)
		}
	}
	return cmp.Or(ctx.Err(), c.unstarted.Err())
}

// storeReply keeps the results for as long as the server refuses them, or until
// ctx ends. The worker says so in roll calls.
func (c *chunk) storeReply(ctx context.Context) error {
	err := ctx.Err()
	if err == nil {
		err = c.queue.RetryForever(ctx, func() error { return c.flush(ctx) })
	}
	if err != nil {
		return c.queue.Err() // which is nil if only ctx has ended
	}
	return nil
}

// supervise runs solveSome, and shares the job out while that is slow.
func (c *chunk) supervise(ctx context.Context) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		c.solveSome(ctx, c.queue.MaxBody())
	}()
	for tick := time.Tick(c.job.Patience); ; {
		select {
		case <-done:
			return
		case <-tick:
			c.shareOut(ctx)
		}
	}
}

// shareOut stores the results so far and hands back the unstarted tasks, beside a search that goes on.
func (c *chunk) shareOut(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	done := make(chan struct{})
	defer close(done)
	c.mu.Lock()
	c.sharing = done
	c.mu.Unlock()
	if err := c.flush(ctx); err == nil { // else storeReply tries again
		c.handBackUnstarted(ctx)
	}
}

// lock takes mu for the goroutine that solves, once no shareOut is under way.
func (c *chunk) lock() {
	for c.mu.Lock(); c.sharing != nil; c.mu.Lock() {
		done := c.sharing
		c.sharing = nil
		c.mu.Unlock()
		<-done
	}
}

// solveSome solves until the job is done, the reply is full, a search proves long or ctx ends.
func (c *chunk) solveSome(ctx context.Context, full int) {
	var task queue.Task
	task.SetOptions(c.job.Options)
	var result solver.Result
	c.lock()
	defer c.mu.Unlock()
	for c.unstarted.More() && len(c.thread.reply) < full {
		rest := c.unstarted.Rest()
		c.unstarted.Task(&task)
		if c.unstarted.Err() != nil {
			return
		}
		c.current = rest[:len(rest)-len(c.unstarted.Rest())]
		alone := c.timeAlone()

		c.mu.Unlock()
		proof := c.search(ctx, &task, alone, &result)
		c.lock()

		// Quick searches do not look at ctx, so this is also where a job stops.
		if ctx.Err() != nil {
			return
		}
		if proof != nil {
			c.long, c.current = newSearch(c.job, &task, c.current, proof), nil
			return
		}
		c.current = nil
		c.answer(task.Index, task.ID, task.Kind, &result)
	}
}

// answer adds a result to the reply.
func (c *chunk) answer(index int64, id []byte, kind solver.Kind, result *solver.Result) {
	c.thread.reply = queue.AppendResult(c.thread.reply, index, result)
	c.counts[min(result.Status, solver.Failed)]++
	if c.config.LogResults {
		c.lease.mayBlock(func() {
			resultlog.Event{Batch: c.job.Batch, Index: index, ID: id, Kind: kind, Result: *result, Worker: c.config.Name}.Log(&c.config.Log)
		})
	}
}

// timeAlone returns how long the current task is searched before other threads may join it.
// Sharing a search takes a few calls to the server, so it starts sooner only if other threads have no board to take.
func (c *chunk) timeAlone() time.Duration {
	if c.unstarted.More() || c.delivery.Behind > 0 {
		return c.config.Slice / 2
	}
	return c.config.Slice / 10
}

// search sets a task's result, or returns its proof if the search has proved long.
func (c *chunk) search(ctx context.Context, task *queue.Task, alone time.Duration, result *solver.Result) (proof *solver.Proof) {
	if task.Kind != c.job.Kind {
		*result = solver.Result{Status: solver.Invalid, Error: fmt.Sprintf("kind %d was sent as a %s job", task.Kind, c.job.Kind)}
		return nil
	}
	defer c.answerPanic(task, result)
	c.ensureSolver(c.thread)
	// A job has one long search at most. It has tasks after that only if the server would not take them back.
	if c.thread.splitter != nil && c.long == nil && !c.thread.spare {
		*result, proof = c.thread.splitter.Begin(ctx, task.Instance, c.job.Timeout, alone)
	} else {
		*result = c.thread.solver.Solve(ctx, task.Instance, c.job.Timeout)
	}
	return proof
}

// answerPanic, when it is deferred, makes a result of a solver's panic.
func (c *chunk) answerPanic(task *queue.Task, result *solver.Result) {
	if cause := recover(); cause != nil {
		*result = crashed(c.thread, c.config.Log.With().Str("batch", c.job.Batch).Int64("index", task.Index).Logger(), cause).result()
	}
}

// flush stores the results so far.
func (c *chunk) flush(ctx context.Context) error {
	if len(c.thread.reply) == 0 {
		return nil
	}
	// They are counted first: a batch can end on this reply before the server confirms it.
	for status, count := range c.counts {
		c.counters.results[status].Add(count)
	}
	clear(c.counts[:])
	err := c.queue.PublishReply(ctx, c.job.Batch, c.config.Name, c.thread.reply)
	if _, refused := errors.AsType[*queue.RefusalError](err); refused {
		c.unstored.Store(c, err)
	} else {
		c.unstored.Delete(c)
	}
	if err == nil {
		c.thread.reply = c.thread.reply[:0]
	}
	return err
}

// handBackUnstarted makes several jobs of them, in case more are hard.
// What the server will not take stays here.
func (c *chunk) handBackUnstarted(ctx context.Context) {
	const pieces = 8
	tasks, err := queue.Split(c.unstarted.Rest())
	if err != nil || len(tasks) == 0 {
		return
	}
	for piece := range slices.Chunk(tasks, (len(tasks)+pieces-1)/pieces) {
		body := bytes.Join(piece, nil)
		if err := c.handBack(ctx, c.job, body); err != nil {
			return
		}
		c.unstarted = queue.NewDecoder(c.unstarted.Rest()[len(body):])
	}
}

// handBackRest stores what is answered and hands back what is not.
func (c *chunk) handBackRest(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handBackTimeout)
	defer cancel()
	err := errors.Join(c.flush(ctx), c.unstarted.Err())
	rest := slices.Concat(c.current, c.unstarted.Rest())
	if c.long != nil {
		rest = slices.Concat(c.long.task, rest)
	}
	if err == nil && len(rest) > 0 {
		return c.handBack(ctx, c.job, rest)
	}
	return err
}
