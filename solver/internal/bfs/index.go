package bfs

const (
	// firstSlots takes nanoseconds to clear, and most marble boards fit in it.
	firstSlots = 1 << 10
	// cachedSlots is about the most that fit the second-level cache, with their nodes.
	cachedSlots = 1 << 16
	pageSlots   = 1 << 14
	slotBytes   = 4
)

// An index is a hash table of the positions of nodes, with linear probing.
//
// The low bits of a hash choose its first slot. A slot holds the other bits,
// and in the low ones a position plus one, so that zero is a free slot. With 256
// slots, the node at position 4 with the hash 0xABCDEF12 is the value 0xABCDEF05
// in slot 0x12, or in the next that is free. So few probes need to see a node.
type index struct {
	pages []*[pageSlots]uint32
	mask  uint32
}

// reset empties the index, and gives it a power of two of slots.
func (x *index) reset(slots uint32) {
	x.mask = slots - 1
	for page := 0; page*pageSlots < int(slots); page++ {
		if page == len(x.pages) {
			x.pages = append(x.pages, new([pageSlots]uint32))
		}
		// A new page too: if it were read first, the system would map it twice.
		clear(x.pages[page][:min(slots, pageSlots)])
	}
}

func (x *index) size() uint32 { return x.mask + 1 }

func (x *index) cached() bool { return x.size() <= cachedSlots }

// room returns the most positions that the index may hold. A small one spends
// its time on collisions and its memory is no matter, so it is kept sparse.
func (x *index) room() uint32 {
	if x.cached() {
		return x.size() / 4
	}
	return x.size() / 4 * 3
}

// nextSize returns the size that follows this one when it is full.
func (x *index) nextSize() uint32 {
	if x.size() < cachedSlots {
		return 8 * x.size()
	}
	return 2 * x.size()
}

// slot returns the slot of this number, which wraps around.
func (x *index) slot(number uint32) *uint32 {
	number &= x.mask
	return &x.pages[number/pageSlots][number%pageSlots]
}

// probe goes from a slot to the first that may be of this hash, or else to the first that is free.
func (x *index) probe(hash, from uint32) (position, slot uint32, found bool) {
	for slot = from; ; slot++ {
		switch value := *x.slot(slot); {
		case value == 0:
			return 0, slot, false
		case value^hash <= x.mask:
			return value&x.mask - 1, slot, true
		}
	}
}

func (x *index) put(slot, hash, position uint32) { *x.slot(slot) = hash&^x.mask | (position + 1) }

// add enters a position that is not in the index.
func (x *index) add(hash, position uint32) {
	slot := hash
	for *x.slot(slot) != 0 {
		slot++
	}
	x.put(slot, hash, position)
}

// Mix hashes a word for Problem.Hash. The multiplier is 2^64 over the golden ratio.
func Mix(word uint64) uint32 {
	const multiplier = 0x9E3779B97F4A7C15
	return uint32((word ^ word>>29) * multiplier >> 32)
}
