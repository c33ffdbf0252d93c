package shorten

import (
	"bytes"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/fewest/fewest/solver/internal/game"
)

// solves plays moves with no trust in them.
func solves(g grid, tiles, goal []byte, moves string) bool {
	tiles = bytes.Clone(tiles)
	for _, letter := range []byte(moves) {
		blank := bytes.IndexByte(tiles, 0)
		next, ok := game.Direction(bytes.IndexByte([]byte(game.Letters), letter)).Step(blank, g.rows, g.cols)
		if !ok {
			return false
		}
		tiles[blank], tiles[next] = tiles[next], 0
	}
	return bytes.Equal(tiles, goal)
}

// after returns a stop that allows this many steps.
func after(steps int) func() bool {
	return func() bool {
		steps--
		return steps < 0
	}
}

var roomy = Limits{Memory: 1 << 30}

func TestEveryShapeHasASolutionAtOnceAndAfterwards(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow under an emulator")
	}
	random := rand.New(rand.NewPCG(1, 0))
	for rows := 1; rows <= maxCells; rows++ {
		for cols := 1; rows*cols <= maxCells; cols++ {
			g := grid{rows, cols}
			for i := range 2 + 300/g.cells() {
				tiles, goal := randomTask(random, g, random.IntN(g.cells()))
				s := New(rows, cols, tiles, goal)
				if i == 0 && random.IntN(4) == 0 {
					s.Run(roomy, after(1500))
				}
				if !solves(g, tiles, goal, s.Moves()) {
					t.Fatalf("%s does not solve %dx%d %v with the goal %v", s.Moves(), rows, cols, tiles, goal)
				}
			}
		}
	}
}

func TestChangesAddUpToTheScoreThatWasFitted(t *testing.T) {
	random, pairs := rand.New(rand.NewPCG(2, 0)), newPairTerms()
	for _, g := range []grid{{2, 2}, {5, 5}, {3, 14}, {10, 10}} {
		for phase := range phases {
			var weights [weightCount]float64
			for i, weight := range fitted()[phase].weights {
				weights[i] = float64(weight)
			}
			blankHome := random.IntN(g.cells())
			r := newRanking(newTerrain(g), &fitted()[phase], uint8(blankHome))
			tiles, goal := randomTask(random, g, blankHome)
			for range 200 {
				before, d := newBoard(g, tiles, goal), game.Direction(random.IntN(4))
				from := r.steps[before.blank][d]
				if from == r.wall() {
					continue
				}
				tiles = g.after(tiles, []game.Direction{d})
				moved := newBoard(g, tiles, goal)
				var s, next squares
				r.spread(before, &s)
				r.spread(moved, &next)
				want := int32(termsOf(r.terrain, pairs, moved).sum(&weights) - termsOf(r.terrain, pairs, before).sum(&weights))
				if change, scores := r.change(&s, from, uint8(before.blank)), r.score(&next)-r.score(&s); change != want || scores != want {
					t.Fatalf("%v: a move changes the score by %d and %d, not %d", g, change, scores, want)
				}
			}
		}
	}
}

func TestSlicesFindWhatOneRunFinds(t *testing.T) {
	g := grid{6, 6}
	tiles, goal := randomTask(rand.New(rand.NewPCG(3, 0)), g, 14)
	whole, sliced := New(g.rows, g.cols, tiles, goal), New(g.rows, g.cols, tiles, goal)
	first := whole.Len()
	whole.Run(roomy, after(2100))
	for range 300 {
		sliced.Run(roomy, after(7))
	}
	if whole.Moves() != sliced.Moves() || 3*whole.Len() > 2*first {
		t.Errorf("from %d moves, one run came to %d and slices to %d", first, whole.Len(), sliced.Len())
	}
}

// The limit guards the weights: Manhattan distance and conflicts come to 1.6.
func TestNarrowBeamsComeNearManhattanDistance(t *testing.T) {
	random, g := rand.New(rand.NewPCG(4, 0)), grid{7, 7}
	moves, distance := 0, 0
	for range 5 {
		tiles, goal := randomTask(random, g, g.cells()-1)
		s := New(g.rows, g.cols, tiles, goal)
		for s.attempts < 3 || s.attempt != nil {
			s.Run(roomy, after(1))
		}
		moves, distance = moves+s.Len(), distance+s.least
	}
	if ratio := float64(moves) / float64(distance); ratio > 1.52 {
		t.Errorf("the solutions are %.2f times Manhattan distance", ratio)
	}
}

func TestRunEndsAtTheLowerBound(t *testing.T) {
	// One of the two hardest 3x3 boards.
	s := New(3, 3, []byte{8, 6, 7, 2, 5, 4, 3, 0, 1}, []byte{1, 2, 3, 4, 5, 6, 7, 8, 0})
	s.Run(Limits{Memory: 1 << 30, Least: 31}, after(math.MaxInt))
	if s.Len() != 31 {
		t.Errorf("got %d moves", s.Len())
	}
}

func TestMemoryBoundsTheWidth(t *testing.T) {
	const memory = 3 << 20
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	g := grid{5, 5}
	tiles, goal := randomTask(rand.New(rand.NewPCG(5, 0)), g, 0)
	fitted()
	s, before := New(g.rows, g.cols, tiles, goal), live()
	for s.repeats < 2 {
		s.Run(Limits{Memory: memory}, after(200))
		if live()-before > memory {
			t.Fatalf("a beam of %d holds %d bytes", s.beam.width, live()-before)
		}
	}
}
