package grade

import (
	"slices"
	"testing"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

func TestEqualBoardsAreSearchedOnce(t *testing.T) {
	random := sample.New(1)
	hard, other := random.Solvable(6, 6), random.Solvable(6, 6)
	limited, turned := hard, hard
	limited.Limit, turned.Rows, turned.Cols = solver.AtMost(500), 4, 9
	if solvable, _ := turned.Solvable(); !solvable {
		turned = random.Solvable(4, 9)
	}
	var shared sharedSearches
	var bounds []int
	searches := 0
	for _, in := range []solver.Instance{hard, other, hard.Copy(), limited, turned, other} {
		row := producer.Row{Instance: in}
		place := shared.join(&row)
		result := row.Known
		if result.Status == 0 {
			searches++
			result = solver.Result{Status: solver.GaveUp, LowerBound: searches}
		}
		place.settle(&result)
		bounds = append(bounds, result.LowerBound)
	}
	if want := []int{1, 2, 1, 3, 4, 2}; !slices.Equal(bounds, want) {
		t.Errorf("the rows have the results of the searches %v, want %v", bounds, want)
	}
}
