package marble

import (
	"encoding/binary"
	"math/bits"
)

// A restTable has two bytes for each spot of a contest's board: the spots where
// a marble that rolls alone from there ends up, at the low end and at the high.
type restTable [2 * 256]spot

func (t *restTable) of(s spot) ends { return ends(binary.LittleEndian.Uint16(t[2*int(s):])) }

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
func (t *restTable) fill(first int, stops, holes uint64) {
	lanes := (*[2 * 64]spot)(t[2*first:])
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
