package marble

import (
	"bytes"

	"github.com/fewest/fewest/solver/internal/game"
)

// A rolling marble is one that a replay follows.
type rolling struct{ row, col int }

// Solves implements game.Replayer. Unlike Move it follows only the marbles, and
// does not look at every cell for each tilt. It shares no code with the searches either.
func (Rules) Solves(t game.Task, moves string) bool {
	var cellRoom [16 * 16]byte
	var marbleRoom [MaxMarbles]rolling
	cells := append(cellRoom[:0], t.Cells...)
	marbles := appendMarbles(marbleRoom[:0], &t, Red)
	reds := len(marbles)
	marbles = appendMarbles(marbles, &t, Blue)
	for _, letter := range []byte(moves) {
		down, right := int(rowSteps[letter]), int(colSteps[letter])
		if down == right || reds == 0 {
			return false
		}
		sortFrontFirst(marbles, down, right)
		left := marbles[:0]
		for _, m := range marbles {
			colour := cells[m.row*t.Cols+m.col]
			cells[m.row*t.Cols+m.col] = Floor
			ahead := byte(Floor)
			for ahead == Floor {
				m, ahead = rolling{m.row + down, m.col + right}, Wall
				if uint(m.row) < uint(t.Rows) && uint(m.col) < uint(t.Cols) {
					ahead = cells[m.row*t.Cols+m.col]
				}
			}
			switch {
			case ahead != Hole:
				m = rolling{m.row - down, m.col - right}
				cells[m.row*t.Cols+m.col], left = colour, append(left, m)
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

// The way in which each letter rolls a marble. Both are 0 for a byte that is no move.
var (
	rowSteps = [256]int8{'D': 1, 'U': -1}
	colSteps = [256]int8{'R': 1, 'L': -1}
)

func appendMarbles(marbles []rolling, t *game.Task, colour byte) []rolling {
	for at := 0; ; at++ {
		skipped := bytes.IndexByte(t.Cells[at:], colour)
		if skipped < 0 {
			return marbles
		}
		at += skipped
		marbles = append(marbles, rolling{at / t.Cols, at % t.Cols})
	}
}

// sortFrontFirst puts first the marbles that are nearest the low side of the board.
// There are usually two, for which a call of slices.SortFunc would cost more than the tilt.
func sortFrontFirst(marbles []rolling, down, right int) {
	lead := func(i int) int { return marbles[i].row*down + marbles[i].col*right }
	for i := 1; i < len(marbles); i++ {
		for j := i; j > 0 && lead(j) > lead(j-1); j-- {
			marbles[j], marbles[j-1] = marbles[j-1], marbles[j]
		}
	}
}
