package parse_test

import (
	"bytes"
	"fmt"
	"log"
	"testing"

	"github.com/fewest/fewest/parse"
	"github.com/fewest/fewest/solver"
)

func Example() {
	board, err := parse.Board("1 2 3/_ 4 5")
	if err != nil {
		log.Fatal(err)
	}
	goal, err := parse.Goal("snail", board.Rows, board.Cols)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s %d %d\n", board.Kind, board.Cells, goal)
	// Output: puzzle [1 2 3 0 4 5] [1 2 3 0 5 4]
}

func TestBoardsKeepTheRulesOfTheirGame(t *testing.T) {
	for text, valid := range map[string]bool{"103425786": true, "#####/#R.O#/#####": true, "113425786": false, "#.O": false, "1 2 3 4 5 0": false, "": false} {
		if _, err := parse.Board(text); (err == nil) != valid {
			t.Errorf("%q gave %v", text, err)
		}
	}
	if board, err := parse.Shaped("1 2 3 4 5 0", 3, 2); err != nil || board.Rows != 3 {
		t.Errorf("got %+v, %v", board, err)
	}
}

func TestAGoalMustFitTheShape(t *testing.T) {
	for text, want := range map[string][]byte{
		"FIRST": {0, 1, 2, 3, 4, 5}, "last": {1, 2, 3, 4, 5, 0}, "543210": {5, 4, 3, 2, 1, 0}, "5 4 3/2 1 0": {5, 4, 3, 2, 1, 0},
		"5 4/3 2/1 0": nil, "1230": nil, "553210": nil, "R.O/...": nil, "middle": nil,
	} {
		if got, err := parse.Goal(text, 2, 3); !bytes.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

func TestResultReadsTheCommandsRows(t *testing.T) {
	for row, want := range map[string]solver.Result{
		`{"index":0,"id":7,"kind":"puzzle","status":"solved","length":3,"moves":"DRD"}`:       {Status: solver.Solved, Moves: "DRD"},
		`{"index":1,"kind":"puzzle","status":"gave_up","lower_bound":70,"error":"timed out"}`: {Status: solver.GaveUp, LowerBound: 70, Error: "timed out"},
		`{"index":2,"kind":"marble","status":"over_limit"}`:                                   {Status: solver.OverLimit},
		`{"index":3,"kind":"puzzle","status":"solved","length":3}`:                            {},
		`{"board":"103425786"}`: {},
	} {
		if got, err := parse.Result([]byte(row)); got != want || (err == nil) != (want.Status != 0) {
			t.Errorf("%s gave %+v, %v", row, got, err)
		}
	}
}
