package pdb

import (
	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
)

const (
	// batch is the number of nodes expanded together. Most lookups miss the
	// cache, and the processor overlaps the misses of a batch. A larger one would
	// waste more on the nodes behind a solution.
	batch = 32
	// lanes is the number of fields in a vector. A kernel may touch that many past the end of a list.
	lanes     = 16
	childRoom = 4*batch + lanes
	// stackRoom is enough because a batch that makes nodes of some depth has
	// taken all others of that depth off the stack. Its odd lanes spread the columns over the cache.
	stackRoom = 4*batch*(maxBound+1) + 3*lanes
)

// An expander is a stack of nodes, and all that it takes to replace some by their children.
type expander struct {
	// stack has the alphabetically last node at the bottom.
	stack [fields][stackRoom]uint32
	// children is where a kernel makes them, since the stack still holds their parents.
	children [fields][childRoom]uint32
	vector   vectorScratch
	size     int

	kernel kernel
	tables *Tables
	pruner automaton.Automaton
	views  int

	// By blank and move: all ones if the move is legal, and its slide in each view.
	legal  [16][4]uint32
	slides [16][4][2]slide
	// steps has how far each move takes the blank, and images the mirror image of each cell.
	steps  [lanes]int32
	images [lanes]uint8

	candidates [4 * batch]candidate
}

// A kernel replaces the nodes from first to the top of the stack, at most a
// batch, by those of their children that the pruner and the tables allow. It returns their number.
type kernel func(e *expander, first int) int

// kernels lists those that this processor can run, the fastest first.
var kernels = append(vectorKernels(), expandPortably)

// orient prepares for some tables. A move spelled d is made in direction turn[d].
func (e *expander) orient(tables *Tables, turn [4]game.Direction) {
	g := tables.grid
	e.tables, e.views, e.legal = tables, g.views(), [16][4]uint32{}
	for blank := range g.Cells() {
		e.images[blank] = uint8(g.mirror(blank))
		for move, d := range turn {
			if from, ok := d.Step(blank, g.Rows, g.Cols); ok {
				e.legal[blank][move], e.steps[move] = ^uint32(0), int32(from-blank)
				e.slides[blank][move][0] = newSlide(from, blank)
				if g.mirrored() {
					e.slides[blank][move][1] = newSlide(g.mirror(from), g.mirror(blank))
				}
			}
		}
	}
}

// fields returns the number of a node's fields that are in use.
func (e *expander) fields() int { return firstView + e.views*viewFields }

func (e *expander) node(at int) (n node) {
	for field := range e.fields() {
		n[field] = e.stack[field][at]
	}
	return n
}

// plant leaves a node alone on the stack, and starts its path afresh.
func (e *expander) plant(n node) {
	at := cursor(n[cursorField])
	n[cursorField], n[pathLow], n[pathHigh] = uint32(newCursor(at.blank(), 0, at.state())), 0, 0
	for field := range n {
		e.stack[field][0] = n[field]
	}
	e.size = 1
}

// expand replaces a batch by its children, and returns the size of the batch.
func (e *expander) expand() int {
	parents := min(e.size, batch)
	first := e.size - parents
	e.size = first + e.kernel(e, first)
	return parents
}

// A candidate is a move from a node that the tables have not ruled out yet.
type candidate struct {
	parent uint16 // its position on the stack
	state  automaton.State
	move   game.Direction
	blank  uint8 // the parent's
	// entry is that of the view at hand, and byte the one that holds it.
	byte  uint8
	entry uint32
	after [2]struct {
		placement placement
		costs     costs
	}
	patterns [2]uint8
	// tile is the one that slides in the view at hand, and from its cell.
	tile, from uint8
}

// expandPortably is the kernel for any processor. Its loops keep an item by
// advancing an index instead of branching: the branch would be a coin toss.
func expandPortably(e *expander, first int) int {
	candidates := e.generate(first)
	for side := range e.views {
		candidates = e.admit(candidates, side)
	}
	for i := range candidates {
		e.makeChild(i, &candidates[i])
	}
	for field := range e.fields() {
		copy(e.stack[field][first:], e.children[field][:len(candidates)])
	}
	return len(candidates)
}

// generate lists the moves of the batch, alphabetically last first.
func (e *expander) generate(first int) []candidate {
	kept := uint32(0)
	for parent := first; parent < e.size; parent++ {
		at := cursor(e.stack[cursorField][parent])
		next, legal := &e.pruner[at.state()], &e.legal[at.blank()]
		for move := 3; move >= 0; move-- {
			c := &e.candidates[kept%(4*batch)]
			c.parent, c.state, c.move, c.blank = uint16(parent), next[move], game.Direction(move), uint8(at.blank())
			kept += legal[move] & bit(next[move] != automaton.Redundant)
		}
	}
	return e.candidates[:kept]
}

// viewColumns is one view's part of the stack.
type viewColumns [viewFields][stackRoom]uint32

func (e *expander) view(side int) *viewColumns {
	return (*viewColumns)(e.stack[firstView+side*viewFields:])
}

func (v *viewColumns) board(at uint16) Board {
	return Board(v[boardHigh][at])<<32 | Board(v[boardLow][at])
}

// admit keeps the candidates that one view still allows within the bound.
func (e *expander) admit(candidates []candidate, side int) []candidate {
	t, v := e.tables, e.view(side)
	side &= 1
	for i := range candidates {
		c := &candidates[i]
		board, slide := v.board(c.parent), &e.slides[c.blank%16][c.move%4][side]
		tile := board.Tile(int(slide.from))
		pattern := t.tiles.pattern[tile]
		moved := t.after(placement(v[firstPlacement+pattern][c.parent]), board, tile, slide)
		c.patterns[side], c.after[side].placement, c.tile, c.from = uint8(pattern), moved, uint8(tile), slide.from
	}
	// The rooms and the entries both miss the cache, and short loops have the most misses under way at once.
	for i := range candidates {
		c := &candidates[i]
		c.entry = t.entry(int(c.tile), c.after[side].placement, int(c.from))
	}
	for i, data := 0, t.data; i < len(candidates); i++ {
		candidates[i].byte = data[candidates[i].entry/8]
	}
	kept := uint32(0)
	for i := range candidates {
		c, into := &candidates[i], &candidates[kept]
		after := costs(v[costsField][c.parent]).after(uint32(c.patterns[side]), uint32(c.byte>>(c.entry%8)))
		*into = *c
		into.after[side].costs = after
		kept += bit(after >= 0)
	}
	return candidates[:kept]
}

func (e *expander) makeChild(i int, c *candidate) {
	slides, depth := &e.slides[c.blank%16][c.move%4], cursor(e.stack[cursorField][c.parent]).depth()
	move := game.Trail(c.move) << (2 * depth)
	e.children[cursorField][i] = uint32(newCursor(int(slides[0].from), depth+1, c.state))
	e.children[pathLow][i] = e.stack[pathLow][c.parent] | uint32(move)
	e.children[pathHigh][i] = e.stack[pathHigh][c.parent] | uint32(move>>32)
	for side := range e.views {
		parent, child := e.view(side), (*[viewFields][childRoom]uint32)(e.children[firstView+side*viewFields:])
		board := parent.board(c.parent).Slide(int(slides[side].from), int(slides[side].blank))
		child[boardLow][i], child[boardHigh][i] = uint32(board), uint32(board>>32)
		child[costsField][i] = uint32(c.after[side].costs)
		for field := firstPlacement; field < viewFields; field++ {
			child[field][i] = parent[field][c.parent]
		}
		child[firstPlacement+c.patterns[side]][i] = uint32(c.after[side].placement)
	}
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
