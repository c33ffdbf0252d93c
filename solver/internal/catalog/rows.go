package catalog

import (
	"slices"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
)

const (
	rowBatch    = 256
	maxChildren = 4 * rowBatch
)

// rows is the expander in plain Go, which keeps each node's fields together. Its loops keep
// an item by advancing an index instead of branching: the branch would be a coin toss.
type rows struct {
	*course
	layers []rowLayer

	// Nodes stay where they are made, and the lists hold their positions.
	nodes   []node
	stack   []uint32 // alphabetically last at the bottom
	parents []uint32 // the batch at hand
	free    []uint32

	children [maxChildren]child
	probes   [maxChildren]probe
	doubts   [maxChildren]doubt
}

func newRows(c *course) expander { return &rows{course: c} }

// A rowLayer says how to look up each move in one partition, by the low bits of a childKey.
type rowLayer [128]lookup

// A lookup describes one move of one tile, in the pattern that a layer has the tile in.
type lookup struct {
	lanes slack  // as in layerPattern
	first uint32 // as in goalPattern
	// step is what the move adds to the placement, and shift is where the tile's cell is in that.
	step        placement
	slot, shift uint8
	_           [14]uint8 // a size of 32 is quicker to index
}

// A childKey has the parent's position above two bits of the move and five of the tile.
type childKey uint32

func (k childKey) parent() uint32 { return uint32(k >> 7) }
func (k childKey) move() uint32   { return uint32(k >> 5 & 3) }
func (k childKey) tile() uint32   { return uint32(k & 31) }

func (l *rowLayer) lookup(k childKey) *lookup { return &l[k%128] }

// A child is a move that the tables have not ruled out yet.
type child struct {
	key childKey
	// risen has a bit for each layer so far, set if its cost has risen. The latest is lowest.
	risen uint32
	slack slack
}

// A probe is a child's lookup in one layer, on its way through the passes of admit.
type probe struct {
	// moved is the child's placement with the parent's cost.
	moved placement
	// number is that of the entry, and bits is the byte that has it.
	number uint32
	bits   uint32
}

// A doubt is a probe whose entry depends on where the blank is.
type doubt struct {
	probe uint32
	// value is first the rank of the taken cells. A later pass replaces it by their pockets.
	value uint32
}

func (r *rows) follow(g *goal, chosen selection) {
	r.layers = append(r.layers[:0], make([]rowLayer, len(chosen.layers))...)
	for i, patterns := range chosen.layerPatterns(g) {
		for _, p := range patterns {
			for tile := range p.home.Cells() {
				for move := range 4 {
					*r.layers[i].lookup(childKey(move<<5 | tile)) = lookup{
						lanes: p.lanes, first: p.first,
						step: r.steps[4*p.symmetry+move] << p.shifts[tile], slot: uint8(p.slot), shift: uint8(p.shifts[tile]),
					}
				}
			}
		}
	}
}

func (r *rows) restart(root *node) {
	r.nodes, r.stack, r.free = append(r.nodes[:0], *root), append(r.stack[:0], 0), r.free[:0]
	r.nodes[0].path, r.nodes[0].digit = 0, 1
}

func (r *rows) front() (path game.Trail, left int, ok bool) {
	if len(r.stack) == 0 {
		return 0, 0, false
	}
	top := &r.nodes[r.stack[len(r.stack)-1]]
	return game.Trail(top.path), int(top.left), true
}

func (r *rows) batch(nodes []node) []node {
	for _, id := range slices.Backward(r.stack[max(0, len(r.stack)-rowBatch):]) {
		nodes = append(nodes, r.nodes[id])
	}
	return nodes
}

func (r *rows) expand() int {
	rest := max(0, len(r.stack)-rowBatch)
	r.parents, r.stack = append(r.parents[:0], r.stack[rest:]...), r.stack[:rest]
	if len(r.refunds) > 0 {
		for _, id := range r.parents {
			r.nodes[id].slack += r.refunds[r.nodes[id].left]
		}
	}
	count := r.generate()
	for i := 0; i < len(r.layers) && count > 0; i++ {
		count = r.admit(&r.layers[i], count)
	}
	for len(r.free) < count {
		r.free, r.nodes = append(r.free, uint32(len(r.nodes))), append(r.nodes, node{})
	}
	spare := len(r.free) - count
	r.stack = append(r.stack, r.free[spare:]...)
	r.fill(r.stack[rest:])
	r.free = append(r.free[:spare], r.parents...)
	return len(r.parents)
}

