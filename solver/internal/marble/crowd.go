package marble

import (
	"math/bits"
	"slices"

	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
)

// maxWords holds MaxMarbles on a board with the most runways.
const maxWords = 8

// words is the state of a crowd: a lineup, packed, and a phase in the top bits of the last word.
type words interface {
	[1]uint64 | [2]uint64 | [3]uint64 | [4]uint64 | [6]uint64 | [maxWords]uint64
}

// A phase says what a state's lineup stands for, and so which tilts lead on.
type phase uint64

const (
	// dropped plus a direction: that tilt has dropped a red, and left the
	// marbles at that end of their runways. Each of the other three may be of use.
	dropped phase = 0
	// turning plus an axis: any position with this lineup on the axis, along which the next tilt must be.
	turning phase = 4
	// starting has no lineup, since the tracks have both.
	starting phase = 6

	phaseShift = 61
)

// axis returns that of the phase's lineup.
func (ph phase) axis() axis {
	if ph < turning {
		return axisOf(game.Direction(ph - dropped))
	}
	return axis(ph-turning) % 2
}

// A packing says how a board's pieces fill words, from the lowest bits on.
type packing struct {
	bits, perWord int
}

func newPacking(ts *tracks) packing {
	width := bits.Len(uint(max(len(ts[sideways].runways), len(ts[upright].runways))-1)) + 1
	return packing{bits: width, perWord: 64 / width}
}

// holds reports whether this many words have room for these marbles and a phase.
func (p packing) holds(words, marbles int) bool {
	return (words-1)*p.perWord+phaseShift/p.bits >= marbles
}

// A crowd is the problem for any number of marbles on a board of any size.
type crowd[S words] struct {
	search bfs.Search[S]
	tracks *tracks
	packing
	// tilts has, by axis and runway, about how many bring a marble to a hole. Only a guess needs it.
	tilts [2][]uint8

	// Expand works in these.
	unpacked, turned, next lineup
}

func (c *crowd[S]) solve(t *game.Task, ts *tracks, budget *game.Budget, answer *game.Answer) error {
	c.tracks, c.packing = ts, newPacking(ts)
	var start S
	c.pack(&start, starting, nil)
	if t.BestEffort {
		return c.solveOrGuess(t, start, budget, answer)
	}
	return c.search.Solve(c, start, t, budget, answer)
}

func (c *crowd[S]) pack(state *S, ph phase, pieces []piece) {
	for i := range len(*state) {
		var word uint64
		n := min(len(pieces), c.perWord)
		for _, p := range slices.Backward(pieces[:n]) {
			word = word<<(c.bits&63) | uint64(p)
		}
		(*state)[i], pieces = word, pieces[n:]
	}
	(*state)[len(*state)-1] |= uint64(ph) << phaseShift
}

func (c *crowd[S]) unpack(state S, into *lineup) phase {
	last := len(state) - 1
	ph := phase(state[last] >> phaseShift)
	state[last] &= 1<<phaseShift - 1
	count, width := uint(0), c.bits&63
	for i := range len(state) {
		for word := state[i]; word != 0; word >>= width {
			into.pieces[count%MaxMarbles] = piece(word & (1<<width - 1))
			count++
		}
	}
	into.count = int(count)
	return ph
}

// Hash implements bfs.Problem.
func (*crowd[S]) Hash(state S) uint32 {
	var hash uint64
	for i := range len(state) {
		const odd = 0xBF58476D1CE4E5B9 // from SplitMix64
		hash = (hash ^ hash>>32 ^ state[i]) * odd
	}
	return bfs.Mix(hash)
}

// Expand implements bfs.Problem.
func (c *crowd[S]) Expand(state S, _ game.Direction, steps *[4]bfs.Step[S]) int {
	// lineups has one for each axis that is worth a tilt.
	var lineups [2]*lineup
	idle := bfs.NoMove
	switch ph := c.unpack(state, &c.unpacked); {
	case ph == starting:
		lineups = [2]*lineup{&c.tracks[sideways].start, &c.tracks[upright].start}
	case ph >= turning:
		lineups[ph.axis()] = &c.unpacked
	default:
		idle = game.Direction(ph - dropped)
		a := ph.axis()
		c.tracks[a].turn(&c.unpacked, endOf(idle), &c.turned)
		lineups[a], lineups[a.other()] = &c.unpacked, &c.turned
	}
	n := 0
	for d := range game.Direction(4) {
		if from := lineups[axisOf(d)]; from != nil && d != idle {
			n += c.tilt(from, d, &steps[n])
		}
	}
	return n
}

// tilt writes the step of a move, unless that loses a blue, and returns the number of steps written.
func (c *crowd[S]) tilt(from *lineup, d game.Direction, step *bfs.Step[S]) int {
	a, end := axisOf(d), endOf(d)
	ph := turning + phase(a.other())
	step.Move, step.Goal = d, false
	if turned := c.tracks[a].turn(from, end, &c.next); !turned {
		if lost := c.tracks[a].drop(from, end, &c.next); lost {
			return 0
		}
		ph, step.Goal = dropped+phase(d), !slices.ContainsFunc(c.next.all(), func(p piece) bool { return !p.blue() })
	}
	c.pack(&step.State, ph, c.next.all())
	step.Hash = c.Hash(step.State)
	return 1
}
