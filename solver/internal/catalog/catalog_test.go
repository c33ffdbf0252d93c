package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pattern"
)

var unturned = [4]game.Direction{game.Down, game.Left, game.Right, game.Up}

func build(t *testing.T, rows, cols int, size Size) *Tables {
	t.Helper()
	layout := NewLayout(rows, cols, size)
	data := make([]byte, layout.Bytes())
	if err := layout.Build(t.Context(), data, pattern.BuildOptions{Threads: 2}); err != nil {
		t.Fatal(err)
	}
	return layout.With(data)
}

// A state is a board and the cell of its blank.
type state struct {
	board Board
	blank int
}

func solved(t *Tables, blank int) state {
	goal := state{blank: blank}
	for cell := range t.shape.All.Cells() {
		goal.board[cell] = uint8(cell)
	}
	return goal
}

func (s state) move(shape pattern.Shape, d game.Direction) (state, bool) {
	next, ok := d.Step(s.blank, shape.Rows, shape.Cols)
	if ok {
		s.board[s.blank], s.board[next], s.blank = s.board[next], s.board[s.blank], next
	}
	return s, ok
}

// distances searches outwards from the goal until it has met every board, or this many.
func distances(t *Tables, blank, most int) (states []state, distance map[state]int) {
	states, distance = []state{solved(t, blank)}, map[state]int{solved(t, blank): 0}
	for i := 0; i < len(states) && len(states) < most; i++ {
		for d := range game.Direction(4) {
			next, ok := states[i].move(t.shape, d)
			if _, seen := distance[next]; ok && !seen {
				states, distance[next] = append(states, next), distance[states[i]]+1
			}
		}
	}
	return states, distance
}

func TestNoPartitionOverestimates(t *testing.T) {
	for _, c := range []struct{ rows, cols, tiles, boards, stride int }{
		{3, 2, 5, 360, 1},
		{3, 2, 2, 360, 1},
		{4, 2, 3, 20_160, 1},
		{4, 2, 6, 20_160, 3},
		{3, 3, 3, 181_440, 61},
		{3, 3, 6, 181_440, 61},
		{4, 3, 4, 30_000, 41},
	} {
		t.Run(fmt.Sprintf("%dx%d by %d", c.rows, c.cols, c.tiles), func(t *testing.T) {
			t.Parallel()
			tables := build(t, c.rows, c.cols, Size{Tiles: c.tiles, Tables: 8})
			for blank, partitions := range tables.partitions {
				if partitions == nil {
					continue
				}
				states, distance := distances(tables, blank, c.boards)
				for i := 0; i < len(states); i += c.stride {
					checkEstimates(t, tables, tables.goals[blank](), states[i], distance[states[i]])
				}
			}
		})
	}
}

func checkEstimates(t *testing.T, tables *Tables, g *goal, s state, distance int) {
	t.Helper()
	costs := make([]int, len(g.patterns))
	for p := range costs {
		var err error
		if _, costs[p], err = tables.place(&g.patterns[p], &s.board, s.blank); err != nil {
			t.Fatal(err)
		}
	}
	for _, patterns := range g.partitions {
		estimate := 0
		for _, p := range patterns {
			estimate += costs[p]
		}
		// One pattern that has every tile is exact.
		if estimate > distance || (distance-estimate)%2 != 0 || len(patterns) == 1 && estimate != distance {
			t.Fatalf("%v is %d moves from the goal with blank %d, and estimated at %d", s.board, distance, g.blank, estimate)
		}
	}
}

func TestEveryGoalOfEveryShapeIsPartitioned(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow under an emulator")
	}
	t.Parallel()
	fingerprint := crc32.NewIEEE()
	for _, shape := range [][2]int{{9, 2}, {10, 2}, {11, 2}, {12, 2}, {6, 3}, {7, 3}, {8, 3}, {5, 4}, {6, 4}, {5, 5}} {
		for _, size := range []Size{Small, Large} {
			l := NewLayout(shape[0], shape[1], size)
			if l.Bytes() > 1e9 {
				t.Errorf("%v takes %d bytes", shape, l.Bytes())
			}
			for cell := range l.shape.All.Cells() {
				first := slices.MinFunc(l.symmetries, func(a, b symmetry) int { return int(a[cell]) - int(b[cell]) })[cell]
				checkPartitions(t, l, int(first))
			}
			for _, table := range l.tables {
				fmt.Fprint(fingerprint, table.Home, table.Blank, l.tableBytes(table.Home.Size()), table.Rooms[len(table.Rooms)/2])
			}
		}
	}
	if got := fingerprint.Sum32(); got != 0x99fd26f {
		t.Errorf("the layouts have changed to %#x: give the stored tables new names, or old files will be misread", got)
	}
}

