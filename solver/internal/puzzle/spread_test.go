package puzzle

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/proof"
)

func TestManyThreadsShareOneBoardWell(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow under an emulator")
	}
	t.Parallel()
	s, budget := newSearcher(t)
	task := walk(rand.New(rand.NewPCG(13, 4)), 6, 6, 0, 220)
	var want game.Answer
	if err := s.Search(task, budget, &want); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		threads              int
		work, trip, handling time.Duration
		least                float64
	}{
		{2, 2 * time.Second, 100 * time.Microsecond, 0, 0.9}, // they are in one process
		{256, 10 * time.Minute, time.Millisecond, 120 * time.Microsecond, 0.85},
	} {
		f := fleet{threads: c.threads, node: c.work / time.Duration(want.Nodes), alone: 50 * time.Millisecond, searcher: s}
		f.trip, f.handling = c.trip, c.handling
		moves, took := f.solve(t, task)
		efficiency := c.work.Seconds() / took.Seconds() / float64(c.threads)
		t.Logf("%d threads are %.0f%% efficient on a board of %v", c.threads, 100*efficiency, c.work)
		if moves != string(want.Moves) || efficiency < c.least {
			t.Errorf("%d threads found %s; want %s, and an efficiency of %g", c.threads, moves, want.Moves, c.least)
		}
	}
}

// A fleet is many threads on a clock of its own. Their searches are real, and a node takes a fixed time.
type fleet struct {
	threads int
	node    time.Duration
	// alone is how long the first thread works before others may join, and trip what a part takes to be dealt and reported.
	alone, trip time.Duration
	// handling is what a part costs the leader and the server, which take one after another.
	handling time.Duration

	searcher *Searcher
	out      []report
	handled  time.Duration // when they are done with the parts so far
}

// A report is a finding that is on its way.
type report struct {
	at      time.Duration
	part    proof.Part
	finding proof.Finding
}

// solve returns the first shortest solution of a board that is too large for tables, and the time that it took.
func (f *fleet) solve(t *testing.T, task game.Task) (moves string, took time.Duration) {
	t.Helper()
	var p proof.Proof
	p.Begin(Rules{}, task, 0)
	for took < f.alone && !p.Done() && !p.WorthSharing(f.alone) {
		part := p.Next()
		finding := f.work(t, task, part, f.alone-took)
		p.Record(part, finding)
		took += finding.Spent
	}
	for !p.Done() {
		for len(f.out) < f.threads {
			part, dealt := p.Deal(time.Time{}.Add(took))
			if !dealt {
				break
			}
			finding := f.work(t, task, part, part.Slice)
			f.handled = max(f.handled, took) + f.handling
			r := report{f.handled + f.trip + finding.Spent, part, finding}
			at, _ := slices.BinarySearchFunc(f.out, r, func(a, b report) int { return cmp.Compare(a.at, b.at) })
			f.out = slices.Insert(f.out, at, r)
		}
		first := f.out[0]
		took, f.out = first.at, f.out[1:]
		p.Record(first.part, first.finding)
	}
	var answer game.Answer
	if err := p.Answer(&answer); err != nil {
		t.Fatal(err)
	}
	return string(answer.Moves), took
}

// work does as much of a part as fits a slice.
func (f *fleet) work(t *testing.T, task game.Task, part proof.Part, slice time.Duration) proof.Finding {
	t.Helper()
	if part.Mode == proof.Tune {
		return proof.Finding{Reached: proof.End}
	}
	s := f.searcher
	const polls = 32 // in a slice
	nodes := 0
	s.tier, s.poller = noTables, game.Poller{Every: int(slice/f.node)/polls + 1, Poll: func() error {
		if nodes += s.poller.Nodes; time.Duration(nodes)*f.node >= slice {
			return game.ErrSliceOver
		}
		s.marker.poll()
		return nil
	}}
	finding, err := s.search(task, part)
	if err != nil && !errors.Is(err, game.ErrSliceOver) {
		t.Fatal(err)
	}
	finding.Nodes = int64(nodes + s.poller.Nodes)
	finding.Spent = time.Duration(finding.Nodes) * f.node
	return finding
}
