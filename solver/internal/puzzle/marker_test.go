package puzzle

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/fewest/fewest/solver/internal/proof"
)

// A counter is an engine whose front is the number of polls so far.
type counter struct {
	engine
	polls int
}

func (c *counter) Front() string { return strconv.Itoa(c.polls) }

func TestMarksComeAtEvenSteps(t *testing.T) {
	c := new(counter)
	m := marker{engine: c}
	for c.polls = 1; c.polls <= 75; c.polls++ {
		m.poll()
	}
	if want := []string{"8", "16", "24", "32", "40", "48", "56", "64", "72"}; !slices.Equal(m.marks, want) {
		t.Errorf("got %v, want %v", m.marks, want)
	}
}

func TestEachEngineMarksItsWay(t *testing.T) {
	t.Parallel()
	for _, side := range []int{4, 5, 6} {
		s, budget := newSearcher(t)
		task := walk(rand.New(rand.NewPCG(1, 2)), side, side, 0, 100_000)
		if side < 6 {
			stock(t, s, task)
		}
		// Bounds rise until one is large enough for some polls. No solution is that short.
		part := proof.Part{Mode: proof.Forward, Span: proof.Span{To: proof.End}}
		var f proof.Finding
		for ; len(f.Marks) < 3; part.Bound = max(part.Bound+2, f.Estimate) {
			var err error
			if f, err = s.SearchPart(task, part, budget); err != nil || f.Found.Count > 0 || f.Nodes > 1e6 {
				t.Fatalf("%dx%d: got %+v, %v", side, side, f, err)
			}
		}
		if !slices.IsSorted(f.Marks) || f.Marks[0] == f.Marks[2] {
			t.Errorf("%dx%d: the marks are %v", side, side, f.Marks)
		}
	}
}
