package catalog

import (
	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
)

// An expander holds the nodes that are still to expand, in alphabetical order, and expands
// them a batch at a time. Many lookups miss the cache, and the processor overlaps the misses of a batch.
type expander interface {
	// follow prepares for the nodes of a selection, on the course as it is now.
	follow(g *goal, chosen selection)
	// restart leaves one node alone, with an empty path.
	restart(root *node)
	// expand replaces the first few nodes by the children that every partition allows, and says how many it replaced.
	expand() int
	// front returns the first node's path and its moves left, or false if no node is left.
	front() (path game.Trail, left int, ok bool)
	// batch appends to nodes those that are to be expanded next.
	batch(nodes []node) []node
}

// expanders makes those that this processor can run, the fastest first. The last is in Go.
var expanders = append(vectorExpanders(), newRows)

// A position is a board and what its path means for pruning.
type position struct {
	tiles [32]uint8 // by cell; the blank's cell holds nothing of meaning
	state automaton.State
	left  uint16 // moves until the bound
	blank uint8
}

// A node fills two cache lines.
type node struct {
	placements [slots]placement
	position
	slack slack
	// path is a game.Trail. The next move is worth digit,
	// which is zero once the path is full.
	path, digit uint64
}

// A course is what a search keeps to, whichever expander it has.
type course struct {
	tables *Tables
	pruner automaton.Automaton
	// movable has, for each move, the cells from which the blank can make it.
	movable [4]uint32
	// steps is what a move adds to the cell of the tile that slides, by
	// 4×symmetry+move. The first symmetry is the board's own frame.
	steps [32]placement
	// refunds is what a node's slack gains, by its moves left. It is empty unless the search keeps a reserve.
	refunds []slack
}

// orient prepares for these tables, where a move spelled d is made in directions[d].
func (c *course) orient(t *Tables, directions [4]game.Direction) {
	c.tables, c.movable = t, [4]uint32{}
	for cell := range t.shape.All.Cells() {
		for move, d := range directions {
			from, ok := d.Step(cell, t.shape.Rows, t.shape.Cols)
			if !ok {
				continue
			}
			c.movable[move] |= 1 << cell
			for i := range t.symmetries {
				c.steps[4*i+move] = placement(t.symmetries[i][cell]) - placement(t.symmetries[i][from])
			}
		}
	}
}
