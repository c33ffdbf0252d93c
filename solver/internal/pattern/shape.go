// Package pattern builds the table of one pattern of a sliding puzzle.
//
// A pattern is a group of tiles. Its table gives the fewest moves of those
// tiles that bring them home, whatever the other tiles do, so the costs of
// disjoint patterns add up to a lower bound (Korf and Felner, 2002).
//
// An entry is addressed by a room and an order. The room is the set of cells
// that the pattern's tiles occupy, with the region of free cells that holds
// the blank. The order is the permutation in which the tiles appear, row by
// row. A move changes a cost by exactly one, so one bit an entry tells up
// from down (Clausecker and Reinefeld, 2019).
package pattern

import (
	"iter"
	"math/bits"
)

// A Set has one bit a cell.
type Set uint32

// Size counts the cells.
func (s Set) Size() int { return bits.OnesCount32(uint32(s)) }

// First returns the lowest cell.
func (s Set) First() int { return bits.TrailingZeros32(uint32(s)) }

// Has reports whether cell is in the set.
func (s Set) Has(cell int) bool { return s>>cell&1 != 0 }

// Before counts the set's cells that come before cell.
func (s Set) Before(cell int) int { return (s & (1<<cell - 1)).Size() }

// Cells yields the cells in rising order.
func (s Set) Cells() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0 && yield(rest.First()); {
			rest &= rest - 1
		}
	}
}

// A Shape is a rectangle of at most 31 cells, numbered row by row.
type Shape struct {
	Rows, Cols int
	// All has every cell.
	All         Set
	left, right Set // the outer columns
}

// NewShape returns the rectangle of this size.
func NewShape(rows, cols int) Shape {
	all := Set(1)<<(rows*cols) - 1
	left := all / (1<<cols - 1)
	return Shape{Rows: rows, Cols: cols, All: all, left: left, right: left << (cols - 1)}
}

// Around returns the cells that touch one in cells.
func (s Shape) Around(cells Set) Set {
	sideways := (cells&^s.left)>>1 | (cells&^s.right)<<1
	return (sideways | cells<<s.Cols | cells>>s.Cols) & s.All
}

// Edges counts the pairs of cells that touch.
func (s Shape) Edges(cells Set) int {
	return (cells & ((cells &^ s.left) >> 1)).Size() + (cells & (cells >> s.Cols)).Size()
}

// Region returns the free cells that a blank at cell can reach.
func (s Shape) Region(taken Set, cell int) Set {
	for reached := Set(1) << cell; ; {
		more := s.Around(reached) &^ taken &^ reached
		if more == 0 {
			return reached
		}
		reached |= more
	}
}

// Colour returns the parity of the sum of the cells' rows and columns. Every
// move flips it, so it gives the lowest bit of a cost.
func (s Shape) Colour(cells Set) (parity uint8) {
	for cell := range cells.Cells() {
		parity += uint8(cell/s.Cols + cell%s.Cols)
	}
	return parity & 1
}
