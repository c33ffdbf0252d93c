package producer_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type solverFunc func(context.Context, solver.Instance) solver.Result

func (f solverFunc) Solve(ctx context.Context, in solver.Instance, _ time.Duration) solver.Result {
	return f(ctx, in)
}

// echo answers with the board, so that an answer shows whose it is.
func echo(_ context.Context, in solver.Instance) solver.Result {
	return solver.Result{Status: solver.GaveUp, Error: "of " + string(in.Cells)}
}

func start(t *testing.T, config producer.Config, solve solverFunc) *producer.Producer {
	t.Helper()
	fleet, err := local.Start(t.Context(), worker.Config{Threads: 3, NewSolver: func() worker.Solver { return solve }})
	check(t, err)
	t.Cleanup(fleet.Close)
	p, err := producer.New(t.Context(), fleet.Conn(), config)
	check(t, err)
	return p
}

// A script is a Source of rows, and a Sink that checks that each comes back in its place.
type script struct {
	t             *testing.T
	rows          int64
	board         func(index int64) solver.Instance
	end           error
	hugeIDs       bool
	read, written atomic.Int64
	onWrite       func() error
}

func newScript(t *testing.T, rows int64) *script {
	t.Helper()
	random := sample.New(1)
	boards := append(random.Mixed(1000), random.Solvable(4, 4), solver.Instance{})
	return &script{
		t: t, rows: rows, end: io.EOF, hugeIDs: true, onWrite: func() error { return nil },
		board: func(index int64) solver.Instance { return boards[index%int64(len(boards))] },
	}
}

func (s *script) Read(row *producer.Row) error {
	index := s.read.Load()
	if index == s.rows {
		return s.end
	}
	*row = producer.Row{Instance: s.board(index), Note: strconv.AppendInt(nil, index, 10)}
	if index%5000 == 7 && s.hugeIDs {
		row.ID = bytes.Repeat([]byte("1"), 2<<20) // more than a message holds
	}
	s.read.Add(1)
	return nil
}

func (s *script) Write(answer *producer.Answer) error {
	index := s.written.Add(1) - 1
	board := s.board(index)
	if answer.Index != index || string(answer.Row.Note) != strconv.FormatInt(index, 10) || board.Kind != 0 && answer.Result.Error != "of "+string(board.Cells) ||
		(answer.Result.Status == solver.Invalid) != (board.Kind == 0) || (len(answer.Row.ID) > 0) != (index%5000 == 7 && s.hugeIDs) {
		s.t.Errorf("row %d got the answer %d: %+v", index, answer.Index, answer.Result)
		return errors.New("wrong answer")
	}
	return s.onWrite()
}

func (*script) Flush() error { return nil }

func (s *script) finished() {
	s.t.Helper()
	if s.written.Load() != s.rows {
		s.t.Errorf("%d of %d rows were written", s.written.Load(), s.rows)
	}
}

func TestBatchesSideBySideComeBackWholeAndInOrder(t *testing.T) {
	p := start(t, producer.Config{}, echo)
	var group sync.WaitGroup
	for _, rows := range []int64{0, 1, 4096, 4097, 12_000} {
		group.Go(func() {
			s := newScript(t, rows)
			if err := p.Run(t.Context(), s, s); err != nil {
				t.Error(err)
			}
			s.finished()
		})
	}
	group.Wait()
}

func TestTheSinkHoldsBackTheSource(t *testing.T) {
	p, s := start(t, producer.Config{Window: 1}, echo), newScript(t, 25_000)
	s.onWrite = func() error {
		// One page is in the window, one waits for it, and one is being read.
		if s.read.Load()-s.written.Load() > 3*4096+1 {
			return errors.New("the source ran ahead of the window")
		}
		return nil
	}
	check(t, p.Run(t.Context(), s, s))
	s.finished()
}

