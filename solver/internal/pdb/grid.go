// Package pdb searches sliding puzzles of up to 16 cells with one partition of
// the tiles into patterns, and with its mirror image. A board fits one word.
//
// It is exact because it cuts a path in only two ways. Either the tables show
// that more moves are needed than the bound has left: each move slides a tile of
// one pattern, so their costs add up to a lower bound, and a board needs as many
// moves as its mirror image. Or the pruner shows that an earlier path does the
// same. All other paths are tried in alphabetical order.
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

// views returns the number of ways to look a board up.
func (g Grid) views() int { return 1 + int(bit(g.mirrored())) }

// image flips a board of a mirrored grid, and renames its tiles so that the goal is its own image.
func (g Grid) image(board Board) (image Board) {
	var renamed [16]Board
	for cell := range g.Cells() {
		renamed[g.Tile(cell)] = Board(g.Tile(g.mirror(cell)))
	}
	for cell := range g.Cells() {
		image |= renamed[board.Tile(cell)] << (4 * g.mirror(cell))
	}
	return image
}

// A Board holds a tile in each four bits, the first cell lowest.
type Board uint64

// Tile returns the tile in a cell.
func (b Board) Tile(cell int) int { return int(b >> (4 * cell & 63) & 15) }

// Slide returns the board after the tile at from moves into the blank. The blank
// is 0, so one exclusive or takes the tile out of its cell and another puts it in.
func (b Board) Slide(from, blank int) Board {
	tile := Board(b.Tile(from))
	return b ^ tile<<(4*from&63) ^ tile<<(4*blank&63)
}

// Blank returns the blank's cell: the lowest four bits that are all zero. No lower
// cell gains its top bit by losing 1: 0x3091 - 0x1111 ends in 0xF80, where 9 had it already.
func (b Board) Blank() int {
	const ones = 0x1111111111111111
	return bits.TrailingZeros64(uint64((b-ones)&^b&(ones<<3))) / 4
}
