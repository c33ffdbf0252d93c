package puzzle

import (
	"math/rand/v2"

	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/solver"
)

// letters spells the moves.
const letters = "DLRU"

// rings lists the puzzles around a goal, one distance after another. They are
// only candidates: a worker still proves the length of each that is written.
type rings struct {
	scratch     solver.Instance
	distance    int
	inner, ring []string // the cells of the boards at distance-1 and at distance
}

func newRings(goal solver.Instance) *rings {
	goal.Board = goal.Clone()
	return &rings{scratch: goal, ring: []string{string(goal.Cells)}}
}

// widen goes on to the next ring. A move changes the distance by exactly one,
// so that ring is the neighbours of this one that are not in the one before.
func (r *rings) widen() {
	seen := make(map[string]struct{}, len(r.inner)+2*len(r.ring))
	for _, cells := range r.inner {
		seen[cells] = struct{}{}
	}
	var outer []string
	for _, cells := range r.ring {
		for i := range len(letters) {
			copy(r.scratch.Cells, cells)
			if err := r.scratch.Move(letters[i]); err != nil {
				continue
			}
			if _, known := seen[string(r.scratch.Cells)]; !known {
				next := string(r.scratch.Cells)
				seen[next], outer = struct{}{}, append(outer, next)
			}
		}
	}
	r.distance, r.inner, r.ring = r.distance+1, r.ring, outer
}

// A deck samples uniformly from a list of boards, and each at most once.
type deck struct {
	solver.Instance
	random *rand.Rand
	left   []string // the cells of the boards not yet proposed
}

func (d *deck) Plan(p gen.Progress) int { return min(p.Forecast(), len(d.left)) }

func (d *deck) Propose(int) solver.Instance {
	pick := d.random.IntN(len(d.left))
	d.Cells = append(d.Cells[:0], d.left[pick]...)
	d.left[pick] = d.left[0]
	d.left = d.left[1:]
	return d.Instance
}
