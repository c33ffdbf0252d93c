package marble

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
)

// maxPairSide leaves room in a word for the wall at each end of a line.
const maxPairSide = 62

// A pair is the contest's problem: one red and one blue. Such a search meets
// about twenty states, so it works on bit masks that take one pass to set up.
//
// A state is four bytes: from the lowest, red's column and row, then blue's.
// Both count from 1.
type pair struct {
	search bfs.Search[uint32]
	lines  [2][maxPairSide + 2]line // by axis
	padded []byte
}

// The axes.
const (
	sideways = iota
	upright
)

// A line is a row or a column, a bit a cell.
type line struct {
	stops uint64 // walls and holes
	holes uint64
}

func (p *pair) solve(t *game.Task, budget *game.Budget, answer *game.Answer) error {
	p.load(t)
	place := func(marble byte) uint32 {
		cell, cols := uint32(bytes.IndexByte(t.Cells, marble)), uint32(t.Cols)
		return (cell/cols+1)<<8 | (cell%cols + 1)
	}
	return p.search.Solve(p, place(Blue)<<16|place(Red), t, budget, answer)
}

// load finds the stops in blocks of 8x8 cells. Of a valid board's letters,
// Wall and Hole alone are odd.
func (p *pair) load(t *game.Task) {
	const (
		lowBits = 0x0101010101010101
		gather  = 0x0102040810204080 // moves the low bit of each byte into the top byte
	)
	// Blocks overhang the board. What they find there lies behind its edge, a stop.
	p.padded = append(append(p.padded[:0], t.Cells...), 0, 0, 0, 0, 0, 0, 0)
	rows, cols := p.lines[sideways][1:t.Rows+1], p.lines[upright][1:t.Cols+1]
	for y := range rows {
		rows[y] = line{stops: 1 | 2<<(t.Cols&63)}
	}
	for x := range cols {
		cols[x] = line{stops: 1 | 2<<(t.Rows&63)}
	}
	for top := 0; top < len(rows); top += 8 {
		for left := 0; left < len(cols); left += 8 {
			var block uint64 // a byte a column
			for y := top; y < min(top+8, len(rows)); y++ {
				stops := binary.LittleEndian.Uint64(p.padded[y*len(cols)+left:]) & lowBits
				rows[y].stops |= stops * gather >> 56 << ((left + 1) & 63)
				block |= stops << (y & 7)
			}
			for x := left; x < min(left+8, len(cols)); x, block = x+1, block>>8 {
				cols[x].stops |= block & 0xFF << ((top + 1) & 63)
			}
		}
	}
	for cell := 0; ; cell++ {
		skipped := bytes.IndexByte(t.Cells[cell:], Hole)
		if skipped < 0 {
			return
		}
		cell += skipped
		y, x := uint32(cell)/uint32(t.Cols), uint32(cell)%uint32(t.Cols)
		rows[y].holes |= 2 << x
		cols[x].holes |= 2 << y
	}
}

// Hash implements bfs.Problem.
func (*pair) Hash(state uint32) uint32 { return bfs.Mix(uint64(state)) }

// Expand implements bfs.Problem. After a tilt that dropped nothing, the same
// tilt changes nothing and the opposite one ends where it would have ended a
// move earlier, so only the other axis is worth trying.
func (p *pair) Expand(state uint32, last game.Direction, steps *[4]bfs.Step[uint32]) int {
	if last == bfs.NoMove {
		p.tilt(state, sideways, &steps[game.Left], &steps[game.Right])
		p.tilt(state, upright, &steps[game.Up], &steps[game.Down])
		return 4
	}
	axis := [4]uint32{game.Left: upright, game.Right: upright}[last&3]
	p.tilt(state, axis, &steps[axis&1], &steps[^axis&1]) // Left comes before Right, and Up after Down
	return 2
}

// tilt writes the steps towards each end of an axis. What becomes of the
// marbles is unpredictable, so it computes instead of branching.
func (p *pair) tilt(state, axis uint32, low, high *bfs.Step[uint32]) {
	// The lowest and third bytes of lanes say which line each marble is on, and those of places where on it.
	shift := 8 * (axis & 1)
	lines, lanes, places := &p.lines[axis&1], state>>((shift^8)&31), state>>shift
	redLine, blueLine := &lines[lanes&63], &lines[lanes>>16&63]
	red, blue := places&63, places>>16&63
	redLow, redHigh := redLine.stopsAround(red)
	blueLow, blueHigh := blueLine.stopsAround(blue)

	// Between the same two stops, the marble behind rests one cell short.
	together := bit((lanes^lanes>>16)&63|(redLow^blueLow) == 0)
	redAbove := together & bit(red > blue)
	blueAbove := together ^ redAbove

	end := func(step *bfs.Step[uint32], move game.Direction, red, blue, redStop, blueStop uint32) {
		redIn, blueIn := uint32(redLine.holes>>(redStop&63)), uint32(blueLine.holes>>(blueStop&63))&1
		// A lost tilt leads nowhere: it keeps the state.
		next := state ^ (((blue<<16|red)^places&0x00FF00FF)<<shift)&(blueIn-1)
		step.State, step.Hash, step.Move, step.Goal = next, bfs.Mix(uint64(next)), move, redIn&1 > blueIn
	}
	end(low, game.Left+game.Direction(2*axis), redLow+1+redAbove, blueLow+1+blueAbove, redLow, blueLow)
	end(high, game.Right-game.Direction(2*axis), redHigh-1-blueAbove, blueHigh-1-redAbove, redHigh, blueHigh)
}

// stopsAround returns the nearest stop on each side of a free place.
func (l *line) stopsAround(place uint32) (below, above uint32) {
	below = uint32(bits.Len64(l.stops&(1<<(place&63)-1)|1) - 1)
	above = place + uint32(bits.TrailingZeros64(l.stops>>(place&63)|1<<63))
	return below, above
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
