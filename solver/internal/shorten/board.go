package shorten

import (
	"bytes"
	"slices"

	"github.com/fewest/fewest/solver/internal/game"
)

// maxCells is the size of the largest board.
const maxCells = 100

// A grid is the shape of a board.
type grid struct{ rows, cols int }

func (g grid) cells() int { return g.rows * g.cols }

// span returns the rows and columns from one cell to another.
func (g grid) span(from, to int) offset {
	return offset{to/g.cols - from/g.cols, to%g.cols - from%g.cols}
}

// An offset is a way across the grid.
type offset struct{ down, right int }

func (o offset) length() int { return abs(o.down) + abs(o.right) }

func abs(n int) int { return max(n, -n) }

// A board is a position with each tile named after its home, the cell that it
// has in the goal. So every goal looks alike, but for the home of the blank.
type board struct {
	grid
	homes []uint8 // by cell
	blank int
}

// newBoard returns the board whose solutions lead from one list of tiles to another.
func newBoard(g grid, from, to []byte) board {
	var homeOf [maxCells]uint8
	for cell, tile := range to {
		homeOf[tile] = uint8(cell)
	}
	b := board{grid: g, homes: make([]uint8, len(from)), blank: bytes.IndexByte(from, 0)}
	for cell, tile := range from {
		b.homes[cell] = homeOf[tile]
	}
	return b
}

// after returns the tiles after some moves, which must stay on the grid.
func (g grid) after(tiles []byte, moves []game.Direction) []byte {
	tiles = slices.Clone(tiles)
	blank := bytes.IndexByte(tiles, 0)
	for _, d := range moves {
		next, _ := d.Step(blank, g.rows, g.cols)
		tiles[blank], tiles[next], blank = tiles[next], 0, next
	}
	return tiles
}

// distance returns the Manhattan distance, which no solution is under.
func (b board) distance() (sum int) {
	for cell, home := range b.homes {
		if cell != b.blank {
			sum += b.span(cell, int(home)).length()
		}
	}
	return sum
}

// undo returns the moves that take these back.
func undo(moves []game.Direction) []game.Direction {
	back := make([]game.Direction, len(moves))
	for i, d := range moves {
		back[len(moves)-1-i] = d.Opposite()
	}
	return back
}

// join returns the parts in a row, less each move that the next takes back.
func join(parts ...[]game.Direction) (moves []game.Direction) {
	for _, d := range slices.Concat(parts...) {
		if last := len(moves) - 1; last >= 0 && moves[last] == d.Opposite() {
			moves = moves[:last]
		} else {
			moves = append(moves, d)
		}
	}
	return moves
}
