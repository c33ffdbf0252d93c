package catalog

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/fewest/fewest/solver/internal/pattern"
)

// BuildBytes returns the memory that Build needs, the tables included.
func (l *Layout) BuildBytes() int64 { return pattern.BuildBytes(l.tables) }

// Build fills data, which is Bytes long, and zero beyond options.From.
func (l *Layout) Build(ctx context.Context, data []byte, options pattern.BuildOptions) error {
	return pattern.BuildAll(ctx, l.tables, data, options)
}

// headTiles is how many of a pattern's first tiles are its head. The rest are its tail.
const headTiles = 4

// renumber copies a table that package pattern has built, room by room, into the order of the numbering.
//
// It takes together the placements whose heads have the same cells. What they
// read and write fits in the processor's cache. With the same tail too, they differ
// only in the order of the head, and so their bits lie side by side in a room.
func (l *Layout) renumber(tiles int, byRoom, table []byte) {
	head, roomBytes := min(tiles, headTiles), 8*pattern.Words(tiles)
	// bitsOf returns the bits of a room from this order on. There are at least 4! of them.
	bitsOf := func(room uint32, order int) uint32 {
		at := min(order/8, roomBytes-4)
		return binary.LittleEndian.Uint32(byRoom[int(room)*roomBytes+at:]) >> (order - 8*at)
	}
	for heads := pattern.Set(1)<<head - 1; heads <= l.shape.All; heads = nextOfSize(heads) {
		starts := l.headNumbers(heads)
		visit := func(taken pattern.Set, order int, number uint32) {
			set := rank(padded(taken))
			main := bitsOf(l.rooms.first[set], order)
			differs := main ^ bitsOf(l.rooms.first[set]+bit(l.rooms.pockets[set] != 0), order)
			number += l.missingNumber(tiles)
			for _, start := range starts {
				at := start + number
				table[at/entriesPerByte] |= uint8(main&1*costBit|differs&1*pocketBit) << (at % entriesPerByte * entryBits)
				main, differs = main>>1, differs>>1
			}
		}
		l.placeTail(tiles, heads, 0, 0, visit)
	}
}

// headNumbers returns what a head in these cells adds to an entry's number, for each of its orders.
func (l *Layout) headNumbers(heads pattern.Set) []uint32 {
	cells := slices.Collect(heads.Cells())
	numbers := make([]uint32, pattern.Orders(len(cells)))
	for order := range numbers {
		sequence := pattern.Sequence(order, len(cells))
		var taken pattern.Set
		for tile := range cells {
			cell := cells[slices.Index(sequence[:], uint8(tile))]
			numbers[order] += uint32(cell-taken.Before(cell)) * l.numbering.weights[tile]
			taken |= 1 << cell
		}
	}
	return numbers
}

// placeTail puts a pattern's remaining tiles on the free cells in every way. It
// calls visit with all the taken cells, and with what the tail adds to the order and to the entry's number.
func (l *Layout) placeTail(tiles int, taken pattern.Set, order int, number uint32, visit func(pattern.Set, int, uint32)) {
	tile := taken.Size()
	if tile == tiles {
		visit(taken, order, number)
		return
	}
	for cell := range (l.shape.All &^ taken).Cells() {
		before := taken.Before(cell)
		l.placeTail(tiles, taken|1<<cell, order+(tile-before)*pattern.Orders(tile), number+uint32(cell-before)*l.numbering.weights[tile], visit)
	}
}

// missingNumber returns what the tiles that a pattern of this size lacks add to the number of each of its entries.
func (l *Layout) missingNumber(tiles int) (number uint32) {
	for _, weight := range l.numbering.weights[tiles:] {
		number += uint32(MaxCells-tiles) * weight
	}
	return number
}

// tableBytes returns the size of the table of a pattern with this many tiles.
func (l *Layout) tableBytes(tiles int) int {
	last := l.missingNumber(tiles)
	for tile, weight := range l.numbering.weights[:tiles] {
		last += uint32(l.shape.All.Size()-1-tile) * weight
	}
	return int(last/tableAlignment+1) * tableAlignment / entriesPerByte
}
