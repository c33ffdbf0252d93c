package shorten

import (
	"bytes"
	"encoding/binary"
	"flag"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/fewest/fewest/solver/internal/game"
)

var (
	fitRounds = flag.Int("fit", 0, "fit weights.bin further, for this many rounds")
	fitBoards = flag.Int("fit-boards", 8000, "the random boards of a round")
	fitWidth  = flag.Int("fit-width", 48, "the width of the beams that the fit learns from")
)

// TestFit improves the weights by policy iteration. Each round solves random
// boards with the weights so far, and fits them to the lengths that came out.
// An empty weights.bin starts it afresh.
func TestFit(t *testing.T) {
	if *fitRounds == 0 {
		t.Skip("-fit is not given")
	}
	f := newFit()
	// The first boards only settle the constants, which are not stored.
	f.learn(len(f.courses)*20, 1, 0)
	f.learn(len(f.courses)*40, decay, 0)
	for range *fitRounds {
		length, miss := f.learn(*fitBoards, decay, gradientSteps)
		t.Logf("mean length %.2f, off by %.2f", length, miss)
	}
	var file []byte
	for phase := range f.models {
		for _, weight := range f.models[phase].weights {
			file = binary.LittleEndian.AppendUint16(file, uint16(weight))
		}
	}
	if err := os.WriteFile("weights.bin", file, 0o644); err != nil {
		t.Fatal(err)
	}
}

const (
	// legMoves is how far a beam goes before a new one starts from one of its nodes.
	legMoves = 24
	// decay is the λ of TD(λ): how much a later leg's luck counts, against its forecast.
	decay = 0.3
	// damping is the share of a round's change that is made. All of it would swing to and fro.
	damping       = 0.6
	gradientSteps = 25
	// maxMiss caps an error, in moves. A beam that gets stuck says little about its board.
	maxMiss = 16
)

// A course is a grid and a blank's home to learn from.
type course struct {
	beam      beam
	blankHome int
	rankings  [phases]*ranking
	constants [phases]float64 // what a ranking leaves out of a forecast
}

type fit struct {
	random  *rand.Rand
	courses []*course
	terms   *pairTerms
	ties    [][]int
	weights [phases][weightCount]float64 // in moves
	models  [phases]model
	samples [phases][]sample
}

func newFit() *fit {
	f := &fit{random: rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE(weightsFile)), 0)), terms: newPairTerms(), ties: ties()}
	for phase := range phases {
		f.weights[phase][stepWeight] = 1
		for steps := range far {
			f.weights[phase][axisWeights+steps] = float64(steps*steps) / 5
		}
		if len(weightsFile) > 0 {
			for i, weight := range fitted()[phase].weights {
				f.weights[phase][i] = float64(weight) / oneMove
			}
		}
	}
	// Rows, columns and the blank's home. The usual boards count more than once.
	for _, c := range [][3]int{
		{5, 5, 24},
		{6, 6, 35},
		{7, 7, 48},
		{5, 5, 24},
		{6, 6, 35},
		{7, 7, 48},
		{7, 7, 48},
		{7, 7, 48},
		{5, 5, 11},
		{6, 6, 2},
		{7, 7, 24},
		{6, 6, 14},
		{8, 8, 63},
		{4, 9, 14},
		{3, 10, 29},
	} {
		next := &course{blankHome: c[2]}
		next.beam = beam{terrain: newTerrain(grid{c[0], c[1]}), rankings: func(phase int, _ uint8) *ranking { return next.rankings[phase] }}
		f.courses = append(f.courses, next)
	}
	f.publish()
	return f
}

// publish hands the weights to the searches.
func (f *fit) publish() {
	for phase := range phases {
		for i, weight := range f.weights[phase] {
			f.models[phase].weights[i] = int16(math.Round(weight * oneMove))
		}
		f.models[phase].layOut(f.terms)
		for _, c := range f.courses {
			c.rankings[phase] = newRanking(c.beam.terrain, &f.models[phase], uint8(c.blankHome))
		}
	}
}

