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

// reset empties a table that holds this many positions, and gives it a power of two of slots.
func (x *index) reset(held uint32, slots int) {
	x.base += held
	if slots > len(x.slots) {
		x.slots, x.base = make([]uint32, slots), 1
	} else if x.base > 1<<31 {
		clear(x.slots)
		x.base = 1
	}
	x.mask = uint32(slots - 1)
}

// probe returns the slot for a hash and the position in it, or held if it is free.
func (x *index) probe(hash, held uint32) (slot, position uint32) {
	slot = hash & x.mask
	// This is min, which the compiler would make a branch of.
	under := int64(x.slots[slot]-x.base) - int64(held)
	return slot, held + uint32(under&(under>>63))
}

func (x *index) put(slot, position uint32) { x.slots[slot] = x.base + position }

// Mix hashes a word for Problem.Hash. The multiplier is 2^64 over the golden ratio.
func Mix(word uint64) uint32 {
	const multiplier = 0x9E3779B97F4A7C15
	return uint32((word ^ word>>29) * multiplier >> 32)
}
