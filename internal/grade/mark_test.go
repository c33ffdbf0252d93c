package grade

import (
	"strings"
	"testing"

	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/solver"
)

// threeAway is solved by DRD.
var threeAway = solver.Instance{Board: solver.Board{Kind: solver.Puzzle, Rows: 3, Cols: 3, Cells: []byte{1, 0, 3, 4, 2, 5, 7, 8, 6}}}

// gradeWith returns the added values of a field, had every search ended with this result.
func gradeWith(g *Grader, in solver.Instance, field string, result solver.Result) (string, error) {
	c, end := g.rubric.examine(&dataset.Record{Instance: in, Field: []byte(field)})
	e := evidence{instance: in, own: result}
	if _, needed := c.followUp(in, end); needed {
		e.followUp = result
	}
	m, err := g.rubric.mark(c, &e)
	return strings.Join(g.rubric.fill(nil, m), ","), err
}

func TestWithoutTheOptimumOnlyProofsAreStated(t *testing.T) {
	marble, err := solver.NewMarble("R.O")
	if err != nil {
		t.Fatal(err)
	}
	limited := threeAway
	limited.Limit = solver.AtMost(2)
	moves, lengths := Moves("f", "blank"), Lengths("f")
	for _, test := range []struct {
		grader      *Grader
		in          solver.Instance
		field, want string
	}{
		{moves, threeAway, `"DRD"`, ",,0,"},
		{moves, threeAway, `"LRDRD"`, ",,0,"},
		{moves, threeAway, `"D"`, "unsolved,,,"},
		{moves, threeAway, `"DDD"`, "illegal,,,3"},
		{moves, threeAway, `-1`, "unsolved,,,"}, // parity shows that it has a solution
		{moves, limited, `-1`, ",,,"},
		{moves, solver.Instance{Board: marble}, `-1`, ",,,"},
		{lengths, threeAway, `3`, ""},
		{lengths, threeAway, `9`, ""},
		{lengths, threeAway, `2`, "wrong"}, // under the lower bound
		{lengths, threeAway, `-1`, "wrong"},
		{lengths, solver.Instance{Board: marble}, `-1`, ""},
	} {
		got, err := gradeWith(test.grader, test.in, test.field, solver.Result{Status: solver.GaveUp, LowerBound: 3})
		if got != test.want || err != nil {
			t.Errorf("%s on a %s is graded %q (%v), want %q", test.field, test.in.Kind, got, err, test.want)
		}
	}
}

func TestAnAnswerThatBeatsAWorkerStopsTheRun(t *testing.T) {
	for _, result := range []solver.Result{{Status: solver.Solved, Moves: "LRDRD"}, {Status: solver.Unsolvable}} {
		if got, err := gradeWith(Moves("f", "blank"), threeAway, `"DRD"`, result); err == nil {
			t.Errorf("against %v, a solution in 3 is graded %q", result, got)
		}
	}
}

func TestTableNeverRoundsAwayARow(t *testing.T) {
	tally := Lengths("f").Tally
	solved := evidence{instance: threeAway, own: solver.Result{Status: solver.Solved, Moves: "DRD"}}
	for range 9999 {
		tally.add(claim{kind: solvedIn}, &solved, right)
	}
	tally.add(claim{kind: solvedIn}, &solved, wrong)
	tally.add(claim{kind: solvedIn}, &evidence{own: solver.Result{Status: solver.GaveUp}}, unknown)
	var got strings.Builder
	tally.Print(&got)
	const want = `
  shortest    rows  right  wrong  unreadable  unknown
         3  10,000  99.9%   0.1%           -        -
   gave_up       1      -      -           -     100%
       all  10,001  99.9%   0.1%           -     0.1%

Unsolvable boards: 0. Repeated boards: 9,999.
`
	if got.String() != want {
		t.Errorf("the table is%s\nwant%s", &got, want)
	}
}