// learn does one round, and returns the mean length of its solutions and the mean error of its forecasts.
func (f *fit) learn(boards int, decay float64, iterations int) (length, miss float64) {
	for i := range boards {
		length += float64(f.solve(i%len(f.courses), decay)) / float64(boards)
	}
	count := 0
	for phase, samples := range f.samples {
		misses := make([]float64, len(samples))
		for i, s := range samples {
			misses[i] = s.length - s.terms.sum(&f.weights[phase])
		}
		centre(samples, misses)
		for i := range misses {
			misses[i] = min(max(misses[i], -maxMiss), maxMiss)
			miss, count = miss+math.Abs(misses[i]), count+1
		}
		for i, change := range regress(samples, misses, f.ties, iterations) {
			f.weights[phase][i] += damping * change
		}
		for i, s := range samples {
			misses[i] = s.length - s.terms.sum(&f.weights[phase])
		}
		for course, mean := range centre(samples, misses) {
			f.courses[course].constants[phase] = mean
		}
		f.samples[phase] = nil
	}
	f.publish()
	return length, miss / float64(count)
}

// solve takes a random board to its goal leg by leg, keeps a sample of each leg, and returns the length.
func (f *fit) solve(course int, decay float64) (moves int) {
	type leg struct {
		phase       int
		terms       terms
		moves       int
		first, best float64 // the forecasts at its start and at its end
	}
	c := f.courses[course]
	b := &c.beam
	forecast := func(at board) float64 {
		return termsOf(b.terrain, f.terms, at).sum(&f.weights[b.phase]) + c.constants[b.phase]
	}
	from, to := randomTask(f.random, b.grid, c.blankHome)
	if f.random.IntN(4) > 0 {
		from = f.leadAway(b.grid, to)
	}
	at := newBoard(b.grid, from, to)
	var legs []leg
	for nearest, idle := math.MaxInt, 0; idle < 3 && at.distance() > 0; idle++ {
		b.start(at, *fitWidth, math.MaxInt32)
		next := leg{phase: b.phase, terms: termsOf(b.terrain, f.terms, at), first: forecast(at)}
		for !b.over() && (b.depth() < legMoves || !b.between()) {
			b.step()
		}
		if b.to.size == 0 {
			break
		}
		at = b.boardAt(b.to.nearest.index)
		if !b.over() {
			at = b.boardAt(b.bestNode())
			next.best = forecast(at)
		}
		if at.distance() < nearest {
			nearest, idle = at.distance(), 0
		}
		next.moves, moves = b.depth(), moves+b.depth()
		legs = append(legs, next)
	}
	var surprise float64
	for _, leg := range slices.Backward(legs) {
		length := float64(leg.moves) + leg.best + decay*surprise
		surprise = length - leg.first
		f.samples[leg.phase] = append(f.samples[leg.phase], sample{course, leg.terms, length})
	}
	return moves
}

// leadAway returns tiles some way from a goal, by moves that mostly add to the
// distance. A wide beam holds such boards, where a narrow one has only got into hard ones.
func (f *fit) leadAway(g grid, goal []byte) []byte {
	tiles, last := goal, game.Direction(f.random.IntN(4))
	stray := 0.02 + 0.2*f.random.Float64()
	for moves, distance := legMoves+f.random.IntN(4*g.cells()), 0; moves > 0; {
		d := game.Direction(f.random.IntN(4))
		if _, ok := d.Step(bytes.IndexByte(tiles, 0), g.rows, g.cols); !ok || d == last.Opposite() {
			continue
		}
		next := g.after(tiles, []game.Direction{d})
		if now := newBoard(g, next, goal).distance(); now > distance || f.random.Float64() < stray {
			tiles, last, distance, moves = next, d, now, moves-1
		}
	}
	return tiles
}

func (b *beam) bestNode() (best int) {
	score := func(i int) int32 { return b.to.blocks[i/blockNodes].nodes[i%blockNodes].score }
	for i := range b.to.size {
		if score(i) < score(best) {
			best = i
		}
	}
	return best
}

func (b *beam) boardAt(i int) board {
	block := b.to.blocks[i/blockNodes]
	at := board{grid: b.grid, blank: int(block.nodes[i%blockNodes].blank)}
	for _, s := range block.board(i % blockNodes)[:b.cells()] {
		at.homes = append(at.homes, s.home)
	}
	return at
}