// The window holds a few pages, so most rows wait for the hard one in a temporary file.
func TestOneHardBoardDoesNotIdleTheOthers(t *testing.T) {
	var solved atomic.Int64
	rest := make(chan struct{})
	const rows = 40_000
	p := start(t, producer.Config{Window: 2 << 20}, func(ctx context.Context, in solver.Instance) solver.Result {
		if in.Rows == 5 {
			select {
			case <-rest:
			case <-ctx.Done():
			}
		} else if solved.Add(1) == rows-1 {
			close(rest)
		}
		return echo(ctx, in)
	})
	s, random := newScript(t, rows), sample.New(1)
	s.hugeIDs = false
	hard, easy := random.Walk(5, 5, 3), random.Walk(4, 4, 3) // both look easy, so they share a chunk
	s.board = func(index int64) solver.Instance {
		if index == 0 {
			return hard
		}
		return easy
	}
	check(t, p.Run(t.Context(), s, s))
	s.finished()
}

func TestRowsBeforeASourcesFaultAreAnswered(t *testing.T) {
	s := newScript(t, 100)
	s.end = io.ErrUnexpectedEOF
	if err := start(t, producer.Config{}, echo).Run(t.Context(), s, s); !errors.Is(err, s.end) {
		t.Errorf("got %v", err)
	}
	s.finished()
}

func TestASinksFaultEndsTheRunAndEmptiesTheQueue(t *testing.T) {
	p, s := start(t, producer.Config{}, echo), newScript(t, 50_000)
	s.onWrite = func() error { return io.ErrShortWrite }
	if err := p.Run(t.Context(), s, s); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
	if status, err := p.Status(t.Context()); err != nil || len(status.Queue) > 0 {
		t.Errorf("the queue holds %v (%v)", status.Queue, err)
	}
}

// With a small window, most replies come before their rows are loaded.
func TestResultsAreRepeatable(t *testing.T) {
	p := start(t, producer.Config{Window: 1}, echo)
	id, err := p.Submit(t.Context(), newScript(t, 12_000), nil)
	check(t, err)
	for range 2 {
		s := newScript(t, 12_000)
		check(t, p.Results(t.Context(), id, s))
		s.finished()
	}
	if batch, err := p.Batch(t.Context(), id); err != nil || batch.State != producer.Finished || batch.Answered != 12_000 {
		t.Errorf("got %+v, %v", batch, err)
	}
}

// Rows that a slow chunk sheds must not wait behind the rest of the window, or the output would stall.
func TestRowsHandedBackKeepTheirTurn(t *testing.T) {
	const rows = 20_000
	random := sample.New(1)
	board := random.Solvable(4, 4)
	var searches atomic.Int64
	var s *script
	p := start(t, producer.Config{}, func(ctx context.Context, in solver.Instance) solver.Result {
		// The work itself: one board outlasts the worker's patience, and the others leave it time to.
		if n := searches.Add(1); n == 1 {
			time.Sleep(400 * time.Millisecond)
		} else if s.written.Load() < 200 {
			time.Sleep(time.Millisecond)
		}
		return echo(ctx, in)
	})
	s = newScript(t, rows)
	s.board = func(int64) solver.Instance { return board }
	s.onWrite = func() error {
		if s.written.Load() == 199 && searches.Load() > rows/2 {
			return errors.New("the first rows were solved last")
		}
		return nil
	}
	check(t, p.Run(t.Context(), s, s))
}

func TestRowsThatOnlyLookCheapLeaveTheSpareThread(t *testing.T) {
	random := sample.New(1)
	dear, cheap := random.Walk(5, 5, 3), random.Shuffled(3, 3)
	started := make(chan struct{}, 100)
	p := start(t, producer.Config{}, func(ctx context.Context, in solver.Instance) solver.Result {
		if in.Rows == dear.Rows {
			started <- struct{}{}
			<-ctx.Done()
		}
		return echo(ctx, in)
	})
	ctx, stop := context.WithCancel(t.Context())
	var group sync.WaitGroup
	defer group.Wait()
	defer stop()
	for range 4 { // the three threads and the spare
		group.Go(func() { _, _ = p.Solve(ctx, dear) })
		<-started
	}
	if results, err := p.Solve(t.Context(), cheap); err != nil || results[0].Error != "of "+string(cheap.Cells) {
		t.Errorf("got %v, %v", results, err)
	}
}
