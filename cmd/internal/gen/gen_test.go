package gen_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fewest/fewest/cmd/internal/games/marble"
	"github.com/fewest/fewest/cmd/internal/games/puzzle"
	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/local"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// made is what one run made.
type made struct {
	boards     []string // their cells
	instances  []solver.Instance
	results    []solver.Result
	byLength   map[int]int
	shortfalls string
}

func (c *made) Write(o *producer.Answer) error {
	c.boards = append(c.boards, string(o.Row.Instance.Cells))
	c.instances, c.results = append(c.instances, o.Row.Instance.Copy()), append(c.results, o.Result)
	c.byLength[o.Result.Length()]++
	return nil
}

func (*made) Flush() error { return nil }

// A fussySolver gives up on one board.
type fussySolver struct {
	*solver.Solver
	refused string
}

func (s fussySolver) Solve(ctx context.Context, in solver.Instance, timeout time.Duration) solver.Result {
	if string(in.Cells) == s.refused {
		return solver.Result{Status: solver.GaveUp, Error: "timed out"}
	}
	return s.Solver.Solve(ctx, in, timeout)
}

// makeBoards runs an order on a real server, whose workers give up on the refused board.
func makeBoards(t *testing.T, order gen.Order, refused string) *made {
	t.Helper()
	config := solver.Config{Tables: solver.NewTables(solver.TablesConfig{Dir: t.TempDir()})}
	t.Cleanup(config.Tables.Close)
	fleet, err := local.Start(t.Context(), worker.Config{NewSolver: func() worker.Solver { return fussySolver{solver.New(config), refused} }})
	if err != nil {
		t.Fatal(err)
	}
	defer fleet.Close()
	p, err := producer.New(t.Context(), fleet.Conn(), producer.Config{Analyze: order.Analyze})
	if err != nil {
		t.Fatal(err)
	}
	c := &made{byLength: map[int]int{}}
	order.Excluded = new(gen.Set)
	shortfalls, err := gen.Make(t.Context(), p, order, c)
	if err != nil {
		t.Fatal(err)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(c.boards))); len(distinct) != len(c.boards) {
		t.Errorf("%d boards are only %d different ones", len(c.boards), len(distinct))
	}
	c.shortfalls = fmt.Sprint(shortfalls)
	return c
}

func TestEveryBoardOfASmallShapeIsFound(t *testing.T) {
	for _, test := range []struct {
		game puzzle.Sampler
		want int
	}{
		{puzzle.Sampler{Rows: 1, Cols: 1}, 1},
		{puzzle.Sampler{Rows: 1, Cols: 30}, 30},
		{puzzle.Sampler{Rows: 2, Cols: 2}, 12},
		{puzzle.Sampler{Rows: 3, Cols: 2, Goal: solver.Snail.Tiles(3, 2)}, 360},
	} {
		got := makeBoards(t, gen.Order{Game: test.game, Count: 1000}, "")
		if want := fmt.Sprintf("[made %d of 1000 boards: no more exist]", test.want); got.shortfalls != want || len(got.boards) != test.want {
			t.Errorf("%+v gave %d boards and %s, want %s", test.game, len(got.boards), got.shortfalls, want)
		}
	}
}

func TestRangeIsSpreadEvenly(t *testing.T) {
	game := marble.Sampler{Rows: 6, Cols: 6, Walls: 0.2, Reds: 1, Blues: 1, Holes: 1}
	for count, want := range map[int]string{
		2:  "map[3:1 5:1]",
		10: "map[2:2 3:2 4:2 5:2 6:2]",
		13: "map[2:3 3:2 4:3 5:2 6:3]",
	} {
		got := makeBoards(t, gen.Order{Game: game, Count: count, Lengths: gen.Lengths{2, 3, 4, 5, 6}}, "")
		if fmt.Sprint(got.byLength) != want || got.shortfalls != "[]" {
			t.Errorf("%d boards have the lengths %v and %s, want %s", count, got.byLength, got.shortfalls, want)
		}
	}
}

// TestUniformSamples checks where one piece lies, which would give a skewed shuffle away.
func TestUniformSamples(t *testing.T) {
	const count = 1800
	for _, test := range []struct {
		game  gen.Game
		piece byte
		cells []int // that symmetry makes equally likely
	}{
		{puzzle.Sampler{Rows: 2, Cols: 4}, 0, []int{0, 1, 2, 3, 4, 5, 6, 7}},
		{marble.Sampler{Rows: 4, Cols: 4, Walls: 0.2, Reds: 1, Blues: 1, Holes: 1}, solver.Red, []int{1, 2, 4, 7, 8, 11, 13, 14}},
	} {
		seen, total := map[int]float64{}, 0.0
		for _, board := range makeBoards(t, gen.Order{Game: test.game, Count: count}, "").boards {
			if cell := strings.IndexByte(board, test.piece); slices.Contains(test.cells, cell) {
				seen[cell]++
				total++
			}
		}
		var chiSquared float64
		for _, cell := range test.cells {
			expected := total / float64(len(test.cells))
			chiSquared += (seen[cell] - expected) * (seen[cell] - expected) / expected
		}
		if !(chiSquared < 24.3) { // one sample in a thousand, at 7 degrees of freedom
			t.Errorf("%+v puts %q on the cells %v", test.game, test.piece, seen)
		}
	}
}

func TestMarbleBoardsHaveTheCellsAskedFor(t *testing.T) {
	game := marble.Sampler{Rows: 6, Cols: 7, Border: true, Walls: 0.1, Reds: 2, Blues: 1, Holes: 3}
	for _, board := range makeBoards(t, gen.Order{Game: game, Count: 50}, "").boards {
		var inside []byte
		for row := 1; row < 5; row++ {
			inside = append(inside, board[7*row+1:7*row+6]...)
		}
		slices.Sort(inside)
		if string(inside) != "##............BOOORR" || bytes.Count([]byte(board), []byte("#")) != 22+2 {
			t.Fatalf("made the board %s", board)
		}
	}
}

func TestGivingUpLeavesAPrefix(t *testing.T) {
	order := gen.Order{Game: puzzle.Sampler{Rows: 2, Cols: 3}, Count: 30, Lengths: gen.Lengths{10, 11, 12}}
	whole := makeBoards(t, order, "")
	cut := makeBoards(t, order, whole.boards[14])
	if !slices.Equal(cut.boards, whole.boards[:14]) {
		t.Errorf("made %d boards, want the first 14 of an undisturbed run", len(cut.boards))
	}
	if want := "[made 4 of 20 boards of length 11-12: the search of a candidate ended as gave_up (timed out)"; !strings.HasPrefix(cut.shortfalls, want) {
		t.Errorf("the shortfalls are %s, want %s", cut.shortfalls, want)
	}
}