func checkPartitions(t *testing.T, l *Layout, blank int) {
	t.Helper()
	if len(l.partitions[blank]) == 0 {
		t.Errorf("%dx%d has no partition for blank %d", l.shape.Rows, l.shape.Cols, blank)
	}
	for _, p := range l.partitions[blank] {
		covered, cells := pattern.Set(1)<<blank, 1
		for _, home := range p.homes {
			covered, cells = covered|home, cells+home.Size()
		}
		if covered != l.shape.All || cells != l.shape.All.Size() {
			t.Fatalf("%b is no partition for blank %d", p.homes, blank)
		}
	}
}

func TestRanksCountTheLowerSets(t *testing.T) {
	set := pattern.Set(1)<<maxTiles - 1
	for want := range uint32(10_000) {
		if got := rank(set); got != want || set.Size() != maxTiles {
			t.Fatalf("%b has rank %d, want %d", set, got, want)
		}
		set = nextOfSize(set)
	}
}

func TestEntriesCountThePlacementsInOrder(t *testing.T) {
	for _, c := range []struct{ cells, tiles int }{{7, 1}, {7, 2}, {8, 3}, {12, 4}, {12, 5}, {8, 6}, {12, 6}} {
		x, next := newNumbering(c.cells, c.tiles), uint32((maxTiles-c.tiles)*(MaxCells-c.tiles))
		var place func(at placement, taken pattern.Set)
		place = func(at placement, taken pattern.Set) {
			tile := taken.Size()
			for cell := 0; cell < c.cells && tile < c.tiles; cell++ {
				if !taken.Has(cell) {
					place(at|placement(cell)<<(cellBits*tile), taken|1<<cell)
				}
			}
			if tile == c.tiles {
				if got := x.number(at.withMissing(tile)); got != next {
					t.Fatalf("%v: placement %#x has entry %d, want %d", c, at, got, next)
				}
				next++
			}
		}
		place(0, 0)
	}
}

