package catalog

import (
	"encoding/binary"

	"github.com/fewest/fewest/solver/internal/automaton"
)

// A kernelSet is the three loops in which a search spends its time.
type kernelSet struct {
	// generate lists the moves of the parents that repeat no earlier path,
	// alphabetically last first, and counts them.
	generate func(e *expander) int
	// admit keeps, of this many children, those that a layer allows, and counts them.
	admit func(e *expander, l *layer, count int) int
	// fill makes each child the node at the matching position, and reports
	// whether any has no moves left.
	fill func(e *expander, positions []uint32) bool
}

// portable runs on any processor. It keeps an item by advancing an index
// instead of branching: the branch would be a coin toss.
var portable = kernelSet{generate, admit, fill}

// fastest is the fastest set that this processor can run.
var fastest = fastestKernels()

func generate(e *expander) int {
	c, kept := &e.children, uint32(0)
	for _, id := range e.parents {
		parent := &e.nodes[id]
		next, legal := &e.pruner[parent.state], &e.exits[parent.blank%32].legal
		for move := 3; move >= 0; move-- {
			tile := parent.tiles[(parent.blank-uint8(e.steps[move]))%32]
			c.key[kept] = childKey(id<<7 | uint32(move)<<5 | uint32(tile))
			c.low[kept], c.high[kept], c.risen[kept] = uint32(parent.slack), uint32(parent.slack>>32), 0
			kept += legal[3-move] & bit(next[move] != automaton.Redundant)
		}
	}
	return int(kept)
}

func admit(e *expander, l *layer, count int) int {
	c, nodes := &e.children, e.nodes
	for i, key := range c.key[:count] {
		tile := key.tile()
		at := nodes[key.parent()].placements[l.slot[tile]%slots]
		e.blanks[i] = at.cell(l.shift[tile])
		at += e.steps[(l.frame[tile]+key.move())%32] << (l.shift[tile] % 32)
		e.words[i], e.orders[i] = rank(at.taken()), at.order()|uint32(at&^(costUnit-1))
	}
	// Short loops have the most loads under way at once.
	for i, key := range c.key[:count] {
		room := e.rooms[e.words[i]].room(e.blanks[i])
		e.words[i] = l.first[key.tile()] + room*l.stride[key.tile()] + e.orders[i]%1024/32
	}
	data := e.data
	for i, word := range e.words[:count] {
		e.words[i] = binary.LittleEndian.Uint32(data[4*int(word):])
	}
	kept := uint32(0)
	for i, key := range c.key[:count] {
		tile, rises := key.tile(), placement(e.orders[i]).rises(e.words[i]>>(e.orders[i]%32))
		low, high := c.low[i]-rises*l.low[tile], c.high[i]-rises*l.high[tile]
		c.key[kept], c.low[kept], c.high[kept], c.risen[kept] = key, low, high, c.risen[i]|rises<<(l.slot[tile]%slots)
		const allowed = uint32(allowedAll >> 32)
		kept += bit(low&high&allowed == allowed)
	}
	return int(kept)
}

func fill(e *expander, positions []uint32) (solved bool) {
	c := &e.children
	for i, id := range positions {
		n, parent := &e.nodes[id], &e.nodes[c.key[i].parent()]
		move, tile := c.key[i].move(), c.key[i].tile()
		*n = *parent
		for j := range e.layers {
			slot := e.layers[j].slot[tile] % slots
			// The slot's bit of risen, 1 or 0, becomes a cost of +1 or -1.
			change := placement(c.risen[i]>>slot&1*2-1) * costUnit
			n.placements[slot] = parent.placements[slot] + e.slotSteps[move][slot]<<(e.slotShifts[tile][slot]%32) + change
		}
		n.tiles[parent.blank%32], n.blank = uint8(tile), parent.blank-uint8(e.steps[move])
		n.state, n.left = e.pruner[parent.state][move], parent.left-1
		n.slack = slack(c.high[i])<<32 | slack(c.low[i])
		n.path, n.digit = parent.path+parent.digit*uint64(move), parent.digit<<2
		solved = solved || n.left == 0
	}
	return solved
}
