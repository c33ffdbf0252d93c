package marble

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
)

// maxPairSide leaves room in a word for the wall at each end of a lane.
const maxPairSide = 62

// A pair is the problem of one red and one blue beyond a contest's size. Most
// such searches are short, so it works on bit masks that take one pass to set up.
type pair struct {
	search bfs.Search[couple]
	lanes  [2][maxPairSide + 2]lane // by axis
	padded []byte
}

// A couple is a pair's state: a lineup, as it lies at the low end of its axis.
// From the lowest, its bytes are red's cell and lane, and then blue's. Both count from 1.
type couple uint32

// The top bits of a couple.
const (
	onUpright couple = 1 << 30
	// atStart marks the position, by rows, before any tilt.
	atStart couple = 1 << 31
)

func newCouple(a axis, redLane, red, blueLane, blue uint32) couple {
	return couple(a)*onUpright | couple(blueLane<<24|blue<<16|redLane<<8|red)
}

func (c couple) axis() axis                { return axis(c / onUpright % 2) }
func (c couple) red() (lane, cell uint32)  { return uint32(c>>8) % 64, uint32(c) % 64 }
func (c couple) blue() (lane, cell uint32) { return uint32(c>>24) % 64, uint32(c>>16) % 64 }

// A lane is a row or a column, a bit a cell.
type lane struct {
	stops uint64 // walls and holes
	holes uint64
}

// below and above return the nearest stop on either side of a free cell. From
// cell 3 of the stops 0b1000011, they are 1 and 6.
func (l *lane) below(cell uint32) uint32 { return uint32(bits.Len64(l.stops&(1<<(cell%64)-1)|1) - 1) }

func (l *lane) above(cell uint32) uint32 {
	return cell + uint32(bits.TrailingZeros64(l.stops>>(cell%64)|1<<63))
}

func (l *lane) isHole(stop uint32) bool { return l.holes>>(stop%64)&1 == 1 }

func (p *pair) solve(t *game.Task, budget *game.Budget, answer *game.Answer) error {
	p.load(t)
	red, blue, cols := uint32(bytes.IndexByte(t.Cells, Red)), uint32(bytes.IndexByte(t.Cells, Blue)), uint32(t.Cols)
	return p.search.Solve(p, atStart|newCouple(sideways, red/cols+1, red%cols+1, blue/cols+1, blue%cols+1), t, budget, answer)
}

// load finds the stops in blocks of 8x8 cells.
func (p *pair) load(t *game.Task) {
	// Blocks overhang the board. What they find there lies behind its edge, a stop.
	p.padded = append(append(p.padded[:0], t.Cells...), 0, 0, 0, 0, 0, 0, 0)
	rows, cols := p.lanes[sideways][1:t.Rows+1], p.lanes[upright][1:t.Cols+1]
	for y := range rows {
		rows[y] = lane{stops: 1 | 2<<(t.Cols&63)}
	}
	for x := range cols {
		cols[x] = lane{stops: 1 | 2<<(t.Rows&63)}
	}
	for top := 0; top < len(rows); top += 8 {
		for left := 0; left < len(cols); left += 8 {
			var block uint64 // a byte a column
			for y := top; y < min(top+8, len(rows)); y++ {
				stops := binary.LittleEndian.Uint64(p.padded[y*len(cols)+left:]) >> stopBit & lowBits
				rows[y].stops |= gather(stops) << ((left + 1) & 63)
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
func (*pair) Hash(c couple) uint32 { return bfs.Mix(uint64(c)) }

// Expand implements bfs.Problem.
func (p *pair) Expand(c couple, _ game.Direction, steps *[4]bfs.Step[couple]) int {
	if c&atStart != 0 {
		redRow, redCol := c.red()
		blueRow, blueCol := c.blue()
		p.tilt(p.lineUp(sideways, redRow, redCol, blueRow, blueCol), &steps[game.Left], &steps[game.Right])
		p.tilt(p.lineUp(upright, redCol, redRow, blueCol, blueRow), &steps[game.Up], &steps[game.Down])
		return 4
	}
	a := c.axis()
	p.tilt(c, &steps[a], &steps[a.other()]) // Left comes before Right, but Up after Down
	return 2
}

// lineUp returns the couple of a position. On one runway, the marble behind rests a cell short.
func (p *pair) lineUp(a axis, redLane, red, blueLane, blue uint32) couple {
	lanes := &p.lanes[a%2]
	redStop, blueStop := lanes[redLane%64].below(red), lanes[blueLane%64].below(blue)
	together := bit((redLane^blueLane)|(redStop^blueStop) == 0)
	redBehind := together & bit(red > blue)
	return newCouple(a, redLane, redStop+1+redBehind, blueLane, blueStop+1+together-redBehind)
}

// tilt writes the steps towards each end of a couple's axis. A tilt that loses the blue leads back to the couple.
func (p *pair) tilt(c couple, toLow, toHigh *bfs.Step[couple]) {
	a := c.axis()
	redLane, red := c.red()
	blueLane, blue := c.blue()
	reds, blues := &p.lanes[a][redLane], &p.lanes[a][blueLane]
	redStop, blueStop := reds.above(red), blues.above(blue)
	together := bit((redLane^blueLane)|(redStop^blueStop) == 0)
	redHigher := together & bit(red > blue)
	blueHigher := together - redHigher

	*toLow = bfs.Step[couple]{State: c, Move: [2]game.Direction{game.Left, game.Up}[a]}
	*toHigh = bfs.Step[couple]{State: c, Move: toLow.Move.Opposite()}
	if !blues.isHole(blue - 1 - blueHigher) {
		toLow.State, toLow.Goal = p.lineUp(a.other(), red, redLane, blue, blueLane), reds.isHole(red-1-redHigher)
	}
	if !blues.isHole(blueStop) {
		toHigh.State = p.lineUp(a.other(), redStop-1-blueHigher, redLane, blueStop-1-redHigher, blueLane)
		toHigh.Goal = reds.isHole(redStop)
	}
	toLow.Hash, toHigh.Hash = p.Hash(toLow.State), p.Hash(toHigh.State)
}
