package grade

import (
	"github.com/zeebo/xxh3"

	"github.com/fewest/fewest/solver"
)

// mostRemembered keeps the memory of a batch of any size to about 150 MB.
const mostRemembered = 4_000_000

// repeats counts the rows whose board and goal an earlier row had.
type repeats struct {
	count int64
	seen  map[uint64]struct{} // hashes
}

func (r *repeats) add(in *solver.Instance) {
	key := xxh3.HashSeed(in.Cells, uint64(in.Cols))
	if in.Goal != nil {
		key = xxh3.HashSeed(in.Goal, key)
	}
	if r.seen == nil {
		r.seen = map[uint64]struct{}{}
	}
	if _, repeated := r.seen[key]; repeated {
		r.count++
	} else if !r.full() {
		r.seen[key] = struct{}{}
	}
}

func (r *repeats) full() bool { return len(r.seen) == mostRemembered }
