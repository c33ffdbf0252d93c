package grade

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/fewest/fewest/grading"
	"github.com/fewest/fewest/solver"
)

func TestGroupsPastTheLimitsShareOne(t *testing.T) {
	const longName = 1 << 20
	for _, c := range []struct{ rows, padding, want int }{
		{mostGroups + 10, 0, mostGroups},
		{mostGroupBytes/longName + 10, longName - 10, mostGroupBytes / longName},
	} {
		tally := newTally(Options{LengthField: "f", GroupBy: []string{"model"}}, true, "")
		padding := strings.Repeat("0", c.padding)
		for row := range c.rows {
			name := strconv.Itoa(row+1) + padding
			tally.add(&graded{entry: &entry{groups: []string{name}}, instance: new(solver.Instance), marks: []grading.Mark{{Verdict: grading.Right}}})
		}
		if len(tally.groups) != c.want+1 || int(tally.merged) != c.rows-c.want {
			t.Errorf("%d rows made %d groups, and %d rows were merged", c.rows, len(tally.groups), tally.merged)
		}
	}
}

func TestTableNeverRoundsAwayARow(t *testing.T) {
	tally := newTally(Options{LengthField: "f", GroupBy: []string{"model"}}, true, "")
	add := func(own solver.Result, verdict grading.Verdict, model string) {
		in := &solver.Instance{Board: solver.Board{Cells: []byte(own.Moves)}}
		tally.add(&graded{entry: &entry{groups: []string{model}}, instance: in, own: own, marks: []grading.Mark{{Verdict: verdict}}})
	}
	solved := solver.Result{Status: solver.Solved, Moves: "DRD"}
	for range 9999 {
		add(solved, grading.Right, `"a"`)
	}
	add(solved, grading.Wrong, `"a"`)
	add(solver.Result{Status: solver.GaveUp}, grading.Unknown, `"\u001b[2J"`)
	var got strings.Builder
	tally.Print(&got)
	const want = `
  shortest    rows  right  wrong  unreadable  unknown
         3  10,000  99.9%   0.1%           -        -
   gave_up       1      -      -           -     100%
       all  10,001  99.9%   0.1%           -     0.1%

    model    rows  right  wrong  unreadable  unknown
  \x1b[2J       1      -      -           -     100%
        a  10,000  99.9%   0.1%           -        -

Unsolvable boards: 0. Repeated boards: 9,999.
`
	if got.String() != want {
		t.Errorf("the table is%s\nwant%s", &got, want)
	}
}

func TestPassAtCountsEveryDraw(t *testing.T) {
	for n := 1; n <= 8; n++ {
		for good := range n + 1 {
			for k := 1; k <= n; k++ {
				var draws, passing float64
				for drawn := range uint(1 << n) {
					if bits.OnesCount(drawn) == k {
						draws++
						passing += float64(min(drawn&(1<<good-1), 1))
					}
				}
				if got := passAt(k, n, good); math.Abs(got-passing/draws) > 1e-12 {
					t.Errorf("pass@%d with %d good of %d is %v, want %v", k, good, n, got, passing/draws)
				}
			}
		}
	}
}

func TestRepeatsCountAsAMapWould(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(1, 2)), map[[4]byte]bool{}
	var r repeats
	const rows = 20_000
	for range rows {
		key := [4]byte{byte(random.IntN(50)), byte(random.IntN(50)), byte(random.IntN(4)), byte(1 + random.IntN(2))}
		r.add(&solver.Instance{Board: solver.Board{Cells: key[:2], Cols: int(key[3])}, Goal: key[2:3]})
		seen[key] = true
	}
	if want := int64(rows - len(seen)); r.count() != want {
		t.Errorf("%d rows are repeats, want %d", r.count(), want)
	}
}