// begin starts a search of a board that is some random steps from the goal.
func begin(t *testing.T, tables *Tables, seed uint64, steps int, poll func() error) (s *Search, estimate int) {
	t.Helper()
	at, random := solved(tables, 0), rand.New(rand.NewPCG(seed, 0))
	for range steps {
		at, _ = at.move(tables.shape, game.Direction(random.IntN(4)))
	}
	s = &Search{Poller: &game.Poller{Poll: poll, Every: game.PollEvery}}
	estimate, err := s.Start(tables, at.board, 0, unturned, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s, estimate
}

// useExpander makes a search go on with another of the expanders.
func (s *Search) useExpander(i int) {
	s.expander = expanders[i](&s.course)
	s.expander.follow(s.goal, s.selection)
}

func TestExpandersAgree(t *testing.T) {
	t.Parallel()
	if len(expanders) == 1 {
		t.Skip("only the expander in Go runs here")
	}
	// Six tiles use every bit of a placement, and 5x5 has every cell and symmetry, and five patterns.
	widest := 0
	for _, tables := range []*Tables{build(t, 4, 3, Size{Tiles: 6, Tables: 4}), build(t, 5, 5, Size{Tiles: 5, Tables: 4})} {
		for seed := range uint64(6) {
			s, estimate := begin(t, tables, seed, 400, nil)
			s.pruner = automaton.Long()
			s.Reserve(int(seed % 2))
			var want map[uint16]level
			for i := range expanders {
				s.useExpander(i)
				got := levelsOf(t, s, estimate+8)
				if i > 0 && !maps.Equal(got, want) {
					t.Fatalf("%v: expander %d makes the levels\n%v\nand expander 0\n%v", s.board, i, got, want)
				}
				want = got
			}
			for _, l := range want {
				widest = max(widest, l.nodes)
			}
		}
	}
	if widest < 500 {
		t.Errorf("the widest level has %d nodes, too few to overflow a batch", widest)
	}
}

// A level sums up the nodes of one depth, in the order in which they are expanded.
type level struct {
	nodes int
	sum   uint32
}

// levelsOf searches a bound until it has met a solution or no node is left. Expanders take batches of
// different sizes, so where there is a solution it leaves out the nodes behind it.
func levelsOf(t *testing.T, s *Search, bound int) map[uint16]level {
	t.Helper()
	s.scheduleRefunds(s.reserve, bound)
	if open, err := s.descend("", bound); !open {
		t.Fatal(err)
	}
	var nodes []node
	end := "Z"
	for path, left, ok := s.expander.front(); ok; path, left, ok = s.expander.front() {
		if left == 0 {
			end = path.Spell(bound)
			break
		}
		before := len(nodes)
		nodes = s.expander.batch(nodes)
		if got := s.expander.expand(); got != len(nodes)-before {
			t.Fatalf("%d nodes were expanded, of a batch of %d", got, len(nodes)-before)
		}
	}
	levels := map[uint16]level{}
	for _, n := range nodes {
		if game.Trail(n.path).Spell(bound-int(n.left)) < end {
			n.tiles[n.blank] = 0
			text, l := fmt.Append(nil, n), levels[n.left]
			levels[n.left] = level{l.nodes + 1, crc32.Update(l.sum, crc32.IEEETable, text)}
		}
	}
	return levels
}

// firstSolution always takes the first move that brings the board nearer.
func firstSolution(shape pattern.Shape, s state, distance map[state]int) string {
	for d := game.Direction(0); distance[s] > 0; d++ {
		if next, ok := s.move(shape, d); ok && distance[next] < distance[s] {
			return game.Letters[d:d+1] + firstSolution(shape, next, distance)
		}
	}
	return ""
}

// The farthest boards of 4x2 need more moves than a trail holds.
func TestEachExpanderFindsTheFirstShortestSolution(t *testing.T) {
	t.Parallel()
	tables := build(t, 4, 2, Size{Tiles: 3, Tables: 8})
	for _, blank := range []int{0, 2} {
		states, distance := distances(tables, blank, 20_160)
		for i := len(states) - 1; i >= 0; i -= 200 {
			want := firstSolution(tables.shape, states[i], distance)
			for e := range expanders {
				s := &Search{Poller: &game.Poller{Poll: func() error { return nil }, Every: game.PollEvery}}
				estimate, err := s.Start(tables, states[i].board, blank, unturned, nil)
				s.useExpander(e)
				for bound := min(estimate, len(want)); bound <= len(want); bound += 2 {
					got, stopped := s.Within("", bound, automaton.Long())
					if err := errors.Join(err, stopped); err != nil || got.Found != (bound == len(want)) || got.Path != want && got.Found {
						t.Fatalf("%v within %d: got %+v (%v), want %s", states[i].board, bound, got, err, want)
					}
				}
			}
		}
	}
}

func TestTuneForeseesTheNodes(t *testing.T) {
	t.Parallel()
	nodes := 0.0
	s, estimate := begin(t, build(t, 6, 3, Small), 1, 100_000, func() error { nodes += game.PollEvery; return nil })
	bound := estimate + 12
	picks, foreseen, err := s.Tune(bound, 1e8)
	if err == nil {
		_, err = s.Start(s.tables, s.board, 0, unturned, picks)
	}
	nodes = 0
	if outcome, _ := s.Within("", bound, automaton.Long()); err != nil || outcome.Found || nodes < foreseen/2 || nodes > foreseen*2 {
		t.Errorf("%g nodes were foreseen, and %g searched (found: %v, %v)", foreseen, nodes, outcome.Found, err)
	}
}

func TestDamageIsNoticed(t *testing.T) {
	layout := NewLayout(3, 3, Size{Tiles: 4, Tables: 4})
	tables := layout.With(bytes.Repeat([]byte{0xff}, layout.Bytes()))
	states, _ := distances(tables, 0, 5000)
	if _, err := new(Search).Start(tables, states[len(states)-1].board, 0, unturned, nil); !errors.Is(err, pattern.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}
