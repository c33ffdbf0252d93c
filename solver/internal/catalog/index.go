package catalog

import (
	"sync"

	"github.com/fewest/fewest/solver/internal/pattern"
)

// An indexer finds a placement's rank and order in a few table lookups, where
// working them out from the cells would take over a hundred instructions.
type indexer struct {
	// pairs has a share for each placement of the first two tiles, the next two and the last two.
	pairs [maxTiles / 2][1 << (2 * cellBits)]share
	// The rank of a cellSum is the sum of an entry for its low bits and one for its high bits.
	lowRanks  [1 << lowCells]uint16
	highRanks [1 << (cellSumBits - lowCells)]uint32
}

// A cellSum has a bit for each taken cell, and above those the number of missing tiles.
type cellSum uint32

const (
	cellSumBits = MaxCells + 3
	lowCells    = 13
)

// A share is what some tiles add to two words, which compare every two tiles at once.
//
// Each comparison has a field of six bits that sums to 32 + the cell of the
// smaller tile - the cell of the larger. Its top bit is thus set if the smaller
// tile comes later, which is what an order counts. The last two tiles' nine
// comparisons are in one word. The other six are in another, under the cellSum.
type share struct{ last, first uint64 }

const (
	fieldBits = 6
	// fieldOnes has a 1 in each of nine fields.
	fieldOnes = 0o01_01_01_01_01_01_01_01_01
	// A product with these has, in its highest field, the weighted sum of another
	// word's fields. The last word's weights are 4! and 5! in units of 24, and the
	// first word's are 1!, 2! and 3!. No field overflows, since no sum is above 29.
	lastWeights  = 0o01_01_01_01_05_05_05_05_05
	firstWeights = 0o01_02_02_06_06_06
	firstBits    = 6 * fieldBits
)

var theIndexer = sync.OnceValue(func() *indexer {
	x := new(indexer)
	for pair := range x.pairs {
		for cells := range uint32(len(x.pairs[pair])) {
			a, b := shareOf(2*pair, placement(cells).cell(0)), shareOf(2*pair+1, placement(cells).cell(cellBits))
			x.pairs[pair][cells] = share{a.last + b.last, a.first + b.first}
		}
	}
	for low := range pattern.Set(len(x.lowRanks)) {
		if low.Size() <= maxTiles {
			x.lowRanks[low] = uint16(rankFrom(0, low))
		}
	}
	for high := range maxTiles << (MaxCells - lowCells) {
		missing := high >> (MaxCells - lowCells)
		cells := pattern.Set(high<<lowCells)%(1<<MaxCells) | (1<<missing-1)<<MaxCells
		if cells.Size() <= maxTiles {
			x.highRanks[high] = rankFrom(maxTiles-cells.Size(), cells)
		}
	}
	return x
})

// shareOf returns the share of one tile in a cell.
func shareOf(tile int, cell uint32) share {
	s, field := share{first: 1 << (firstBits + min(cell, MaxCells))}, 0
	for larger := range maxTiles {
		for smaller := range larger {
			word, shift := &s.first, fieldBits*field
			if shift >= firstBits {
				word, shift = &s.last, shift-firstBits
			}
			switch tile {
			case smaller:
				*word += uint64(cell) << shift
			case larger:
				*word += uint64(32-cell) << shift
			}
			field++
		}
	}
	return s
}

// sum returns the shares of all tiles together.
func (x *indexer) sum(p placement) share {
	a, b, c := &x.pairs[0][p%1024], &x.pairs[1][p>>10%1024], &x.pairs[2][p>>20%1024]
	return share{a.last + b.last + c.last, a.first + b.first + c.first}
}

// order returns the order of the tiles. See pattern.Orders.
func (s share) order() uint32 {
	last := (s.last >> 5 & fieldOnes) * lastWeights >> (8 * fieldBits) % 64
	first := (s.first >> 5 & (fieldOnes % (1 << firstBits))) * firstWeights >> (5 * fieldBits) % 64
	return uint32(24*last + first)
}

// rank returns the rank of the padded set of the tiles' cells.
func (x *indexer) rank(s share) uint32 {
	cells := cellSum(s.first >> firstBits)
	return uint32(x.lowRanks[cells%(1<<lowCells)]) + x.highRanks[cells>>lowCells]
}
