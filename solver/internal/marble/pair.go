package marble

import (
	"bytes"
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
	search     bfs.Search[uint32]
	rows, cols [maxPairSide + 2]line
}

// A line is a row or a column, a bit a cell.
type line struct {
	stops uint64 // walls and holes
	holes uint64
}

var isStop = [256]uint8{Wall: 1, Hole: 1}

func (p *pair) solve(t game.Task, budget *game.Budget, moves []byte) ([]byte, error) {
	p.load(t)
	place := func(marble byte) uint32 {
		cell, cols := uint32(bytes.IndexByte(t.Cells, marble)), uint32(t.Cols)
		return (cell/cols+1)<<8 | (cell%cols + 1)
	}
	return p.search.Solve(p, place(Blue)<<16|place(Red), t.MaxMoves, budget, moves)
}

func (p *pair) load(t game.Task) {
	cols := p.cols[1 : t.Cols+1]
	for x := range cols {
		cols[x] = line{stops: 1 | 2<<t.Rows}
	}
	for y := range t.Rows {
		cells, stops, rowBit := t.Cells[y*t.Cols:][:len(cols)], uint64(1), uint64(2)<<y
		for x := len(cells) - 1; x >= 0; x-- {
			stop := uint64(isStop[cells[x]])
			stops = stops<<1 | stop
			cols[x].stops |= rowBit & -stop
		}
		p.rows[y+1] = line{stops: stops<<1 | 1}
	}
	for cell := 0; ; cell++ {
		skipped := bytes.IndexByte(t.Cells[cell:], Hole)
		if skipped < 0 {
			return
		}
		cell += skipped
		y, x := cell/t.Cols+1, cell%t.Cols+1
		p.rows[y].holes |= 1 << x
		p.cols[x].holes |= 1 << y
	}
}

// Hash implements bfs.Problem.
func (*pair) Hash(state uint32) uint32 { return bfs.Mix(uint64(state)) }

// Expand implements bfs.Problem. After a tilt that dropped nothing, the same
// tilt changes nothing and the opposite one ends where it would have ended a
// move earlier, so only the other axis is worth trying.
func (p *pair) Expand(state uint32, last game.Direction, steps *[4]bfs.Step[uint32]) int {
	switch {
	case last == bfs.NoMove:
		n := p.tiltUpright(state, steps, 0)
		n = p.tiltSideways(state, steps, n)
		return sortSteps(steps[:n])
	case last.Vertical():
		return p.tiltSideways(state, steps, 0)
	default:
		return p.tiltUpright(state, steps, 0)
	}
}

// sortSteps moves Up, if it is there, behind Left and Right.
func sortSteps(steps []bfs.Step[uint32]) int {
	for i := 1; i < len(steps); i++ {
		if steps[i].Move < steps[i-1].Move {
			steps[i], steps[i-1] = steps[i-1], steps[i]
		}
	}
	return len(steps)
}

func (p *pair) tiltSideways(state uint32, steps *[4]bfs.Step[uint32], n int) int {
	lanes := state & 0xFF00FF00
	low, high := roll(&p.rows, state>>8, state)
	n = low.add(steps, n, game.Left, lanes|low.places, state)
	return high.add(steps, n, game.Right, lanes|high.places, state)
}

func (p *pair) tiltUpright(state uint32, steps *[4]bfs.Step[uint32], n int) int {
	lanes := state & 0x00FF00FF
	low, high := roll(&p.cols, state, state>>8)
	n = high.add(steps, n, game.Down, lanes|high.places<<8, state)
	return low.add(steps, n, game.Up, lanes|low.places<<8, state)
}

// A rest is where a tilt leaves both marbles along their lines.
type rest struct {
	places        uint32 // red's in the lowest byte, blue's in the third
	redIn, blueIn uint64 // 1 if the marble dropped
}

// add writes the step and keeps it if it neither loses nor idles. Which of
// those it does is unpredictable, so add computes instead of branching.
func (r rest) add(steps *[4]bfs.Step[uint32], n int, move game.Direction, next, state uint32) int {
	steps[n&3] = bfs.Step[uint32]{State: next, Hash: bfs.Mix(uint64(next)), Move: move, Goal: r.redIn != 0}
	return n + int((r.redIn|uint64(bit(next != state)))&^r.blueIn)
}

// roll tilts towards each end of an axis. The lowest and third bytes of lanes
// say which line each marble is on, and those of places where on it.
func roll(lines *[maxPairSide + 2]line, lanes, places uint32) (low, high rest) {
	redLine, blueLine := &lines[lanes&63], &lines[lanes>>16&63]
	red, blue := places&63, places>>16&63
	redLow, redHigh := redLine.stopsAround(red)
	blueLow, blueHigh := blueLine.stopsAround(blue)

	// Between the same two stops, the marble behind rests one cell short.
	together := bit(lanes&63 == lanes>>16&63) & bit(redLow == blueLow)
	redAbove, blueAbove := together&bit(red > blue), together&bit(blue > red)
	low = rest{
		places: (blueLow+1+blueAbove)<<16 | (redLow + 1 + redAbove),
		redIn:  redLine.holes >> (redLow & 63) & 1, blueIn: blueLine.holes >> (blueLow & 63) & 1,
	}
	high = rest{
		places: (blueHigh-1-redAbove)<<16 | (redHigh - 1 - blueAbove),
		redIn:  redLine.holes >> (redHigh & 63) & 1, blueIn: blueLine.holes >> (blueHigh & 63) & 1,
	}
	return low, high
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
