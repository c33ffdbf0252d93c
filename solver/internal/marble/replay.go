package marble

import (
	"bytes"

	"github.com/fewest/fewest/solver/internal/game"
)

// A rolling marble is one that a replay follows.
type rolling struct{ row, col uint8 }

// Solves implements game.Replayer. Unlike Move it follows only the marbles, and
// does not look at every cell for each tilt. It shares no code with the searches either.
func (Rules) Solves(t game.Task, moves string) bool {
	if c := count(t.Cells); c.of(oneRed) == 1 && c.of(oneBlue) == 1 {
		return pairSolves(t.Cells, t.Rows, t.Cols, moves)
	}
	var cellRoom [128]byte
	var marbleRoom [MaxMarbles]rolling
	cells, rows, cols := append(cellRoom[:0], t.Cells...), t.Rows, t.Cols
	marbles := appendMarbles(marbleRoom[:0], &t, Red)
	reds := len(marbles)
	marbles = appendMarbles(marbles, &t, Blue)
	for _, letter := range []byte(moves) {
		down, right := int(rowSteps[letter]), int(colSteps[letter])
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

// pairSolves is Solves for one red and one blue. Their searches take so little time that
// the replay would add a quarter to it, so this copies nothing and rolls each marble as if it were alone.
func pairSolves(cells []byte, rows, cols int, moves string) bool {
	red, blue := bytes.IndexByte(cells, Red), bytes.IndexByte(cells, Blue)
	for i, letter := range []byte(moves) {
		step := int(rowSteps[letter])*cols + int(colSteps[letter])
		if step == 0 {
			return false
		}
		redRest, blueRest := rollAlone(cells, red, letter, step, rows, cols), rollAlone(cells, blue, letter, step, rows, cols)
		switch {
		case cells[blueRest] == Hole:
			return false
		case cells[redRest] == Hole:
			return i == len(moves)-1
		case redRest != blueRest:
		case (red-blue)*step > 0: // the one that was behind rests against the other
			blueRest -= step
		default:
			redRest -= step
		}
		red, blue = redRest, blueRest
	}
	return false
}

// rollAlone returns the cell or the hole in which a marble ends if no other is in its way.
func rollAlone(cells []byte, at int, letter byte, step, rows, cols int) int {
	low, size := 0, rows*cols // the range of cells that it stays in
	if rowSteps[letter] == 0 {
		low, size = at-int(uint32(at)%uint32(cols)), cols
	}
	line := cells[low : low+size]
	for at -= low; uint(at+step) < uint(len(line)) && line[at+step] != Wall && line[at] != Hole; {
		at += step
	}
	return low + at
}

// lead grows by one with each cell that the marble rolls in a direction.
func (m rolling) lead(down, right int) int { return int(m.row)*down + int(m.col)*right }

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
