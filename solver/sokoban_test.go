package solver_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

func level(t *testing.T, rows string) solver.Instance {
	t.Helper()
	board, err := solver.NewSokoban(strings.Split(rows, "|")...)
	if err != nil {
		t.Fatal(err)
	}
	return solver.Instance{Board: board}
}

// A node is a position that plainSearch has met.
type node struct {
	cells string
	depth int
	next  [4]*node // those that are one move deeper
	ways  int64
}

// plainSearch lists positions breadth-first, up to the depth of the first solved one or else the move limit,
// and returns that depth if there is one. It uses nothing but Instance.Move, and prunes nothing.
func plainSearch(in solver.Instance) (queue []*node, limit int, limited bool) {
	limit, limited = in.Limit.Moves()
	in = in.Copy()
	start := &node{cells: string(in.Cells)}
	met, queue := map[string]*node{start.cells: start}, []*node{start}
	for head := 0; head < len(queue); head++ {
		at := queue[head]
		if !strings.Contains(at.cells, "$") && (!limited || at.depth <= limit) {
			at.ways, limit, limited = 1, at.depth, true
		}
		for d := 0; d < 4 && (!limited || at.depth < limit); d++ {
			if copy(in.Cells, at.cells); in.Move("DLRU"[d]) != nil {
				continue
			}
			next := met[string(in.Cells)]
			if next == nil {
				next = &node{cells: string(in.Cells), depth: at.depth + 1}
				met[next.cells], queue = next, append(queue, next)
			}
			if next.depth > at.depth {
				at.next[d] = next
			}
		}
	}
	return queue, limit, limited
}

// plainAnalysis solves a level, and counts its solutions from the deepest positions up.
func plainAnalysis(in solver.Instance) solver.Result {
	queue, limit, limited := plainSearch(in)
	start := queue[0]
	for _, at := range slices.Backward(queue) {
		for d, next := range at.next {
			if next != nil && next.depth <= limit && next.ways > 0 {
				at.ways += next.ways
			} else {
				at.next[d] = nil
			}
		}
	}
	if start.ways == 0 && limited {
		return solver.Result{Status: solver.OverLimit}
	} else if start.ways == 0 {
		return solver.Result{Status: solver.Unsolvable}
	}
	result := solver.Result{Status: solver.Solved, Solutions: start.ways}
	for at := start; at.depth < limit; {
		var best string
		for d, next := range at.next {
			if next != nil {
				best += "DLRU"[d : d+1]
			}
		}
		result.Moves, result.Best = result.Moves+best[:1], result.Best.With(best)
		at = at.next[strings.IndexByte("DLRU", best[0])]
	}
	return result
}

func agreesInFull(t *testing.T, s *solver.Solver, in solver.Instance) solver.Status {
	t.Helper()
	in.Analyze = true
	want := plainAnalysis(in)
	if got := s.Solve(t.Context(), in, 0); got != want {
		t.Fatalf("%s got %+v, want %+v", sample.Lines(in), got, want)
	}
	if solvable, known := in.Solvable(); known && solvable != (want.Status == solver.Solved) {
		t.Fatalf("%s is %v, but known to be solvable: %t", sample.Lines(in), want.Status, solvable)
	}
	return want.Status
}

// Shapes of up to 8x8 go to the search from both ends, and longer ones to the general search.
func TestSokobanAgreesWithPlainSearch(t *testing.T) {
	s, random := newSolver(t), sample.New(24)
	shapes := [][2]int{{1, 8}, {1, 12}, {2, 8}, {2, 11}, {3, 3}, {3, 4}, {3, 5}, {3, 8}, {3, 9}, {4, 4}, {4, 5}, {5, 5}}
	counts := map[string]int{}
	for i := range 4000 {
		shape, turned := shapes[i%len(shapes)], random.IntN(2)
		boxes := 1 + random.IntN(min(5, 64/(shape[0]*shape[1])))
		in := random.Sokoban(shape[turned], shape[1-turned], boxes, 200)
		for retries := 3; in.Solved() && retries > 0; retries-- {
			in = random.Sokoban(in.Rows, in.Cols, boxes, 200)
		}
		if random.IntN(2) == 0 { // which spoils many
			a, b := random.IntN(len(in.Cells)), strings.IndexAny(string(in.Cells), "$*")
			in.Cells[a], in.Cells[b] = in.Cells[b], in.Cells[a]
		}
		if random.IntN(4) == 0 {
			in.Limit = solver.AtMost(random.IntN(16))
		}
		if _, known := in.Solvable(); !known {
			counts[agreesInFull(t, s, in).String()]++
		} else {
			counts["plainly "+agreesInFull(t, s, in).String()]++
		}
	}
	t.Log(counts)
	for _, outcome := range []string{"solved", "unsolvable", "over_limit", "plainly unsolvable"} {
		if counts[outcome] < 100 {
			t.Errorf("only %d levels were %s", counts[outcome], outcome)
		}
	}
}

