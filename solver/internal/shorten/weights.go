package shorten

import (
	_ "embed"
	"encoding/binary"
	"sync"
)

// The forecast of a board's length is a sum of weights: some for each tile, by
// where it is and where its home is, and one for each two cells that are near
// each other, by the ways that their tiles have to go. The pairs see what
// Manhattan distance misses: tiles that block each other, tiles that can travel
// together, finished tiles in the way, and walls.
//
// TestFit fits the weights to searches of random boards, and writes the file.
//
//go:embed weights.bin
var weightsFile []byte

// oneMove is the weight of one move.
const oneMove = 128

// What matters changes as a board nears its goal, so each of these phases has
// its own weights. A phase ends at this Manhattan distance for every ten cells.
var phaseEnds = [...]int{0, 7, 13, 21, 32}

const phases = len(phaseEnds)

func phaseOf(distance, cells int) (phase int) {
	for phase+1 < phases && 10*distance > phaseEnds[phase+1]*cells {
		phase++
	}
	return phase
}

// A heading is the way from a tile to its home, cut to reach cells on each axis.
type heading uint8

const (
	reach = 3
	side  = 2*reach + 1

	blankHeading heading = side * side
	wallHeading          = blankHeading + 1 // of any place off the grid
	headings             = int(wallHeading) + 1
)

func headingOf(o offset) heading {
	cut := func(n int) int { return min(max(n, -reach), reach) + reach }
	return heading(cut(o.down)*side + cut(o.right))
}

func (h heading) offset() offset { return offset{int(h)/side - reach, int(h)%side - reach} }

// A symmetry is one of the eight ways to turn and flip the grid.
type symmetry uint8

const symmetries symmetry = 8

func (s symmetry) offset(o offset) offset {
	if s&1 != 0 {
		o.down = -o.down
	}
	if s&2 != 0 {
		o.right = -o.right
	}
	if s&4 != 0 {
		o.down, o.right = o.right, o.down
	}
	return o
}

func (s symmetry) heading(h heading) heading {
	if h >= blankHeading {
		return h
	}
	return headingOf(s.offset(h.offset()))
}

// gaps lists how the cells of a pair can lie, up to symmetry, and nearby lists every way.
var (
	gaps   = [...]offset{{0, 1}, {1, 1}, {0, 2}}
	nearby = [...]offset{
		{0, 1},
		{1, 0},
		{1, 1},
		{1, -1},
		{0, 2},
		{2, 0},
		{0, -1},
		{-1, 0},
		{-1, -1},
		{-1, 1},
		{0, -2},
		{-2, 0},
	}
)

// far is where the tables of distances end.
const far = 10

// Where each table starts among the weights of a phase.
const (
	stepWeight    = 0                             // for each step of Manhattan distance
	axisWeights   = stepWeight + 1                // by the distance along one axis
	travelWeights = axisWeights + far             // by the distances along both
	cornerWeights = travelWeights + far*far       // by the walls at a tile's home, and its distance
	remoteWeights = cornerWeights + 3*far         // by how far its home is from the blank's, and its distance
	blankWeights  = remoteWeights + far*(reach+1) // by the blank's distances from its home
	pairWeights   = blankWeights + far*far        // by gap and both headings
	weightCount   = pairWeights + len(gaps)*headings*headings
)

// weights are those of one phase.
type weights [weightCount]int16

// tileTerms calls add with each weight that counts for the tile in a cell, and how often it does.
func (g grid) tileTerms(cell, home, blankHome int, add func(index, times int)) {
	way := g.span(cell, home)
	short, long := min(abs(way.down), abs(way.right), far-1), min(max(abs(way.down), abs(way.right)), far-1)
	if home == blankHome {
		add(blankWeights+short*far+long, 1)
		return
	}
	walls := 0
	if row := home / g.cols; row == 0 || row == g.rows-1 {
		walls++
	}
	if col := home % g.cols; col == 0 || col == g.cols-1 {
		walls++
	}
	add(stepWeight, way.length())
	add(axisWeights+short, 1)
	add(axisWeights+long, 1)
	add(travelWeights+short*far+long, 1)
	add(cornerWeights+walls*far+min(way.length(), far-1), 1)
	add(remoteWeights+min(g.span(home, blankHome).length(), far-1)*(reach+1)+min(way.length(), reach), 1)
}

// pairTerms holds the index of the weight for a heading, a nearby place, and the heading there.
type pairTerms [headings][len(nearby)][headings]uint16

func newPairTerms() *pairTerms {
	terms := new(pairTerms)
	for place, o := range nearby {
		gap, turn := gapOf(o)
		for a := range heading(headings) {
			for b := range heading(headings) {
				terms[a][place][b] = uint16(pairIndex(gap, turn.heading(a), turn.heading(b)))
			}
		}
	}
	return terms
}

func pairIndex(gap int, a, b heading) int {
	return pairWeights + (gap*headings+int(a))*headings + int(b)
}

// gapOf returns the gap that a symmetry makes of a nearby place.
func gapOf(o offset) (gap int, turn symmetry) {
	for turn.offset(o) != gaps[gap] {
		gap = (gap + 1) % len(gaps)
		if gap == 0 {
			turn++
		}
	}
	return gap, turn
}

// A model is the weights of a phase, with the pairs laid out for the search.
type model struct {
	weights weights
	// pairs has what a tile adds to a pair, over the blank in its place. Its
	// rows are a power of two long, which saves the checks of bounds.
	pairs [64][len(nearby)][64]int16
}

func (m *model) layOut(terms *pairTerms) {
	for a := range blankHeading {
		for place := range nearby {
			for b := range headings {
				m.pairs[a][place][b] = m.weights[terms[a][place][b]] - m.weights[terms[blankHeading][place][b]]
			}
		}
	}
}

var fitted = sync.OnceValue(func() *[phases]model {
	models, terms, file := new([phases]model), newPairTerms(), weightsFile
	for phase := range models {
		for i := range weightCount {
			models[phase].weights[i], file = int16(binary.LittleEndian.Uint16(file)), file[2:]
		}
		models[phase].layOut(terms)
	}
	return models
})
