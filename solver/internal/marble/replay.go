package marble

import (
	"bytes"

	"github.com/fewest/fewest/solver/internal/game"
)

// A rolling marble is one that a replay follows.
type rolling struct{ row, col uint8 }

// Solves implements game.Replayer.
func (Rules) Solves(t game.Task, moves string) bool {
	var rests restTable
	if start, fits := rests.load(&t); fits {
		return rests.solves(start, moves)
	}
	return rollsToWin(&t, moves)
}

// solves replays a contest's board. Its search is so quick that rolling the
// marbles cell by cell would take half as long again.
func (r *restTable) solves(p position, moves string) bool {
	for i, letter := range []byte(moves) {
		down, right := game.Steps(letter)
		if down == right {
			return false
		}
		if (down != 0) != (p&onColumn != 0) {
			p = p.turned()
		}
		if p = r.tilt(p).at(uint(bit(right > down))); p.wins() || p.lost() {
			return p.wins() && i == len(moves)-1
		}
	}
	return false
}

// rollsToWin replays any board. Unlike Move it follows only the marbles, and does not look at every cell for each tilt.
func rollsToWin(t *game.Task, moves string) bool {
	var cellRoom [128]byte
	var marbleRoom [MaxMarbles]rolling
	cells, rows, cols := append(cellRoom[:0], t.Cells...), t.Rows, t.Cols
	marbles := appendMarbles(marbleRoom[:0], t, Red)
	reds := len(marbles)
	marbles = appendMarbles(marbles, t, Blue)
	for _, letter := range []byte(moves) {
		down, right := game.Steps(letter)
		if down == right || reds == 0 {
			return false
		}
		sortFrontFirst(marbles, down, right)
		step, left := down*cols+right, marbles[:0]
		edge := max(down, 0)*(rows-1) + max(right, 0)*(cols-1) // the lead of a marble that can roll no further
		for _, m := range marbles {
			at, room, rolled := int(m.row)*cols+int(m.col), edge-m.lead(down, right), 0
			colour := cells[at]
			for cells[at] = Floor; rolled < room && cells[at+step] == Floor; rolled++ {
				at += step
			}
			switch {
			case rolled == room || cells[at+step] != Hole:
				cells[at], left = colour, append(left, rolling{m.row + uint8(rolled*down), m.col + uint8(rolled*right)})
			case colour == Blue:
				return false
			default:
				reds--
			}
		}
		marbles = left
	}
	return reds == 0
}

// lead grows by one with each cell that the marble rolls in a direction.
func (m rolling) lead(down, right int) int { return int(m.row)*down + int(m.col)*right }

func appendMarbles(marbles []rolling, t *game.Task, colour byte) []rolling {
	for at := 0; ; at++ {
		skipped := bytes.IndexByte(t.Cells[at:], colour)
		if skipped < 0 {
			return marbles
		}
		at += skipped
		marbles = append(marbles, rolling{uint8(at / t.Cols), uint8(at % t.Cols)})
	}
}

// sortFrontFirst puts first the marbles that are nearest the low side of the board.
// They are few, so a call of slices.SortFunc would cost more than the tilt.
func sortFrontFirst(marbles []rolling, down, right int) {
	for i := 1; i < len(marbles); i++ {
		for j := i; j > 0 && marbles[j].lead(down, right) > marbles[j-1].lead(down, right); j-- {
			marbles[j], marbles[j-1] = marbles[j-1], marbles[j]
		}
	}
}
