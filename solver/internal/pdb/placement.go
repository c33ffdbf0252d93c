package pdb

import "github.com/fewest/fewest/solver/internal/pattern"

// A placement is where one pattern's tiles are: the taken cells, and in the
// high half their order. See pattern.Orders.
type placement uint32

func (p placement) taken() pattern.Set { return pattern.Set(uint16(p)) }
func (p placement) order() uint32      { return uint32(p >> 16) }

func (l *Layout) place(board Board, index int) (p placement) {
	for cell := range l.grid.Cells() {
		tile := board.Tile(cell)
		if int(l.tiles.pattern[tile]) != index {
			continue
		}
		for earlier := range p.taken().Cells() {
			p += placement(max(0, l.passing[tile][board.Tile(earlier)])) << 16
		}
		p |= 1 << cell
	}
	return p
}

// A slide is the move of the tile at from into the blank beside it.
type slide struct {
	from, blank uint8
	// The tiles that it passes in row-by-row order are board>>shift&passed. From
	// cell 1 down to cell 5 they are those of 2, 3 and 4: board>>8&0xFFF.
	shift  uint8
	passed uint16
	cells  uint16 // from and blank
	sign   int16  // -1 if the tile moves up or left
}

func newSlide(from, blank int) slide {
	low, high := min(from, blank), max(from, blank)
	s := slide{
		from: uint8(from), blank: uint8(blank), cells: 1<<from | 1<<blank, sign: 1,
		shift: uint8(4 * (low + 1)), passed: 1<<(4*(high-low-1)) - 1,
	}
	if blank < from {
		s.sign = -1
	}
	return s
}

// after returns a pattern's placement once one of its tiles has slid.
func (l *Layout) after(p placement, board Board, tile int, s *slide) placement {
	passed, weights := uint16(board>>(s.shift&63))&s.passed, &l.passing[tile&15]
	change := weights[passed&15] + weights[passed>>4&15] + weights[passed>>8&15]
	return p ^ placement(s.cells) + placement(change*s.sign)<<16
}

// entry returns the bit that holds the entry of the tile's pattern.
func (l *Layout) entry(tile int, p placement, blank int) uint32 {
	return l.tiles.first[tile&15] + l.rooms[uint16(p)].room(blank)*l.tiles.stride[tile&15] + p.order()
}
