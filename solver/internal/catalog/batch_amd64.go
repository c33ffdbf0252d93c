//go:build !purego

package catalog

import "github.com/fewest/fewest/solver/internal/automaton"

const (
	// mostParents is the most nodes that are expanded together. More would be quicker still, but a key must hold their positions.
	mostParents = 496
	// widest is the most lanes that a vector has.
	widest = 16
	// A column has room for every child of a batch, and for the vectors that reach past the last.
	columnLength = 4*mostParents + 3*widest
	columnBytes  = 4 * columnLength
)

// A column has one field of many nodes, so that a vector instruction works on as many as it has lanes.
type column [columnLength]uint32

// A batch has nodes in alphabetical order, as a column for each field.
type batch [columnCount]column

// The columns of a batch.
const (
	keyColumn   = iota // see keyParent
	placeColumn        // see placeDepth
	// These two have the halves of the slack. A node that has been cut stays
	// where it is, since passing over it costs less than closing the gap.
	lowSlackColumn
	highSlackColumn
	// These two have bits 0 and 1 of the patterns' costs, in the order of the placements' columns.
	lowCostColumn
	highCostColumn
	lowPathColumn
	highPathColumn
	// The i-th of the next five has bit i of each cell's tile, and 0 for the blank.
	planeColumn
	// Each pattern of each layer has one of the rest, for its placement as spread gives it.
	placementColumn = planeColumn + cellBits
	columnCount     = placementColumn + maxLayers*maxPatterns
)

// A key says how a node came about. Its lowest two bits are the move. These fields follow, each from this bit on.
const (
	keyParent = 2  // the parent's position in its batch
	keyTile   = 11 // the tile that slid
	keyState  = 16 // the node's state of the automaton
)

// A place has the blank's cell in its low bits, and the length of the node's path from this bit on.
const placeDepth = 16

func parentOf(key uint32) uint32 { return key % (1 << keyTile) >> keyParent }

// spreadShift returns where a spread placement has the cell that a placement has at this shift.
// The tiles go to the low and the high half in turn, so that one instruction compares two pairs of them.
func spreadShift(shift uint32) uint32 {
	tile := shift / cellBits
	return tile/2*cellBits + tile%2*16
}

// spread returns a placement's cells as a column has them.
func spread(at placement) (cells uint32) {
	for shift := uint32(0); shift < cellBits*maxTiles; shift += cellBits {
		cells |= at.cell(shift) << spreadShift(shift)
	}
	return cells
}

func (b *batch) slack(i int) slack {
	return slack(b[highSlackColumn][i])<<32 | slack(b[lowSlackColumn][i])
}

func (b *batch) setSlack(i int, s slack) {
	b[lowSlackColumn][i], b[highSlackColumn][i] = uint32(s), uint32(s>>32)
}

func (b *batch) path(i int) uint64 {
	return uint64(b[highPathColumn][i])<<32 | uint64(b[lowPathColumn][i])
}

func (b *batch) depth(i int) uint16 { return uint16(b[placeColumn][i] >> placeDepth) }

// setRoot makes a node the first, with an empty path. Slots lists the slot of each placement's column.
func (b *batch) setRoot(root *node, slots []int) {
	for c := range placementColumn {
		b[c][0] = 0
	}
	b[keyColumn][0], b[placeColumn][0] = uint32(root.state)<<keyState, uint32(root.blank)
	b.setSlack(0, root.slack)
	for cell, tile := range root.tiles[:MaxCells] {
		for plane := range cellBits {
			b[planeColumn+plane][0] |= uint32(tile>>plane) & bit(cell != int(root.blank)) << cell
		}
	}
	for i, slot := range slots {
		cost := uint32(root.placements[slot] / costUnit)
		b[placementColumn+i][0] = spread(root.placements[slot])
		b[lowCostColumn][0] |= cost & 1 << i
		b[highCostColumn][0] |= cost >> 1 << i
	}
}

// node returns the i-th node, given the slots and the moves left of the root.
func (b *batch) node(i int, slots []int, left uint16) node {
	n := node{
		position: position{state: automaton.State(b[keyColumn][i] >> keyState), left: left - b.depth(i), blank: uint8(b[placeColumn][i])},
		slack:    b.slack(i), path: b.path(i), digit: 1 << (2 * b.depth(i)),
	}
	for plane := range cellBits {
		for cell := range MaxCells {
			n.tiles[cell] |= uint8(b[planeColumn+plane][i] >> cell & 1 << plane)
		}
	}
	for c, slot := range slots {
		at := placement(b[highCostColumn][i]>>c&1<<1|b[lowCostColumn][i]>>c&1) * costUnit
		for shift := uint32(0); shift < cellBits*maxTiles; shift += cellBits {
			at |= placement(placement(b[placementColumn+c][i]).cell(spreadShift(shift))) << shift
		}
		n.placements[slot] = at
	}
	return n
}

// chunkLength is the number of nodes that leave a batch together, to wait for a later one.
const chunkLength = 64

// A chunk is a stretch of each column of a batch.
type chunk [columnCount][chunkLength]uint32
