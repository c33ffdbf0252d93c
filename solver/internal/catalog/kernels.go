package catalog

import "github.com/fewest/fewest/solver/internal/automaton"

// A kernelSet is the three loops in which a search spends its time.
type kernelSet struct {
	// generate lists the moves of the parents that repeat no earlier path,
	// alphabetically last first, and counts them.
	generate func(e *expander) int
	// admit keeps, of this many children, those that a layer allows, and counts them.
	admit func(e *expander, l *layer, count int) int
	// fill makes each child the node at the matching position.
	fill func(e *expander, positions []uint32)
}

// kernelSets lists those that this processor can run, the fastest first. The
// last is in Go. It keeps an item by advancing an index instead of branching:
// the branch would be a coin toss.
var kernelSets = append(vectorKernels(), kernelSet{generate, admit, fill})

// A child is a move that the tables have not ruled out yet.
type child struct {
	key childKey
	// risen has a bit for each layer so far, set if its cost has risen. The latest is lowest.
	risen uint32
	slack slack
}

func generate(e *expander) int {
	kept, nodes, pruner := uint32(0), e.nodes, e.pruner
	for _, id := range e.parents {
		parent := &nodes[id]
		next, legal := &pruner[parent.state], &e.exits[parent.blank%32].legal
		// The compiler would not unroll a loop.
		add := func(move uint32) {
			tile := parent.tiles[(parent.blank-uint8(e.steps[move]))%32]
			e.children[kept%maxChildren] = child{key: childKey(id<<7 | move<<5 | uint32(tile)), slack: parent.slack}
			kept += legal[3-move] & bit(next[move] != automaton.Redundant)
		}
		add(3)
		add(2)
		add(1)
		add(0)
	}
	return int(kept)
}

// A probe is a child's lookup in one layer, on its way through the passes of admit.
type probe struct {
	// value is the rank of the taken cells, then the position of the entry's byte, and then that byte.
	value uint32
	// first is that position if the room is the first, and stride is the bytes of a room.
	first, stride uint32
	// bit is the entry's in its byte, and blank is the blank's cell. Rises is placement.rises for an entry of 0.
	bit, blank, rises uint8
}

// admit makes a pass for each step, since the processor has the most cache
// misses under way at once in a short loop.
func admit(e *expander, l *layer, count int) int {
	children, probes := e.children[:count], e.probes[:count]
	place(e, l, children)
	locate(e.rooms, probes)
	load(e.data, probes)
	kept := uint32(0)
	for i, c := range children {
		p := &probes[i]
		rises := (p.value>>(p.bit%8) ^ uint32(p.rises)) & 1
		c.slack -= slack(rises) * l.lookup(c.key).lanes
		c.risen += c.risen + rises
		e.children[kept%maxChildren] = c
		kept += bit(^c.slack&allowedAll == 0)
	}
	return int(kept)
}

// place makes each child's move in its pattern, and starts its probe.
func place(e *expander, l *layer, children []child) {
	nodes, x, probes := e.nodes, e.indexer, e.probes[:len(children)]
	for i := range children {
		key := children[i].key
		probes[i].value = uint32(nodes[key.parent()].placements[l.lookup(key).slot%slots])
	}
	for i := range children {
		look, p := l.lookup(children[i].key), &probes[i]
		at := placement(p.value)
		p.blank, p.rises, p.stride = uint8(at>>(look.shift%32)), uint8(at.rises(0)), 4*look.stride
		sum := x.sum(at + look.step)
		order := sum.order()
		p.bit, p.first = uint8(order), 4*look.first+order/8
		p.value = x.rank(sum)
	}
}

// locate turns each probe's rank into the position of its entry's byte.
func locate(rooms roomIndex, probes []probe) {
	for i := range probes {
		p := &probes[i]
		p.value = p.first + rooms[p.value].room(uint32(p.blank))*p.stride
	}
}

// load replaces each probe's position by the byte there.
func load(data []byte, probes []probe) {
	for i := range probes {
		probes[i].value = uint32(data[probes[i].value])
	}
}

func fill(e *expander, positions []uint32) {
	nodes, layers := e.nodes, e.layers
	for i, c := range e.children[:len(positions)] {
		n, parent, move := &nodes[positions[i]], &nodes[c.key.parent()], c.key.move()
		*n = *parent
		for j := len(layers) - 1; j >= 0; j-- {
			// The layer's bit of risen, 1 or 0, becomes a cost of +1 or -1.
			look := layers[j].lookup(c.key)
			n.placements[look.slot%slots] = parent.placements[look.slot%slots] + look.step + placement(c.risen<<31) - costUnit
			c.risen >>= 1
		}
		n.tiles[parent.blank%32], n.blank = uint8(c.key.tile()), parent.blank-uint8(e.steps[move])
		n.state, n.left = e.pruner[parent.state][move], parent.left-1
		n.slack, n.path, n.digit = c.slack, parent.path+parent.digit*uint64(move), parent.digit<<2
	}
}
