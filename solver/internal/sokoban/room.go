package sokoban

import (
	"math/bits"

	"github.com/fewest/fewest/solver/internal/game"
)

// roomSide is the side of the square whose cells fit a word.
const roomSide = 8

// A set has bit 8*row+col for each of its cells in a room.
type set = uint64

const (
	firstCol set = 0x0101010101010101
	lastCol  set = firstCol << (roomSide - 1)
)

// strides has what a move in each game.Direction adds to the number of a bit.
var strides = [4]int{roomSide, -1, 1, -roomSide}

// shift moves each cell of a set by a stride. It wraps around, so the caller must know that there is floor.
func shift(cells set, stride int) set { return bits.RotateLeft64(cells, stride) }

// neighbours returns the cells that are next to those of a set.
func neighbours(cells set) set {
	return cells<<roomSide | cells>>roomSide | cells&^lastCol<<1 | cells&^firstCol>>1
}

// first returns the number of a set's lowest bit.
func first(cells set) int { return bits.TrailingZeros64(cells) & 63 }

// A room is a level whose floor fits 8x8 cells.
type room struct {
	floor, goals set
	start        position
	// walks has, by direction, the cells from which there is floor that way.
	walks [4]set
}

// A position is a state of a room. The player is a set of one.
type position struct{ boxes, player set }

// corner returns the first row and column of the level's floor, and whether all of it fits a room from there.
func (l *level) corner() (top, left uint8, fits bool) {
	top, left = MaxSide, MaxSide
	var bottom, right uint8
	for _, s := range l.squares[startCell:] {
		top, left, bottom, right = min(top, s.row), min(left, s.col), max(bottom, s.row), max(right, s.col)
	}
	return top, left, bottom-top < roomSide && right-left < roomSide
}

// load reports whether the level fits.
func (r *room) load(l *level) bool {
	top, left, fits := l.corner()
	if !fits {
		return false
	}
	setOf := func(cells ...cell) (all set) {
		for _, c := range cells {
			all |= 1 << ((l.squares[c].row-top)*roomSide + l.squares[c].col - left)
		}
		return all
	}
	*r = room{goals: setOf(l.goals...), start: position{setOf(l.boxes...), setOf(startCell)}}
	for c := startCell; int(c) < len(l.squares); c++ {
		r.floor |= setOf(c)
	}
	r.walks = [4]set{r.floor >> roomSide, r.floor &^ lastCol << 1, r.floor &^ firstCol >> 1, r.floor << roomSide}
	for d := range r.walks {
		r.walks[d] &= r.floor
	}
	return true
}

// after returns the position that a move leads to, if it is allowed.
func (r *room) after(p position, d game.Direction) (position, bool) {
	to := shift(p.player, strides[d])
	if p.player&r.walks[d] == 0 || to&p.boxes == 0 {
		return position{p.boxes, to}, p.player&r.walks[d] != 0
	}
	beyond := shift(to, strides[d])
	return position{p.boxes ^ to ^ beyond, to}, to&r.walks[d] != 0 && beyond&p.boxes == 0
}

// region returns the free cells that the player can walk to from those of a set.
func region(cells, free set) set {
	for {
		// Two steps to a test, since the end of the loop is hard to predict.
		grown := cells | neighbours(cells)&free
		cells = grown | neighbours(grown)&free
		if cells == grown {
			return cells
		}
	}
}
