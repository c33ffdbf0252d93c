package gen_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fewest/fewest/cmd/internal/games/marble"
	"github.com/fewest/fewest/cmd/internal/games/puzzle"
	"github.com/fewest/fewest/cmd/internal/games/sokoban"
	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/solver"
)

var (
	puzzles = puzzle.Sampler{Rows: 2, Cols: 3}
	marbles = marble.Sampler{Rows: 6, Cols: 6, Walls: 0.25, Reds: 1, Blues: 1, Holes: 1}
	levels  = sokoban.Sampler{Rows: 6, Cols: 7, Walls: 0.2, Boxes: 2}
)

// makeAll fails unless the order is met, with the labels that a search of its own gives.
func makeAll(t *testing.T, order gen.Order) *made {
	t.Helper()
	got, s := makeBoards(t, order, ""), solver.New(solver.Config{})
	if got.shortfalls != "[]" || len(got.boards) < order.Count {
		t.Fatalf("%+v gave %d boards and %s", order, len(got.boards), got.shortfalls)
	}
	for i, in := range got.instances {
		in.Analyze = order.Analyze || order.Unique
		if want := s.Solve(t.Context(), in, 0); got.results[i] != want {
			t.Fatalf("%s is labelled %+v, not %+v", in.AppendRows(nil), got.results[i], want)
		}
	}
	return got
}

func TestLevelsHaveTheCellsAndLengthsAskedFor(t *testing.T) {
	got := makeAll(t, gen.Order{Game: levels, Count: 40, Lengths: gen.Lengths{1, 2, 9, 20}})
	if fmt.Sprint(got.byLength) != "map[1:10 2:10 9:10 20:10]" {
		t.Errorf("the lengths are %v", got.byLength)
	}
	for _, in := range got.instances {
		count := func(cell string) int { return bytes.Count(in.Cells, []byte(cell)) }
		if count("#") != 22+4 || count("$")+count("*") != 2 || !gen.Connected(in.Board) {
			t.Fatalf("made the level %s", in.AppendRows(nil))
		}
	}
}

func TestClimbsReachWhatChanceDoesNot(t *testing.T) {
	for game, length := range map[gen.Game]int{marbles: 22, levels: 45} {
		order := gen.Order{Game: game, Count: 3, Lengths: gen.Lengths{length}, Patience: 2000}
		if byChance := makeBoards(t, order, ""); len(byChance.boards) == order.Count {
			t.Errorf("length %d is not rare for %+v", length, game)
		}
		order.Climb, order.Patience = true, 0
		if got := makeAll(t, order); got.byLength[length] != order.Count {
			t.Errorf("the lengths are %v", got.byLength)
		}
	}
	got := makeBoards(t, gen.Order{Game: marbles, Count: 2, Lengths: gen.Lengths{500, 600}, Climb: true, Patience: 2000}, "")
	if !strings.Contains(got.shortfalls, "length 600: not tried") {
		t.Errorf("the shortfalls are %s", got.shortfalls)
	}
}

func TestNoWallOfAMinimalBoardCanGo(t *testing.T) {
	s := solver.New(solver.Config{})
	for _, game := range []gen.Walled{marbles, levels} {
		got := makeAll(t, gen.Order{Game: game, Count: 30, Lengths: gen.Lengths{4, 9}, Minimal: true})
		for i, in := range got.instances {
			if !gen.Connected(in.Board) {
				t.Fatalf("%s has sealed floor", in.AppendRows(nil))
			}
			for _, cell := range game.Loose() {
				without := in.Copy()
				without.Cells[cell] = game.Floor()
				if in.Cells[cell] == solver.Wall && s.Solve(t.Context(), without, 0) == got.results[i] {
					t.Fatalf("%s does not need its cell %d", in.AppendRows(nil), cell)
				}
			}
		}
	}
	if sealed, _ := solver.NewMarble("R.#.", "O..#"); gen.Connected(sealed) {
		t.Error("a cell that touches the rest only at a corner is joined")
	}
}

