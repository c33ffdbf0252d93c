package shorten

import (
	"math/bits"

	"github.com/fewest/fewest/solver/internal/game"
)

// A trail remembers how a beam reached its nodes, in half a byte a node. For
// each level it has a bit for each move of each node, set if the move was
// followed. Children are made in the order of those bits, so the nth node of a
// level came by the nth set bit of the level before. If bits 1, 4 and 6 are set,
// child 2 came by bit 6: from node 1, by its move 2.
type trail [][]uint64

const nodesPerWord = 64 / 4

// extend adds a level of this many nodes.
func (t *trail) extend(nodes int) { *t = append(*t, make([]uint64, nodes/nodesPerWord+1)) }

// mark notes a move from a node of the last level.
func (t trail) mark(parent int, d game.Direction) {
	bit := uint(parent)*4 + uint(d)
	t[len(t)-1][bit/64] |= 1 << (bit % 64)
}

// retreat drops the last level. It returns the node there that a child came from, and the move.
func (t *trail) retreat(child int) (parent int, d game.Direction) {
	words := (*t)[len(*t)-1]
	*t = (*t)[:len(*t)-1]
	at := 0
	for ; child >= bits.OnesCount64(words[at]); at++ {
		child -= bits.OnesCount64(words[at])
	}
	word := words[at]
	for range child {
		word &= word - 1
	}
	bit := at*64 + bits.TrailingZeros64(word)
	return bit / 4, game.Direction(bit % 4)
}
