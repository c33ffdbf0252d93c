package marble

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/fewest/fewest/solver/internal/game"
)

// A spot is where a marble is, as the next tilt sees it. From the lowest bit it
// has three for the cell in a lane, three for the lane, onColumn and inHole.
// Rows count from the bottom, so the low end of each axis is its alphabetically first move.
type spot = uint8

const (
	nextLane = 1 << 3
	onColumn = 1 << 6
	inHole   = 1 << 7
)

// A position has red's spot in its lowest byte, and blue's in its third.
type position uint32

func (p position) red() spot  { return spot(p) }
func (p position) blue() spot { return spot(p >> 16) }
func (p position) wins() bool { return p&(inHole<<16|inHole) == inHole }
func (p position) lost() bool { return p.blue() >= inHole }

// turned returns the same position as a tilt along the other axis sees it.
func (p position) turned() position {
	const cells, axes = 0x00070007, onColumn<<16 | onColumn
	return p&cells<<3 | p>>3&cells | ^p&axes
}

// ends is two positions: that after a tilt to the low end, and in the bytes between, that after one to the high end.
type ends uint32

func (e ends) at(end uint) position { return position(e>>(8*end)) & 0x00FF00FF }

// A restTable has two bytes for each spot of a contest's board: the spots where
// a marble that rolls alone from there ends up, at the low end and at the high.
type restTable [2 * 256]spot

func (r *restTable) of(s spot) ends { return ends(binary.LittleEndian.Uint16(r[2*int(s):])) }

// shortfalls is what a tilt adds to ends where the marbles share a runway, since
// the one behind rests a cell short. It is by that, times two, plus whether blue is the higher.
var shortfalls = [4]ends{2: 1<<32 + nextLane - nextLane<<24, 3: nextLane<<16 - nextLane<<8}

func (r *restTable) tilt(p position) ends {
	red, blue := r.of(p.red()), r.of(p.blue())
	return blue<<16 + red + shortfalls[2*bit(red == blue)+bit(p.blue() > p.red())]
}

// load fills the table for a task, and returns where its marbles are, as an upright
// tilt sees them. It reports false if the task is not a contest's.
func (r *restTable) load(t *game.Task) (start position, fits bool) {
	rows, cols := uint(t.Rows-2), uint(t.Cols-2)
	if rows < 1 || rows > 8 || cols < 3 || cols > 8 { // with fewer columns, a word could reach past the last cell
		return 0, false
	}
	// Bit 8×column+row of a square is a cell within the ring.
	var stops, letters uint64
	for y := 1; y <= int(rows); y++ {
		cells := binary.LittleEndian.Uint64(t.Cells[y*t.Cols+1:])
		stops, letters = stops<<1|cells>>stopBit&lowBits, letters<<1|cells>>letterBit&lowBits
	}
	inside := (1<<rows - 1) * uint64(lowBits) >> (64 - 8*cols)
	holes, marbles := letters&stops&inside, letters&^stops&inside
	stops |= ^inside
	ringed := bytes.Count(t.Cells, []byte{Wall})+bits.OnesCount64(^stops|holes) == len(t.Cells)
	if !ringed || bits.OnesCount64(marbles) != 2 {
		return 0, false
	}
	colour := func(at int) byte { return t.Cells[(int(rows)-at%8)*t.Cols+at/8+1] }
	first, second := bits.TrailingZeros64(marbles), bits.Len64(marbles)-1
	if colour(first) == colour(second) {
		return 0, false
	}
	r.fill(onColumn, stops, holes)
	r.fill(0, transpose(stops), transpose(holes))
	spots := uint32((second|onColumn)<<16 | first | onColumn)
	return position(bits.RotateLeft32(spots, 16*int(bit(colour(first) == Blue)))), true
}

// laneRests has, for each set of stops, the 16 bytes of a restTable for lane 0
// of the columns. A cell of a lane is a lane of the other axis.
var laneRests = func() (rests [256][2]uint64) {
	for stops := range uint(len(rests)) {
		for cell := range 8 {
			below, above := stops&(1<<cell-1), (stops|1<<8)>>(cell+1)
			atLow, atHigh := uint64(bits.Len(below)), uint64(cell+bits.TrailingZeros(above))
			rests[stops][cell/4] |= (atHigh<<8 | atLow) * nextLane << (cell % 4 * 16)
		}
	}
	return rests
}()

// fill fills in the 64 spots of an axis, from squares that have a byte a lane.
func (r *restTable) fill(first int, stops, holes uint64) {
	lanes := (*[2 * 64]spot)(r[2*first:])
	turned := uint64(first^onColumn) * lowBits // in each byte, the rest of a spot on the other axis
	for at, left := 0, stops; at < len(lanes); at, left, turned = at+16, left>>8, turned+lowBits {
		rests := &laneRests[uint8(left)]
		binary.LittleEndian.PutUint64(lanes[at:], rests[0]|turned)
		binary.LittleEndian.PutUint64(lanes[at+8:], rests[1]|turned)
	}
	// A marble drops if it would roll further were the holes floor.
	for left := holes; left != 0; left &= left - 1 {
		lane := bits.TrailingZeros64(left) / 8
		stopped, rolled := &laneRests[uint8(stops>>(8*lane))], &laneRests[uint8((stops^holes)>>(8*lane))]
		for half := range 2 {
			// Adding 0x7F sets the top bit of each byte that is not 0: 0x08 becomes 0x87.
			drops := ((stopped[half] ^ rolled[half]) + 0x7F*lowBits) & (inHole * lowBits)
			word := lanes[16*lane+8*half:]
			binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)|drops)
		}
	}
}
