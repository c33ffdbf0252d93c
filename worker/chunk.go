package worker

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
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
	thread *thread
	job    queue.Job
	lease  *lease

	mu sync.Mutex
	// The job is in three parts: answered tasks, whose results are stored or
	// in the thread's reply; the current task; and the unstarted ones.
	current   []byte
	unstarted queue.Decoder
	counts    [solver.Failed + 1]int64
}

// solve returns nil once every task of a job is answered, handed back or no longer wanted.
func (r *runner) solve(running context.Context, t *thread, job queue.Job, lease *lease) error {
	ctx, leave := r.roster.enter(running, job.Batch)
	defer leave()
	if t.spare && job.Lane == queue.Brief {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, queue.DefaultPatience)
		defer cancel()
	}
	t.reply = t.reply[:0]
	c := &chunk{runner: r, thread: t, job: job, lease: lease, unstarted: queue.NewDecoder(job.Chunk)}
	defer r.unstored.Delete(c)

	for c.unstarted.More() && ctx.Err() == nil {
		c.supervise(ctx)
		// The worker keeps its results for as long as the server refuses them, and says so in roll calls.
		for ctx.Err() == nil && c.flush(ctx) != nil {
			if err := r.queue.Err(); err != nil {
				return err
			}
			_ = queue.Pause(ctx, faultPause)
		}
	}
	switch {
	case running.Err() != nil || errors.Is(ctx.Err(), context.DeadlineExceeded):
		return c.giveWay(running)
	case ctx.Err() != nil:
		return nil
	}
	return c.unstarted.Err()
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
			c.mu.Lock()
			if ctx.Err() == nil && c.flush(ctx) == nil {
				c.shed(ctx)
			}
			c.mu.Unlock()
		}
	}
}

// solveSome solves until the job is done, the reply is full or ctx ends.
func (c *chunk) solveSome(ctx context.Context, full int) {
	var task queue.Task
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.unstarted.More() && len(c.thread.reply) < full {
		rest := c.unstarted.Rest()
		if c.unstarted.Task(&task); c.unstarted.Err() != nil {
			return
		}
		c.current = rest[:len(rest)-len(c.unstarted.Rest())]

		c.mu.Unlock()
		result := c.search(ctx, &task)
		c.mu.Lock()

		// Quick searches do not look at ctx, so this is also where a job stops.
		if ctx.Err() != nil {
			return
		}
		c.current = nil
		c.thread.reply = queue.AppendResult(c.thread.reply, task.Index, &result)
		c.counts[min(result.Status, solver.Failed)]++
		if c.config.LogResults {
			c.lease.unless(func() {
				resultlog.Event{
					Batch: c.job.Batch, Index: task.Index, ID: task.ID, Kind: task.Kind, Result: result, Worker: c.config.Name,
				}.Log(&c.config.Log)
			})
		}
	}
}

// search turns a panic into the instance's result, since it would only recur.
func (c *chunk) search(ctx context.Context, task *queue.Task) (result solver.Result) {
	if task.Kind != c.job.Kind {
		return solver.Result{Status: solver.Invalid, Error: fmt.Sprintf("kind %d was sent as a %s job", task.Kind, c.job.Kind)}
	}
	defer func() {
		if cause := recover(); cause != nil {
			c.config.Log.Error().Str("batch", c.job.Batch).Int64("index", task.Index).
				Bytes("stack", debug.Stack()).Msgf("the solver crashed: %v", cause)
			c.thread.solver = nil
			result = solver.Result{Status: solver.Failed, Error: fmt.Sprintf("the solver crashed: %.200s", fmt.Sprint(cause))}
		}
	}()
	if c.thread.solver == nil {
		c.thread.solver = c.config.NewSolver()
	}
	task.LengthOnly = c.job.LengthOnly
	return c.thread.solver.Solve(ctx, task.Instance, c.job.Timeout)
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

// shed hands the unstarted tasks back in several jobs, in case more of them
// are hard. What the server will not take stays here.
func (c *chunk) shed(ctx context.Context) {
	const pieces = 8
	tasks, err := queue.Split(c.unstarted.Rest())
	if err != nil || len(tasks) == 0 {
		return
	}
	for piece := range slices.Chunk(tasks, (len(tasks)+pieces-1)/pieces) {
		body := bytes.Join(piece, nil)
		if c.handBack(ctx, c.job, body) != nil {
			return
		}
		c.unstarted = queue.NewDecoder(c.unstarted.Rest()[len(body):])
	}
}

// giveWay stores what is answered and hands back what is not.
func (c *chunk) giveWay(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handBackTimeout)
	defer cancel()
	err := errors.Join(c.flush(ctx), c.unstarted.Err())
	if rest := slices.Concat(c.current, c.unstarted.Rest()); err == nil && len(rest) > 0 {
		return c.handBack(ctx, c.job, rest)
	}
	return err
}
