package bfs

const (
	// firstSlots fits the first-level cache, and most marble boards fit in it.
	firstSlots = 1 << 10
	// maxNodes keeps base plus a node's position within 32 bits.
	maxNodes = 1 << 28
)

// An index is an open-addressed hash table of positions in the node list.
//
// A slot holds base plus the position. Raising base past every stored value
// empties the table without touching it, which matters when a whole search
// takes a microsecond.
type index struct {
	slots []uint32
	mask  uint32
	base  uint32
}

// reset empties a table that holds this many positions.
func (x *index) reset(held int) { x.resize(held, firstSlots) }

// grow empties a table that holds this many positions, and enlarges it.
func (x *index) grow(held int) { x.resize(held, 4*int(x.mask+1)) }

func (x *index) resize(held, slots int) {
	x.base += uint32(held)
	if slots > len(x.slots) {
		x.slots, x.base = make([]uint32, slots), 1
	} else if x.base > 1<<31 {
		clear(x.slots)
		x.base = 1
	}
	x.mask = uint32(slots - 1)
}

func (x *index) crowded(held int) bool { return held > int(x.mask/2) }

// probe returns the slot for a hash, and the position in it if it is taken.
func (x *index) probe(hash uint32) (slot, position uint32, taken bool) {
	slot = hash & x.mask
	value := x.slots[slot]
	return slot, value - x.base, value >= x.base
}

func (x *index) put(slot uint32, position int) { x.slots[slot] = x.base + uint32(position) }

// Mix hashes a word for Problem.Hash. The multiplier is 2^64 over the golden ratio.
func Mix(word uint64) uint32 {
	const multiplier = 0x9E3779B97F4A7C15
	return uint32((word ^ word>>29) * multiplier >> 32)
}