// generate lists the moves of the parents that repeat no earlier path, alphabetically last first, and counts them.
func (r *rows) generate() int {
	kept, nodes, c := uint32(0), r.nodes, r.course
	for _, id := range r.parents {
		parent := &nodes[id]
		next := &c.pruner[parent.state]
		// The compiler would not unroll a loop.
		add := func(move uint32) {
			tile := parent.tiles[(parent.blank-uint8(c.steps[move]))%32]
			r.children[kept%maxChildren] = child{key: childKey(id<<7 | move<<5 | uint32(tile)), slack: parent.slack}
			kept += c.movable[move] >> (parent.blank % 32) & bit(next[move] != automaton.Redundant)
		}
		add(3)
		add(2)
		add(1)
		add(0)
	}
	return int(kept)
}

// admit keeps, of this many children, those that a layer allows, and counts them. It makes a
// pass for each step, since the processor has the most cache misses under way at once in a short loop.
func (r *rows) admit(l *rowLayer, count int) int {
	children, probes := r.children[:count], r.probes[:count]
	r.move(l, children)
	number(r.tables.numbering, probes)
	load(r.tables.data, probes)
	r.settleDoubts(l, probes)
	return r.keepAllowed(l, children)
}

// move makes each child's move in its pattern, and starts its probe at the pattern's table.
func (r *rows) move(l *rowLayer, children []child) {
	nodes, probes := r.nodes, r.probes[:len(children)]
	for i := range children {
		key := children[i].key
		look := l.lookup(key)
		probes[i].moved, probes[i].number = nodes[key.parent()].placements[look.slot%slots]+look.step, look.first
	}
}

func number(x *numbering, probes []probe) {
	for i := range probes {
		probes[i].number += x.numberOf(x.sum(probes[i].moved))
	}
}

func load(data []byte, probes []probe) {
	for i := range probes {
		probes[i].bits = uint32(data[probes[i].number/entriesPerByte])
	}
}

// settleDoubts brings each probe's entry to the bottom of its bits, and corrects it if the blank is in a pocket.
func (r *rows) settleDoubts(l *rowLayer, probes []probe) {
	count := uint32(0)
	for i := range probes {
		p := &probes[i]
		p.bits >>= p.number % entriesPerByte * entryBits
		r.doubts[count%maxChildren].probe = uint32(i)
		count += p.bits / pocketBit & 1
	}
	doubts, pockets := r.doubts[:count], r.tables.rooms.pockets
	for i, d := range doubts {
		doubts[i].value = rank(r.probes[d.probe%maxChildren].moved.taken())
	}
	for i, d := range doubts {
		doubts[i].value = uint32(pockets[d.value])
	}
	for _, d := range doubts {
		p, look := &r.probes[d.probe%maxChildren], l.lookup(r.children[d.probe%maxChildren].key)
		p.bits ^= d.value >> (p.moved - look.step).cell(uint32(look.shift))
	}
}

// keepAllowed charges the children with their probes, keeps those that are not cut, and counts them.
func (r *rows) keepAllowed(l *rowLayer, children []child) int {
	kept, probes := uint32(0), r.probes[:len(children)]
	for i, c := range children {
		rises := probes[i].moved.rises(probes[i].bits)
		c.slack -= slack(rises) * l.lookup(c.key).lanes
		c.risen += c.risen + rises
		r.children[kept%maxChildren] = c
		kept += bit(c.slack.allows())
	}
	return int(kept)
}

// fill makes each child the node at the matching position.
func (r *rows) fill(positions []uint32) {
	nodes, layers := r.nodes, r.layers
	for i, c := range r.children[:len(positions)] {
		n, parent, move := &nodes[positions[i]], &nodes[c.key.parent()], c.key.move()
		*n = *parent
		for j := len(layers) - 1; j >= 0; j-- {
			// The layer's bit of risen, 1 or 0, becomes a cost of +1 or -1.
			look := layers[j].lookup(c.key)
			n.placements[look.slot%slots] = parent.placements[look.slot%slots] + look.step + placement(c.risen<<31) - costUnit
			c.risen >>= 1
		}
		n.tiles[parent.blank%32], n.blank = uint8(c.key.tile()), parent.blank-uint8(r.steps[move])
		n.state, n.left = r.pruner[parent.state][move], parent.left-1
		n.slack, n.path, n.digit = c.slack, parent.path+parent.digit*uint64(move), parent.digit<<2
	}
}
