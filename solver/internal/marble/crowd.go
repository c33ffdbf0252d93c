package marble

import (
	"slices"

	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
)

// A piece is a marble: its cell times two, plus one if it is blue.
type piece uint16

// gone fills the places of dropped marbles, and sorts behind every other piece.
const gone piece = 0xFFFF

// pieces is the state of a crowd. It is kept sorted, which makes marbles of
// one colour interchangeable.
type pieces interface {
	[4]piece | [8]piece | [16]piece | [MaxMarbles]piece
}

// runways says where a marble that rolls alone ends up.
type runways struct {
	ends    [4][]uint16 // by direction and cell: the cell where it rests, or drops
	strides [4]int      // the difference between neighbouring cells
	queued  []uint8     // by end: marbles that came to rest in the tilt at hand
	tilts   []uint8     // by cell: about how many bring a marble to a hole, once surveyed
}

const drops = 0xFFFF

func (r *runways) load(t game.Task) {
	size := len(t.Cells)
	r.strides = [4]int{game.Down: t.Cols, game.Left: -1, game.Right: 1, game.Up: -t.Cols}
	r.queued = slices.Grow(r.queued[:0], size)[:size]
	for d := range game.Direction(4) {
		ends := slices.Grow(r.ends[d][:0], size)[:size]
		for i := range size {
			cell := i // the neighbour's end must be known first
			if r.strides[d] > 0 {
				cell = size - 1 - i
			}
			switch next, ok := d.Step(cell, t.Rows, t.Cols); {
			case !ok || t.Cells[next] == Wall:
				ends[cell] = uint16(cell)
			case t.Cells[next] == Hole:
				ends[cell] = drops
			default:
				ends[cell] = ends[next]
			}
		}
		r.ends[d] = ends
	}
}

// A crowd is the problem for any number of marbles on a board of any size.
type crowd[S pieces] struct {
	search  bfs.Search[S]
	runways *runways
}

func (c *crowd[S]) solve(t game.Task, r *runways, budget *game.Budget, answer *game.Answer) error {
	c.runways = r
	start, n := empty[S](), 0
	for cell, content := range t.Cells {
		if content == Red || content == Blue {
			start[n] = piece(cell)<<1 | piece(bit(content == Blue))
			n++
		}
	}
	if t.BestEffort {
		return c.solveOrGuess(t, start, budget, answer)
	}
	return c.search.Solve(c, start, &t, budget, answer)
}

func empty[S pieces]() (state S) {
	for i := range len(state) {
		state[i] = gone
	}
	return state
}

// Hash implements bfs.Problem.
func (*crowd[S]) Hash(state S) uint32 {
	var hash uint32
	for i := 0; i < len(state); i += 2 {
		hash = bfs.Mix(uint64(hash)<<32 | uint64(state[i])<<16 | uint64(state[i+1]))
	}
	return hash
}

// Expand implements bfs.Problem.
func (c *crowd[S]) Expand(state S, last game.Direction, steps *[4]bfs.Step[S]) int {
	marbles := len(state)
	for state[marbles-1] == gone {
		marbles--
	}
	n := 0
	for d := range game.Direction(4) {
		if d == last {
			continue
		}
		next, reds, lost := c.tilt(&state, marbles, d)
		if !lost && next != state {
			steps[n] = bfs.Step[S]{State: next, Hash: c.Hash(next), Move: d, Goal: reds == 0}
			n++
		}
	}
	return n
}

// tilt returns the state after a move, the reds left, and whether a blue dropped.
func (c *crowd[S]) tilt(state *S, marbles int, d game.Direction) (next S, reds int, lost bool) {
	ends, stride, queued := c.runways.ends[d], c.runways.strides[d], c.runways.queued
	next = empty[S]()
	for i := range marbles {
		if stride > 0 { // the marbles nearest the low side roll first
			i = marbles - 1 - i
		}
		end, blue := ends[(*state)[i]>>1], (*state)[i]&1
		if end == drops {
			lost = lost || blue == 1
			continue
		}
		next[i] = piece(int(end)-stride*int(queued[end]))<<1 | blue
		queued[end]++
		reds += int(blue ^ 1)
	}
	for i := range marbles {
		if end := ends[(*state)[i]>>1]; end != drops {
			queued[end] = 0
		}
		for j := i; j > 0 && next[j] < next[j-1]; j-- {
			next[j], next[j-1] = next[j-1], next[j]
		}
	}
	return next, reds, lost
}
