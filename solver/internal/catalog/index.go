package catalog

// A numbering gives each placement the number of its entry in a table.
//
// The number has a digit for each tile, the first tile's highest. A
// digit is the tile's cell, less the cells under it that earlier tiles have
// taken. On five cells, two tiles in the cells 1 and 3 have the digits 1 and 2, and
// the second digit is one of four, so their number is 1×4 + 2.
//
// The entries of placements that differ only in the last two tiles thus lie
// together, and a search mostly finds the next one in the processor's cache.
type numbering struct {
	weights [maxTiles]uint32 // of each digit
	// pairs has a share for each placement of the first two tiles, the next two and the last two.
	pairs [maxTiles / 2][1 << (2 * cellBits)]share
	// Multiplying a word of a share's comparisons by its counter adds them up, each
	// with the weight of the digit that it lowers. The sum is in the highest byte.
	middleCounter uint32
	lastCounter   uint64
}

// A share is what two tiles add to two words, which compare them with all others at once.
//
// Each comparison has a byte that sums to 128 + the cell of the earlier tile - the
// cell of the later one. Its top bit is thus clear if the later tile's digit is to be
// lowered. The middle two tiles' four comparisons are in the low half of one
// word, and the last two tiles' eight fill the other. The high half of the first has
// the number as it would be if no tile of another pair lowered a digit.
type share struct{ middle, last uint64 }

// newNumbering numbers the patterns of up to this many tiles on this many cells.
func newNumbering(cells, tiles int) *numbering {
	x := new(numbering)
	x.weights[maxTiles-1] = 1
	for tile := maxTiles - 1; tile > 0; tile-- {
		x.weights[tile-1] = x.weights[tile]
		if tile < tiles { // the digit of a tile that all patterns lack never changes
			x.weights[tile-1] *= uint32(cells - tile)
		}
	}
	x.middleCounter = 0x01010000*(x.weights[2]/x.weights[3]) + 0x0101
	x.lastCounter = 0x01010101_00000000*uint64(x.weights[4]) + 0x01010101
	for pair := range x.pairs {
		for cells := range placement(len(x.pairs[pair])) {
			first, second := cells.cell(0), cells.cell(cellBits)
			a, b := shareOf(2*pair, first), shareOf(2*pair+1, second)
			number := first*x.weights[2*pair] + (second-bit(first < second))*x.weights[2*pair+1]
			x.pairs[pair][cells] = share{a.middle + b.middle + uint64(number)<<32, a.last + b.last}
		}
	}
	return x
}

// shareOf returns what one tile in a cell adds to the comparisons.
func shareOf(tile int, cell uint32) (s share) {
	for later := 2; later < maxTiles; later++ {
		word, earlier := &s.middle, later&^1
		if later >= 4 {
			word = &s.last
		}
		for other := range earlier {
			shift := 8 * (later%2*earlier + other)
			switch tile {
			case other:
				*word += uint64(cell) << shift
			case later:
				*word += uint64(128-cell) << shift
			}
		}
	}
	return s
}

// number returns that of a placement's entry. The placement's cost plays no part.
func (x *numbering) number(p placement) uint32 { return x.numberOf(x.sum(p)) }

// sum returns the shares of all tiles together. Unlike number, it and numberOf are small enough to be inlined.
func (x *numbering) sum(p placement) share {
	a, b, c := &x.pairs[0][p%1024], &x.pairs[1][p>>10%1024], &x.pairs[2][p>>20%1024]
	return share{a.middle + b.middle + c.middle, a.last + b.last + c.last}
}

func (x *numbering) numberOf(sum share) uint32 {
	const ones = 0x01010101_01010101
	lowerMiddle := uint32(^sum.middle>>7&ones) * x.middleCounter >> 24
	lowerLast := uint32((^sum.last >> 7 & ones) * x.lastCounter >> 56)
	return uint32(sum.middle>>32) - lowerMiddle*x.weights[3] - lowerLast
}
