package worker

import (
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// A search is a long one that this worker leads: a proof that many threads,
// here and elsewhere, may use at once.
type search struct {
	batch    string
	priority queue.Priority
	index    int64
	id       []byte
	task     []byte // as in its chunk
	instance solver.Instance

	// threads counts those of this worker that are on the search.
	threads atomic.Int32

	// dealable is signalled when a part may be waiting, and proved when the bound has risen.
	dealable, proved chan struct{}
	// ended is closed once result is set.
	ended  chan struct{}
	result solver.Result

	mu    sync.Mutex
	proof *solver.Proof
	bound int // as last signalled
}

func newSearch(job queue.Job, task *queue.Task, encoded []byte, proof *solver.Proof) *search {
	return &search{
		batch: job.Batch, priority: job.Priority, index: task.Index, id: task.ID, task: encoded, instance: proof.Instance(),
		dealable: make(chan struct{}, 1), proved: make(chan struct{}, 1), ended: make(chan struct{}), proof: proof,
	}
}

// deal waits for a part for another worker, until ctx or the search ends.
func (s *search) deal(ctx context.Context) (solver.Part, bool) {
	// The leader of a search that has ended may still be waiting for the server.
	// If it refused at once meanwhile, other workers would ask again without pause.
	if s.hasEnded() {
		<-ctx.Done()
		return solver.Part{}, false
	}
	return s.await(ctx, s.proof.Deal)
}

// dealHere is deal for a thread of this worker.
func (s *search) dealHere(ctx context.Context) (solver.Part, bool) {
	return s.await(ctx, s.proof.DealHere)
}

func (s *search) await(ctx context.Context, deal func(time.Time) (solver.Part, bool)) (solver.Part, bool) {
	for {
		s.mu.Lock()
		part, dealt := deal(time.Now())
		s.mu.Unlock()
		if dealt {
			signal(s.dealable) // so waiting threads wake one after another, and not all at once
			return part, true
		}
		select {
		case <-s.dealable:
		case <-s.ended:
			return part, false
		case <-ctx.Done():
			return part, false
		}
	}
}

// record enters a report, or says why it has no finding to enter.
func (s *search) record(report queue.Report) error {
	return s.change(func(p *solver.Proof) error {
		if report.Error != "" {
			p.Release(report.Part)
			return errors.New(report.Error)
		}
		return p.Record(report.Part, report.Finding)
	})
}

// change alters the proof, and tells those who wait on it.
func (s *search) change(alter func(*solver.Proof) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := alter(s.proof)
	if bound := s.proof.Progress(time.Now()).Bound; bound != s.bound {
		s.bound = bound
		signal(s.proved)
	}
	if result, done := s.proof.Result(); done {
		s.end(result)
	}
	signal(s.dealable)
	return err
}

// fail ends the search with a result that is not its proof's.
func (s *search) fail(result solver.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.end(result)
}

func (s *search) end(result solver.Result) {
	if !s.hasEnded() {
		s.result = result
		close(s.ended)
	}
}

func (s *search) hasEnded() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

func (s *search) checkpoint() ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hasEnded() {
		return nil, errors.New("the search has ended")
	}
	return s.proof.Checkpoint()
}

func (s *search) progress() solver.Progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.proof.Progress(time.Now())
}

func (s *search) describe() queue.Search {
	p := s.progress()
	return queue.Search{
		Batch: s.batch, Index: s.index, LowerBound: p.Bound, Threads: p.Threads,
		Share: math.Round(p.Share*1000) / 1000, Seconds: float64(p.Spent.Milliseconds()) / 1000,
	}
}
