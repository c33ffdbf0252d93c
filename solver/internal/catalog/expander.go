package catalog

import (
	"slices"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
)

const (
	// batch is the number of nodes expanded together. Many lookups miss the
	// cache, and the processor overlaps the misses of a batch.
	batch       = 128
	maxChildren = 4 * batch
)

// A position is a board and what its path means for pruning.
type position struct {
	tiles [32]uint8 // by cell; the blank's cell holds nothing of meaning
	state automaton.State
	left  uint16 // moves until the bound
	blank uint8
}

// A node fills two cache lines, and its placements one vector.
type node struct {
	placements [slots]placement
	position
	slack slack
	// path is a game.Trail. The next move is worth digit,
	// which is zero once the path is full.
	path, digit uint64
}

// An expander holds the nodes that are still to expand, and expands them.
//
// Most of its tables are laid out for vector instructions: a column for each
// field, with an element for each of up to 32 tiles or cells.
type expander struct {
	// Nodes stay where they are made, and the lists hold their positions.
	nodes   []node
	stack   []uint32 // alphabetically last at the bottom
	parents []uint32 // the batch at hand
	free    []uint32

	data    []byte
	indexer *indexer
	rooms   roomIndex
	pruner  automaton.Automaton
	exits   [32]exits // by the blank's cell
	// steps is what a move adds to the cell of the tile that slides, by
	// 4×symmetry+move. The first symmetry is the board's own frame.
	steps [32]placement

	layers []layer
	// What a move does to the placements of a node, by slot. A tile that is not
	// in a slot's pattern has a shift of 32 there, which makes the step vanish.
	slotSteps  [4][slots]placement  // by move
	slotShifts [32][slots]uint32    // by tile
	slotCosts  [32][slots]placement // by tile: costUnit where it is in the pattern

	// refunds is what a node's slack gains, by its moves left. It is empty unless the search keeps a reserve.
	refunds []slack

	kernels kernelSet
	// The Go kernels keep the children here, and the others in vector.
	children [maxChildren]child
	probes   [maxChildren]probe
	vector   vectorScratch //nolint:unused // the assembly reads it
}

// exits describes the four moves from a cell, alphabetically last first.
type exits struct {
	legal [4]uint32 // all ones or zero
	// cells has, in every fourth byte, the cell that a move goes to: in the first
	// half if it is under 16, else less 16 in the second. The rest is 0x80.
	cells [32]uint8
	_     [16]uint8
}

// A layer says how to look up a move in one partition.
type layer struct {
	lookups [128]lookup // by the low bits of a childKey
	vector  vectorLayer
}

// A lookup describes one move of one tile, in the pattern that a layer has the tile in.
type lookup struct {
	// lanes has a 1 for each partition that the lookup counts for.
	lanes         slack
	first, stride uint32 // as in goalPattern
	// step is what the move adds to the placement, and shift is where the tile's cell is in that.
	step        placement
	slot, shift uint8
	_           [10]uint8 // a size of 32 is quicker to index
}

// A childKey has the parent's position above two bits of the move and five of the tile.
type childKey uint32

func (k childKey) parent() uint32 { return uint32(k >> 7) }
func (k childKey) move() uint32   { return uint32(k >> 5 & 3) }
func (k childKey) tile() uint32   { return uint32(k & 31) }

func (l *layer) lookup(k childKey) *lookup { return &l.lookups[k%128] }

// orient prepares for these tables, where a move spelled d is made in directions[d].
func (e *expander) orient(t *Tables, directions [4]game.Direction) {
	e.data, e.indexer, e.rooms, e.exits = t.data, t.indexer, t.rooms, [32]exits{}
	e.kernels = kernelSets[0]
	for cell := range t.shape.All.Cells() {
		exit := &e.exits[cell]
		for i := range exit.cells {
			exit.cells[i] = 0x80
		}
		for move, d := range directions {
			from, ok := d.Step(cell, t.shape.Rows, t.shape.Cols)
			if !ok {
				continue
			}
			exit.legal[3-move], exit.cells[from&16+4*(3-move)] = 1<<32-1, uint8(from&15)
			for i := range t.symmetries {
				e.steps[4*i+move] = placement(t.symmetries[i][cell]) - placement(t.symmetries[i][from])
			}
		}
	}
}

// follow prepares for the nodes of a selection.
func (e *expander) follow(g *goal, chosen selection) {
	e.slotCosts = [32][slots]placement{}
	for tile := range e.slotShifts {
		for slot := range slots {
			e.slotShifts[tile][slot] = 32
		}
	}
	e.layers = append(e.layers[:0], make([]layer, len(chosen.layers))...)
	followed := 0
	for i, patterns := range chosen.layers {
		for number, index := range patterns {
			p, slot, l := &g.patterns[index], slices.Index(chosen.patterns, index), &e.layers[i]
			// A pattern that two layers have counts only in the first.
			var in slack
			if slot == followed {
				in, followed = chosen.lanesOf(g, index), followed+1
			}
			for move := range e.slotSteps {
				e.slotSteps[move][slot] = e.steps[4*p.symmetry+move]
			}
			for tile := range p.home.Cells() {
				e.slotShifts[tile][slot], e.slotCosts[tile][slot] = p.shifts[tile], costUnit
				for move, steps := range &e.slotSteps {
					*l.lookup(childKey(move<<5 | tile)) = lookup{
						lanes: in, first: p.first, stride: p.stride,
						step: steps[slot] << p.shifts[tile], slot: uint8(slot), shift: uint8(p.shifts[tile]),
					}
				}
				l.describe(tile, number, p.symmetry)
			}
		}
	}
}

// restart leaves one node alone on the stack.
func (e *expander) restart(root *node) {
	e.nodes, e.stack, e.free = append(e.nodes[:0], *root), append(e.stack[:0], 0), e.free[:0]
}

// expand replaces a batch from the top of the stack by the children that every
// partition allows, and returns the size of the batch.
func (e *expander) expand() int {
	rest := max(0, len(e.stack)-batch)
	e.parents, e.stack = append(e.parents[:0], e.stack[rest:]...), e.stack[:rest]

	e.refund()
	count := e.kernels.generate(e)
	for i := 0; i < len(e.layers) && count > 0; i++ {
		count = e.kernels.admit(e, &e.layers[i], count)
	}
	for len(e.free) < count {
		e.free, e.nodes = append(e.free, uint32(len(e.nodes))), append(e.nodes, node{})
	}
	spare := len(e.free) - count
	e.stack = append(e.stack, e.free[spare:]...)
	e.kernels.fill(e, e.stack[rest:])
	e.free = append(e.free[:spare], e.parents...)
	return len(e.parents)
}

// top returns the alphabetically first node that is still to expand.
func (e *expander) top() *node { return &e.nodes[e.stack[len(e.stack)-1]] }
