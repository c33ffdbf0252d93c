//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"time"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// oneHardBoard gives one 5x5 to one thread and to two.
func (b *bench) oneHardBoard() []row {
	const what = "Korf and Felner's fifth easiest 5x5, `--workers 2` against 1"
	if !exists(filepath.Join(b.shared, "data")) {
		return unmeasured(what)
	}
	b.fewest("tables", "build", "--shape", "5x5")()
	board := b.korfFelner(4, 5, 100)
	c := b.compare(b.fewest("solve", "--workers", "2", board), b.fewest("solve", "--workers", "1", board),
		b.withWorkers(board, 2), b.withWorkers(board, 1))
	half := time.Duration(c[2].seconds / 2 * float64(time.Second))
	killed := b.compare(b.killingTheLeader(board, half))[0]
	short := b.korfFelner(3, 4, 100)
	brief := b.compare(b.fewest("solve", "--workers", "2", short), b.fewest("solve", "--workers", "1", short))
	return []row{
		faster("A 5x5 of about two seconds, `--workers 2` against 1", brief[0].seconds, brief[1].seconds),
		faster(what, c[0].seconds, c[1].seconds),
		faster("The same, two one-thread worker processes against one", c[2].seconds, c[3].seconds),
		{
			"The same on two, with the leader killed half-way and replaced",
			fmt.Sprintf("%+.1f s, %+.0f%% of search", killed.seconds-c[2].seconds, 100*(killed.workersCPU/c[2].workersCPU-1)),
			fmt.Sprintf("%.3g s against %.3g s of the workers' processor time", killed.workersCPU, c[2].workersCPU),
		},
	}
}

func (b *bench) killingTheLeader(board string, after time.Duration) side {
	return func() cost {
		f := b.sharedFleet()
		defer f.stop()
		leader, solved := f.worker(), make(chan cost)
		go func() { solved <- b.fewest("solve", "--server", f.hub.url, board)() }()
		const lead = 200 * time.Millisecond // so that the first worker gets the job
		time.Sleep(lead)
		helper := f.worker()
		time.Sleep(after - lead)
		dead := leader.kill()
		heir := f.worker()
		c := <-solved
		c.workersCPU = dead.cpu + helper.stop().cpu + heir.stop().cpu
		return c
	}
}

// simulatedBoardTime is how long the simulatedBoard takes one simulated thread. A real one takes a few seconds.
const simulatedBoardTime = 10 * time.Minute

func simulatedBoard() solver.Instance { return sample.New(12).Walk(6, 6, 250) }

// splitFleets gives one board to many simulated workers.
func (b *bench) splitFleets() (rows []row) {
	board := b.file("simulated.jsonl", func(w io.Writer) {
		_, err := w.Write(sample.Lines(simulatedBoard()))
		must(err)
	})
	for _, workers := range []int{64, 256} {
		c := b.compare(func() cost { return b.onFleet(board, 1, self(), fmt.Sprint("split", workers)) })[0]
		rows = append(rows, row{
			fmt.Sprintf("One board of ten thread-minutes, %d simulated workers: efficiency", workers),
			fmt.Sprintf("%.1f%%", 100*simulatedBoardTime.Seconds()/(float64(workers)*c.seconds)),
			fmt.Sprintf("%.3g s; they searched for %.0f s", c.seconds, c.said),
		})
	}
	return rows
}

// A sloth does the real search, and then sleeps for as long as its nodes would
// have taken on a far slower thread. So the tree, its cuts and the work that a
// solution makes needless are all real.
type sloth struct {
	*solver.Splitter
	pace
	slept func(time.Duration)
}

// A pace is a sloth's time for a node, and how many times as slow as a real thread that is.
type pace struct{ node, slower float64 }

func scaled(d time.Duration, factor float64) time.Duration { return time.Duration(float64(d) * factor) }

// simulatedPace makes the board take simulatedBoardTime on one thread.
var simulatedPace = sync.OnceValue(func() pace {
	s := (*solver.Splitter)(solver.New(solver.Config{}))
	_, proof := s.Begin(context.Background(), simulatedBoard(), 0, time.Microsecond)
	var nodes int64
	start := time.Now()
	for part, dealt := proof.Deal(start); dealt; part, dealt = proof.Deal(start) {
		finding, err := s.Search(context.Background(), proof.Instance(), part)
		must(err)
		must(proof.Record(part, finding))
		nodes += finding.Nodes
	}
	return pace{float64(simulatedBoardTime) / float64(nodes), float64(simulatedBoardTime) / float64(time.Since(start))}
})

func newSloth(slept func(time.Duration)) worker.Solver {
	return &sloth{(*solver.Splitter)(solver.New(solver.Config{})), simulatedPace(), slept}
}

func (s *sloth) Begin(ctx context.Context, in solver.Instance, _, slice time.Duration) (solver.Result, *solver.Proof) {
	start := time.Now()
	result, proof := s.Splitter.Begin(ctx, in, 0, scaled(slice, 1/s.slower))
	if proof != nil { // a search that foresees its length is shared before the slice is over
		slice = min(slice, scaled(proof.Progress(start).Spent, s.slower))
	}
	s.sleep(start, slice)
	return result, proof
}

func (s *sloth) Search(ctx context.Context, in solver.Instance, part solver.Part) (solver.Finding, error) {
	start := time.Now()
	part.Slice = scaled(part.Slice, 1/s.slower)
	finding, err := s.Splitter.Search(ctx, in, part)
	finding.Spent = time.Duration(float64(finding.Nodes) * s.node)
	s.sleep(start, finding.Spent)
	return finding, err
}

func (s *sloth) sleep(start time.Time, length time.Duration) {
	s.slept(length)
	time.Sleep(length - time.Since(start))
}
