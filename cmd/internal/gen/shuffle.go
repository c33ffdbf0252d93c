package gen

import (
	"math/rand/v2"

	"github.com/fewest/fewest/solver"
)

// A Shuffler samples uniformly from the arrangements of a board's cells,
// leaving out only those that are known to have no solution.
type Shuffler struct {
	Endless
	solver.Instance
	Random *rand.Rand
	// Loose lists the cells that are shuffled, and Pieces what they hold. The
	// loose cells that get no piece hold Filler.
	Loose  []int
	Pieces []byte
	Filler byte
}

// Propose implements Sampler.
func (s *Shuffler) Propose(int) solver.Instance {
	for {
		s.Deal()
		if solvable, known := s.Solvable(); solvable || !known {
			return s.Instance
		}
	}
}

// Deal is a Fisher-Yates shuffle that stops when the pieces are placed.
func (s *Shuffler) Deal() {
	for i, piece := range s.Pieces {
		pick := i + s.Random.IntN(len(s.Loose)-i)
		s.Loose[i], s.Loose[pick] = s.Loose[pick], s.Loose[i]
		s.Cells[s.Loose[i]] = piece
	}
	for _, cell := range s.Loose[len(s.Pieces):] {
		s.Cells[cell] = s.Filler
	}
}
