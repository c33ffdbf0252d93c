package worker

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/internal/resultlog"
	"github.com/fewest/fewest/solver"
)

// A thread is what one search at a time reuses from chunk to chunk.
type thread struct {
	solver Solver // nil until needed, and after a panic
	reply  []byte
	// A spare thread is kept free for cheap work, so it gives up a chunk that proves dear.
	spare bool
}

// A shift is a thread's work on one chunk. One goroutine solves, and another
// keeps the lease and talks to the server.
type shift struct {
	*Worker
	thread *thread
	job    queue.Job

	mu sync.Mutex
	// The chunk is in three parts: answered tasks, whose results are stored or
	// in the thread's reply; the current task; and the unstarted ones.
	current   []byte
	unstarted queue.Decoder
	counts    [solver.Failed + 1]int64
}

// solveSome solves until the chunk is done, the reply is full or ctx ends.
func (s *shift) solveSome(ctx context.Context, full int) {
	var task queue.Task
	s.mu.Lock()
	defer s.mu.Unlock()
	for s.unstarted.More() && len(s.thread.reply) < full {
		rest := s.unstarted.Rest()
		if s.unstarted.Task(&task); s.unstarted.Err() != nil {
			return
		}
		s.current = rest[:len(rest)-len(s.unstarted.Rest())]

		s.mu.Unlock()
		result := s.solve(ctx, &task)
		s.mu.Lock()

		// Quick searches do not look at ctx, so this is also where a chunk stops.
		if ctx.Err() != nil {
			return
		}
		s.current = nil
		s.thread.reply = queue.AppendResult(s.thread.reply, task.Index, &result)
		s.counts[min(result.Status, solver.Failed)]++
		if s.config.LogResults {
			resultlog.Event{
				Batch: s.job.Batch, Index: task.Index, ID: task.ID, Kind: task.Kind, Result: result, Worker: s.config.Name,
			}.Log(&s.config.Log)
		}
	}
}

// solve turns a panic into the instance's result, since it would only recur.
func (s *shift) solve(ctx context.Context, task *queue.Task) (result solver.Result) {
	if task.Kind != s.job.Kind {
		return solver.Result{Status: solver.Invalid, Error: fmt.Sprintf("kind %d was sent as a %s job", task.Kind, s.job.Kind)}
	}
	defer func() {
		if cause := recover(); cause != nil {
			s.config.Log.Error().Str("batch", s.job.Batch).Int64("index", task.Index).
				Bytes("stack", debug.Stack()).Msgf("the solver crashed: %v", cause)
			s.thread.solver = nil
			result = solver.Result{Status: solver.Failed, Error: fmt.Sprintf("the solver crashed: %.200s", fmt.Sprint(cause))}
		}
	}()
	if s.thread.solver == nil {
		s.thread.solver = s.config.NewSolver()
	}
	task.LengthOnly = s.job.LengthOnly
	return s.thread.solver.Solve(ctx, task.Instance, s.job.Timeout)
}
