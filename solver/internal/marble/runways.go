package marble

import (
	"encoding/binary"
	"slices"

	"github.com/fewest/fewest/solver/internal/game"
)

// An axis is a pair of opposite directions. A lane is a line of cells along
// one, and its places number the cells lane by lane.
type axis uint8

// The axes.
const (
	sideways axis = iota
	upright
)

func axisOf(d game.Direction) axis { return axis(bit(d.Vertical())) }
func (a axis) other() axis         { return a ^ 1 }

// The ends of a lane or a runway.
const (
	low = iota
	high
)

func endOf(d game.Direction) uint32 { return bit(d == game.Down || d == game.Right) }

// A runway is a run of free cells in a lane, between two walls, holes or edges.
type runway struct {
	ends  [2]uint16 // places
	holes [2]bool   // whether a marble drops at that end
}

// A piece is a marble: the number of its runway times two, plus one if it is
// blue. Runways count from 1, so no piece is 0.
type piece uint16

func (p piece) runway() int { return int(p >> 1) }
func (p piece) blue() bool  { return p&1 == 1 }

// A lineup lists the marbles on the runways of one axis, in the order of their
// places. That is all that a tilt along the axis depends on.
type lineup struct {
	pieces [MaxMarbles]piece
	count  int
}

func (l *lineup) all() []piece { return l.pieces[:l.count] }

func (l *lineup) add(p piece) {
	l.pieces[l.count] = p
	l.count++
}

// A crossing says where a place is on the other axis.
type crossing struct {
	red  piece // a red marble there
	lane uint8
}

// A track is a board as the tilts along one axis see it.
type track struct {
	runways   []runway
	crossings []crossing // by place
	length    int        // of a lane
	start     lineup
}

// tracks has a board's track for each axis.
type tracks [2]track

func (ts *tracks) load(t *game.Task) {
	ts[sideways].length, ts[upright].length = t.Cols, t.Rows
	ts.scan(sideways, t.Cells, t.Cols, 1)
	ts.scan(upright, t.Cells, 1, t.Cols)
}

// scan finds the runways and the marbles of an axis, and notes them in the crossings of the other.
func (ts *tracks) scan(a axis, cells []byte, laneStride, cellStride int) {
	own, other := &ts[a], &ts[a.other()]
	length, lanes := own.length, other.length
	runways, crossings := own.runways[:0], slices.Grow(other.crossings[:0], len(cells))[:len(cells)]
	runways = append(runways, runway{}) // they count from 1
	own.start.count = 0
	for lane := range lanes {
		cells := cells[lane*laneStride:]
		for at := 0; at < length; at++ {
			first, red := at, piece(len(runways))<<1
			for ; at < length && !isStop(cells[at*cellStride]); at++ {
				crossings[at*lanes+lane] = crossing{red, uint8(lane)}
				if cell := cells[at*cellStride]; cell != Floor {
					own.start.add(red | piece(bit(cell == Blue)))
				}
			}
			if at > first {
				runways = append(runways, runway{
					ends:  [2]uint16{uint16(lane*length + first), uint16(lane*length + at - 1)},
					holes: [2]bool{first > 0 && cells[(first-1)*cellStride] == Hole, at < length && cells[at*cellStride] == Hole},
				})
			}
		}
	}
	own.runways, other.crossings = runways, crossings
}

// drop lists the marbles that a tilt towards an end leaves on the board, and says whether a blue is lost.
func (t *track) drop(from *lineup, end uint32, into *lineup) (lost bool) {
	into.count = 0
	for _, p := range from.all() {
		if !t.runways[p.runway()].holes[end] {
			into.add(p)
		} else if p.blue() {
			return true
		}
	}
	return false
}

// turn tilts the marbles towards an end, and lines them up on the other axis.
// It gives up, and returns false, if any drops.
func (t *track) turn(from *lineup, end uint32, into *lineup) bool {
	// Each marble rolls to the end of its runway, or up to the one before it.
	var rests [MaxMarbles]crossing
	var inLane [MaxSide]uint8
	pieces, runways, crossings := from.all(), t.runways, t.crossings
	if end == low {
		place := -1
		for i, p := range pieces {
			r := &runways[p.runway()]
			if r.holes[low] {
				return false
			}
			place = greater(place+1, int(r.ends[low]))
			rests[i] = crossings[place]
			inLane[crossings[place].lane%MaxSide]++
		}
	} else {
		place := len(crossings)
		for i, p := range slices.Backward(pieces) {
			r := &runways[p.runway()]
			if r.holes[high] {
				return false
			}
			place = -greater(1-place, -int(r.ends[high]))
			rests[i] = crossings[place]
			inLane[crossings[place].lane%MaxSide]++
		}
	}

	// Those that share a lane of the other axis are in order already, so a counting sort by lane is enough.
	sumUp(&inLane, t.length)
	for i, p := range pieces {
		next := &inLane[rests[i].lane%MaxSide]
		into.pieces[*next%MaxMarbles] = rests[i].red | p&1
		*next++
	}
	into.count = len(pieces)
	return true
}

// sumUp replaces each of the first n counts by the sum of those before it, eight
// at a time. A product with 0x0101… has the running sums of a word's bytes: from
// the lowest, 2 0 1 3 becomes 2 2 3 6. No sum is above MaxMarbles, so none carries.
func sumUp(counts *[MaxSide]uint8, n int) {
	var before uint64
	for i := 0; i < n; i += 8 {
		word := binary.LittleEndian.Uint64(counts[i:])
		sums := (word + before) * lowBits
		binary.LittleEndian.PutUint64(counts[i:], sums-word)
		before = sums >> 56
	}
}

// greater is max without the branch that the compiler would make of it. A
// negative difference, shifted, is all ones: for 3 and 5 it is 3 - (-2 & -1).
func greater(a, b int) int { return a - (a-b)&((a-b)>>31) }
