package grade

import (
	"github.com/zeebo/xxh3"

	"github.com/fewest/fewest/solver"
)

// mostRemembered keeps the table of a batch of any size to 64 MB.
const mostRemembered = 4_000_000

// repeats counts the rows whose board and goal an earlier row had.
type repeats struct {
	// hashes is an open-addressed table that is at most half full, with 0 in its free slots.
	// Its keys are hashes already, so it takes half the time and memory of a map.
	hashes []uint64
	known  int
	found  int64
	// waiting has the hashes yet to be looked up. Taken together, their cache misses overlap.
	waiting []uint64
}

func (r *repeats) add(in *solver.Instance) {
	const together = 256
	hash := xxh3.HashSeed(in.Cells, uint64(in.Cols))
	if in.Goal != nil {
		hash = xxh3.HashSeed(in.Goal, hash)
	}
	if r.waiting = append(r.waiting, max(hash, 1)); len(r.waiting) == together {
		r.count()
	}
}

// count returns the repeats so far.
func (r *repeats) count() int64 {
	for _, hash := range r.waiting {
		if 2*r.known >= len(r.hashes) {
			r.grow()
		}
		switch slot := r.slotOf(hash); {
		case *slot == hash:
			r.found++
		case !r.full():
			*slot = hash
			r.known++
		}
	}
	r.waiting = r.waiting[:0]
	return r.found
}

// slotOf returns the slot that has the hash, or else the free one that it belongs in.
func (r *repeats) slotOf(hash uint64) *uint64 {
	last := uint64(len(r.hashes) - 1) // the size is a power of two, so with 8 slots 13&7 is 13%8
	i := hash & last
	for r.hashes[i] != 0 && r.hashes[i] != hash {
		i = (i + 1) & last
	}
	return &r.hashes[i]
}

func (r *repeats) grow() {
	old := r.hashes
	r.hashes = make([]uint64, max(4*len(old), 32))
	for _, hash := range old {
		if hash != 0 {
			*r.slotOf(hash) = hash
		}
	}
}

func (r *repeats) full() bool { return r.known == mostRemembered }
