package pdb

import (
	"math"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
)

// maxBound lets a depth fit a byte.
const maxBound = math.MaxUint8

// A node is a path and the board at its end. Its fields are all one size, so
// that a list of nodes can be a column for each, and a vector can hold 16 nodes' worth of any.
type node [fields]uint32

// The fields of a node. Those of each view follow firstView.
const (
	cursorField = iota
	pathLow     // the halves of a game.Trail
	pathHigh
	firstView

	fields = firstView + 2*viewFields
)

// The fields of a view.
const (
	boardLow = iota // the halves of a Board
	boardHigh
	costsField
	firstPlacement

	viewFields = firstPlacement + maxPatterns
)

// A cursor has the blank's cell in its lowest byte, the depth in the next, and the pruner's state in the rest.
type cursor uint32

func newCursor(blank, depth int, state automaton.State) cursor {
	return cursor(blank) | cursor(depth)<<8 | cursor(state)<<16
}

func (c cursor) blank() int             { return int(c % 16) }
func (c cursor) depth() int             { return int(uint8(c >> 8)) }
func (c cursor) state() automaton.State { return automaton.State(c >> 16) }

// costs has a byte for each pattern's cost, and in the top byte the detours
// that the bound still allows. A move that raises a cost is a detour, since it
// takes another to undo: with an estimate of 41 and a bound of 45 there are two.
type costs int32

const oneDetour costs = 1 << 24

// after returns the costs after a move of a pattern's tile, given the entry that
// it leads to. They are negative if the bound does not allow it. See pattern.Change.
func (c costs) after(pattern, entry uint32) costs {
	shift := 8 * pattern % 32
	fallen := c - 1<<shift
	rises := (fallen>>shift>>1 ^ costs(entry)) & 1
	return fallen + rises*(2<<shift-oneDetour)
}

// newNode returns the root of a search. No view's estimate may be above the bound.
func newNode(views *[2]view, bound int) (n node) {
	n[cursorField] = uint32(newCursor(views[0].board.Blank(), 0, 0))
	for side, v := range views {
		own := n[firstView+side*viewFields:]
		own[boardLow], own[boardHigh] = uint32(v.board), uint32(v.board>>32)
		own[costsField] = uint32(costs((bound-v.estimate())/2) * oneDetour)
		for i := range maxPatterns {
			own[firstPlacement+i] = uint32(v.placements[i])
			own[costsField] |= uint32(v.costs[i]) << (8 * i)
		}
	}
	return n
}

func (n *node) depth() int        { return cursor(n[cursorField]).depth() }
func (n *node) trail() game.Trail { return game.Trail(n[pathHigh])<<32 | game.Trail(n[pathLow]) }
