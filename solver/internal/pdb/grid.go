// Package pdb builds and searches additive pattern databases for sliding
// puzzles of up to 16 cells.
//
// A pattern is a group of tiles. Its table gives the fewest moves of those
// tiles that bring them home, whatever the other tiles do, so the values of
// disjoint patterns add up to a lower bound (Korf and Felner, 2002).
//
// An entry is addressed by a room and an order. The room is the set of cells
// that the pattern's tiles occupy, with the region of free cells that holds
// the blank. The order is the permutation in which the tiles appear, row by
// row. A move changes an entry by exactly one, so one bit an entry tells up
// from down (Clausecker and Reinefeld, 2019).
package pdb

import "math/bits"

// A Grid is a puzzle's shape and the blank's cell in its goal. Cols is at most
// Rows, and so at most 4. The goal has the tiles 1, 2, … in order around the blank.
type Grid struct{ Rows, Cols, Blank int }

// Cells returns the number of cells.
func (g Grid) Cells() int { return g.Rows * g.Cols }

// Tile returns the tile that the goal has in a cell.
func (g Grid) Tile(cell int) int {
	switch {
	case cell < g.Blank:
		return cell + 1
	case cell == g.Blank:
		return 0
	}
	return cell
}

// Goal returns the solved board.
func (g Grid) Goal() (goal Board) {
	for cell := range g.Cells() {
		goal |= Board(g.Tile(cell)) << (4 * cell)
	}
	return goal
}

// A cellSet has one bit a cell.
type cellSet uint16

func (s cellSet) size() int         { return bits.OnesCount16(uint16(s)) }
func (s cellSet) first() int        { return bits.TrailingZeros16(uint16(s)) }
func (s cellSet) has(cell int) bool { return s>>cell&1 != 0 }

// before counts the set's cells that come before cell.
func (s cellSet) before(cell int) int { return (s & (1<<cell - 1)).size() }

func (g Grid) all() cellSet { return cellSet(1<<g.Cells() - 1) }

// column returns the cells of column x.
func (g Grid) column(x int) cellSet { return g.all() / (1<<g.Cols - 1) << x }

// around returns the cells that touch one in s.
func (g Grid) around(s cellSet) cellSet {
	sideways := (s&^g.column(0))>>1 | (s&^g.column(g.Cols-1))<<1
	return (sideways | s<<g.Cols | s>>g.Cols) & g.all()
}

// region returns the free cells that a blank at cell can reach.
func (g Grid) region(taken cellSet, cell int) cellSet {
	for reached := cellSet(1) << cell; ; {
		more := g.around(reached) &^ taken &^ reached
		if more == 0 {
			return reached
		}
		reached |= more
	}
}

// mirrored reports whether flipping the grid over its main diagonal keeps the
// blank's goal, so that the flipped board can be looked up too.
func (g Grid) mirrored() bool { return g.Rows == g.Cols && g.mirror(g.Blank) == g.Blank }

func (g Grid) mirror(cell int) int { return cell%g.Cols*g.Cols + cell/g.Cols }

// A Board holds a tile in each four bits, the first cell lowest.
type Board uint64

// Tile returns the tile in a cell.
func (b Board) Tile(cell int) int { return int(b >> (4 * cell & 63) & 15) }

// Slide returns the board after the tile at from moves into the blank.
func (b Board) Slide(from, blank int) Board {
	tile := Board(b.Tile(from))
	return b ^ tile<<(4*from&63) ^ tile<<(4*blank&63)
}

// Blank returns the blank's cell: the lowest four bits that are all zero.
func (b Board) Blank() int {
	const ones = 0x1111111111111111
	return bits.TrailingZeros64(uint64((b-ones)&^b&(ones<<3))) / 4
}
