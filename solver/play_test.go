package solver_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"github.com/fewest/fewest/solver"
)

func smallPuzzle() solver.Instance {
	board := solver.Board{Kind: solver.Puzzle, Rows: 2, Cols: 2, Cells: []byte{1, 0, 3, 2}}
	return solver.Instance{Board: board, Goal: []byte{1, 2, 3, 0}, Limit: solver.AtMost(4)}
}

func TestCopyAndAfterLeaveTheOriginalAlone(t *testing.T) {
	in := smallPuzzle()
	twin := in.Copy()
	if !reflect.DeepEqual(twin, in) {
		t.Errorf("the copy is %+v", twin)
	}
	clear(twin.Cells)
	clear(twin.Goal)
	if after, err := in.After("D"); err != nil || !after.Solved() || after.Limit != in.Limit {
		t.Errorf("after D it is %+v, %v", after, err)
	}
	if !reflect.DeepEqual(in, smallPuzzle()) {
		t.Errorf("the original became %+v", in)
	}
}

func TestAMarbleBoardThatIsPlayedToItsEndIsSolved(t *testing.T) {
	board, err := solver.NewMarble("B..R", "#O##")
	if err != nil {
		t.Fatal(err)
	}
	won, err := solver.Instance{Board: board}.After("LD")
	if got := solver.Solve(t.Context(), won); err != nil || got.Status != solver.Solved || got.Length() != 0 {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := solver.NewMarble("B...", "#O##"); err != nil {
		t.Errorf("a board that is won cannot be given: %v", err)
	}
}

func TestIllegalMovesMatch(t *testing.T) {
	board, err := solver.NewMarble("RBO")
	if err != nil {
		t.Fatal(err)
	}
	for moves, in := range map[string]solver.Instance{"DD": smallPuzzle(), "x": smallPuzzle(), "R": {Board: board}} {
		if _, err := in.After(moves); !errors.Is(err, solver.ErrIllegalMove) {
			t.Errorf("%s gave %v", moves, err)
		}
	}
}

func TestPiecesAndMovesAgree(t *testing.T) {
	in := smallPuzzle()
	for piece, want := range []byte{0, 'L', 'D', 0, 0} {
		move := in.MoveOf(piece)
		if number, ok := in.Piece(move); move != want || ok != (want != 0) || ok && number != piece {
			t.Errorf("tile %d has the move %q, which shifts %d, %t", piece, move, number, ok)
		}
	}
}

func TestInstancesAndResultsPassThroughJSON(t *testing.T) {
	type both struct {
		solver.Instance
		solver.Result
	}
	for _, limit := range []solver.Limit{{}, solver.AtMost(0), solver.AtMost(7)} {
		got, want := both{}, both{smallPuzzle(), solver.Result{Status: solver.GaveUp, LowerBound: 3, FoundMoves: "DR", Solutions: 2, Best: "\x05\x04"}}
		want.Limit = limit
		text, err := json.Marshal(want)
		if err = errors.Join(err, json.Unmarshal(text, &got)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s became %+v, %v", text, got, err)
		}
	}
	var got both
	err := json.Unmarshal([]byte(`{"Limit":{},"status":"solved","length":1,"moves":"D"}`), &got)
	if err != nil || got.Limit != (solver.Limit{}) || got.Status != solver.Solved || got.Moves != "D" {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, text := range []string{`{"Limit":-1}`, `{"Limit":"3"}`, `{"status":"won"}`, `{"status":""}`, `{"status":[]}`} {
		if json.Unmarshal([]byte(text), &got) == nil {
			t.Errorf("%s is accepted", text)
		}
	}
}
