package catalog

import "github.com/fewest/fewest/solver/internal/pattern"

// A placement is where one pattern's tiles are, in the frame of its table: five
// bits for the cell of each, the first tile lowest. The two bits above them are
// the low bits of the pattern's cost, which is all that a search needs.
//
// A pattern of fewer than maxTiles tiles has its missing ones in the cells from
// MaxCells on, where they never move. That makes all patterns look alike.
type placement uint32

const (
	cellBits = 5
	// costUnit is a cost of 1 in a placement.
	costUnit placement = 1 << (cellBits * maxTiles)
)

// cell returns the cell of the tile whose bits start at shift.
func (p placement) cell(shift uint32) uint32 { return uint32(p) >> (shift % 32) % (1 << cellBits) }

// padded returns a set with the cells of the missing tiles added: 25 and 26 to one of four cells.
func padded(cells pattern.Set) pattern.Set {
	return cells | (1<<(maxTiles-cells.Size())-1)<<MaxCells
}

// withMissing returns a placement of this many tiles with the missing ones added.
func (p placement) withMissing(tiles int) placement {
	for missing := range maxTiles - tiles {
		p |= placement(MaxCells+missing) << (cellBits * (tiles + missing))
	}
	return p
}

// taken returns the cells of the tiles, missing ones included.
func (p placement) taken() pattern.Set {
	return 1<<p.cell(0) | 1<<p.cell(5) | 1<<p.cell(10) | 1<<p.cell(15) | 1<<p.cell(20) | 1<<p.cell(25)
}

// isInOrder reports whether each tile is in a higher cell than the one before, as in the goal.
func (p placement) isInOrder() bool {
	for shift := uint32(cellBits); shift < cellBits*maxTiles; shift += cellBits {
		if p.cell(shift) < p.cell(shift-cellBits) {
			return false
		}
	}
	return true
}

// rises reports, as 1 or 0, whether a move raises the cost, given the entry
// that it leads to. A move changes the cost by one, and the entry is bit 1 of the
// new cost. From 5 (101) it is 6 (110) or 4 (100), so it rises if the entry equals
// bit 1 of the cost plus one. See pattern.Change.
func (p placement) rises(entry uint32) uint32 { return (uint32(p+costUnit)>>31 ^ entry ^ 1) & 1 }

// binomials[i][n] is the number of ways to choose i+1 of n.
var binomials = func() (table [maxTiles][32]uint32) {
	for n := 1; n < 32; n++ {
		table[0][n] = uint32(n)
		for i := 1; i < maxTiles; i++ {
			table[i][n] = table[i][n-1] + table[i-1][n-1]
		}
	}
	return table
}()

// rank counts the sets of maxTiles cells that are lower, as numbers, than this
// one. Those that first differ from it at its i-th cell have i+1 cells below that
// one. With sets of two, {1, 3} has rank C(1,1) + C(3,2) = 4: {0,1}, {0,2}, {1,2} and {0,3}.
func rank(cells pattern.Set) (lower uint32) {
	for i := range binomials {
		lower += binomials[i][cells.First()%32]
		cells &= cells - 1
	}
	return lower
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