func TestEachStateIsWrittenOnce(t *testing.T) {
	for _, game := range []gen.Game{puzzles, marbles, levels} {
		order := gen.Order{Game: game, Count: 10, Lengths: gen.Lengths{4, 8}, Analyze: true}
		var want []string
		plain := makeAll(t, order)
		for i, in := range plain.instances {
			for moves := range plain.results[i].Length() {
				if state, _ := in.After(plain.results[i].Moves[:moves]); !slices.Contains(want, string(state.Cells)) {
					want = append(want, string(state.Cells))
				}
			}
		}
		for _, order.Analyze = range []bool{false, true} {
			order.EachState = true
			if got := makeAll(t, order); !slices.Equal(got.boards, want) {
				t.Errorf("%+v gave %d states, want %d", game, len(got.boards), len(want))
			}
		}
	}
}

func TestAShareIsUnsolvable(t *testing.T) {
	for _, game := range []gen.Game{puzzles, marbles, levels} {
		if got := makeAll(t, gen.Order{Game: game, Count: 20, Lengths: gen.Lengths{9}, Unsolvable: 0.25}); fmt.Sprint(got.byLength) != "map[-1:5 9:15]" {
			t.Errorf("%+v gave the lengths %v", game, got.byLength)
		}
	}
	got := makeBoards(t, gen.Order{Game: puzzle.Sampler{Rows: 1, Cols: 2}, Count: 1, Unsolvable: 1, Patience: 10}, "")
	if !strings.Contains(got.shortfalls, "made 0 of 1 boards without a solution") {
		t.Errorf("the shortfalls are %s", got.shortfalls)
	}
}

func TestARunGoesOnFromAnyRow(t *testing.T) {
	for _, test := range []struct {
		gen.Order
		skips bool // it does not search the first board again
	}{
		{gen.Order{Game: puzzles, Lengths: gen.Lengths{1, 7, 8}}, true},
		{gen.Order{Game: puzzle.Sampler{Rows: 5, Cols: 5}, Lengths: gen.Lengths{15, 16}}, true},
		{gen.Order{Game: marbles, Lengths: gen.Lengths{2, 7}, Unique: true, Unsolvable: 0.4}, true},
		{gen.Order{Game: levels}, true},
		{gen.Order{Game: levels, Lengths: gen.Lengths{12, 14}, Climb: true}, true},
		{gen.Order{Game: marbles, Lengths: gen.Lengths{3}, Minimal: true, EachState: true}, false},
	} {
		order := test.Order
		order.Count = 10
		whole := makeBoards(t, order, "")
		for _, held := range []int{1, 7} {
			order.Earlier = nil
			for i, in := range whole.instances[:held] {
				order.Earlier = append(order.Earlier, gen.RowOf(in.Board, whole.results[i].Length()))
			}
			var refused string
			if test.skips && held > 1 {
				refused = whole.boards[0]
			}
			if rest := makeBoards(t, order, refused); !slices.Equal(rest.boards, whole.boards[held:]) || rest.shortfalls != whole.shortfalls {
				t.Errorf("%+v gave %d other boards after %d, and %s", test.Order, len(rest.boards), held, rest.shortfalls)
			}
		}
	}
}

func TestLengthsThatWillRunOutAreNamedAtTheStart(t *testing.T) {
	var warnings []string
	order := gen.Order{Game: puzzles, Count: 50, Lengths: gen.Lengths{1, 2, 12, 21, 22}, Warn: func(text string) { warnings = append(warnings, text) }}
	got := makeBoards(t, order, "")
	// A 2x3 puzzle has 2, 3, 28, 1 and 0 boards of these lengths.
	if want := "[length 1-2,21-22 will run out: only 6 of the 40 boards that are wanted there exist]"; fmt.Sprint(warnings) != want || len(got.boards) != 16 {
		t.Errorf("made %d boards after %q", len(got.boards), warnings)
	}
}