// These fill all 8x8 bits, and each size of the general search's state.
func TestLargeSokobanAgreesWithPlainSearch(t *testing.T) {
	s, random := newSolver(t), sample.New(25)
	for _, size := range [][3]int{{8, 8, 4}, {8, 8, 20}, {9, 9, 8}, {9, 9, 9}, {12, 12, 20}, {20, 20, 32}, {64, 64, 32}} {
		for tried := 0; tried < 25; {
			if in := random.Sokoban(size[0], size[1], size[2], 14); !in.Solved() {
				in.Limit = solver.AtMost(9)
				agreesInFull(t, s, in)
				tried++
			}
		}
	}
}

func TestSokobanRules(t *testing.T) {
	s := newSolver(t)
	for rows, want := range map[string]string{
		"#@$.#":   "solved R",
		"@-$_.":   "solved RRR",
		"@$$..":   "unsolvable", // one box at a time
		"@.$":     "unsolvable", // beyond the edge is wall
		"@$.#*":   "solved R",   // a box that is sealed in on its goal is no matter
		"@$.#$.":  "unsolvable",
		"+$ |   ": "solved DRRUL",
		"+$ |  ":  "unsolvable", // and so is what lies beyond a short row
		"@*":      "solved",
	} {
		result := s.Solve(t.Context(), level(t, rows), 0)
		if got := strings.TrimSpace(result.Status.String() + " " + result.Moves); got != want {
			t.Errorf("%q: %s, want %s", rows, got, want)
		}
	}
	for rows, want := range map[string]string{"@#$.": "walks into a wall", ".@$": "box into a wall", "@$*.": "into another box"} {
		if err := level(t, rows).Move('R'); !errors.Is(err, solver.ErrIllegalMove) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", rows, err, want)
		}
	}
	if in := level(t, "+ $ |    "); in.Cased("DRRRULL") != "drrruLL" || in.Pushes("DRRRULL") != 2 {
		t.Errorf("%s has %d pushes", in.Cased("DRRRULL"), in.Pushes("DRRRULL"))
	}
}

func TestInvalidLevelsNameTheRule(t *testing.T) {
	for rows, want := range map[string]string{
		"#$.#": "no player", "@$+": "2 players", "@$$.": "boxes (2) and goals (1)", "@-": "no box", "@$.x": `column 4 holds "x"`,
		"@" + strings.Repeat("*", 33): "at most 32 boxes", "@*" + strings.Repeat(" ", 63): "at most 64x64",
	} {
		if _, err := solver.NewSokoban(rows); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %s", rows, err, want)
		}
	}
}

func TestDeadEndsAreKnownWithoutASearch(t *testing.T) {
	for rows, dead := range map[string]bool{
		"$ @|  .":                          true,  // in a corner
		" $  |@ . |    ":                   true,  // along a wall that has no goal
		" $$.. |@     ":                    true,  // two side by side on a wall
		" ** $. |@      ":                  false, // but on their goals
		"@     | $$ . | $* . |    . |    ": true,  // a square of four
	} {
		if solvable, known := level(t, rows).Solvable(); solvable || known != dead {
			t.Errorf("%q: solvable %t, known %t", rows, solvable, known)
		}
	}
}

// The first fits 8x8 and the second does not.
var openLevels = []string{
	"@       | $ $ $  |        | $ $ $  |        |   ...  |   ...  |        ",
	"@          | $ $ $     |           | $ $ $     |           |       ... |       ... |           ",
}

func TestHardLevelsGiveUpWithABoundAndABestEffort(t *testing.T) {
	t.Parallel()
	for _, rows := range openLevels {
		in := level(t, rows)
		late := solver.New(solver.Config{}).Solve(t.Context(), in, time.Nanosecond)
		in.BestEffort = true
		full := solver.New(solver.Config{Memory: 1 << 20}).Solve(t.Context(), in, 0)
		if !strings.Contains(late.Error, "timed out") || !strings.Contains(full.Error, "memory") || !solves(in, full.FoundMoves) {
			t.Fatalf("%q got %+v and %+v", rows, late, full)
		}
		for _, result := range []solver.Result{late, full} {
			if result.Status != solver.GaveUp || result.LowerBound < 20 || result.LowerBound > len(full.FoundMoves) {
				t.Errorf("%q got %+v, and has a solution of %d moves", rows, result, len(full.FoundMoves))
			}
		}
	}
}

func TestSokobanBoundsHold(t *testing.T) {
	roomy, cramped, random := newSolver(t), solver.New(solver.Config{Memory: 100 << 10}), sample.New(26)
	gaveUp := 0
	for i := range 100 {
		in := random.Sokoban(5, 8+i%2, 3+(i+1)%2, 300)
		want, got := roomy.Solve(t.Context(), in, 0), cramped.Solve(t.Context(), in, 0)
		if got.Status == solver.GaveUp {
			gaveUp++
		}
		if got != want && (got.Status != solver.GaveUp || got.LowerBound > want.Length()) {
			t.Fatalf("%s got %+v, want %+v", sample.Lines(in), got, want)
		}
	}
	if gaveUp < 10 {
		t.Errorf("only %d searches gave up", gaveUp)
	}
}

func BenchmarkBoxoban(b *testing.B) {
	s, random := solver.New(solver.Config{}), sample.New(1)
	levels := make([]solver.Instance, 500)
	for i := range levels {
		levels[i] = random.Boxoban()
	}
	for i := 0; b.Loop(); i++ {
		s.Solve(b.Context(), levels[i%len(levels)], 0)
	}
}
