// Package pdb searches sliding puzzles of up to 16 cells with one partition of
// the tiles into patterns, and with its mirror image. A board fits one word.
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
