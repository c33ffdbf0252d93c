package generate

import (
	"math/rand/v2"

	"github.com/fewest/fewest/solver"
)

// A shuffler samples uniformly from the arrangements of a board's cells,
// leaving out only puzzles that cannot be solved.
type shuffler struct {
	solver.Instance
	random *rand.Rand
	// loose lists the cells that are shuffled, and pieces what they hold. The
	// loose cells that get no piece hold filler.
	loose  []int
	pieces []byte
	filler byte
}

func (*shuffler) plan(p progress) int { return p.forecast() }

func (s *shuffler) propose(int) solver.Instance {
	for s.deal(); s.Impossible(); {
		s.deal()
	}
	return s.Instance
}

// deal is a Fisher-Yates shuffle that stops when the pieces are placed.
func (s *shuffler) deal() {
	for i, piece := range s.pieces {
		pick := i + s.random.IntN(len(s.loose)-i)
		s.loose[i], s.loose[pick] = s.loose[pick], s.loose[i]
		s.Cells[s.loose[i]] = piece
	}
	for _, cell := range s.loose[len(s.pieces):] {
		s.Cells[cell] = s.filler
	}
}

func (*shuffler) observe(int, solver.Board, solver.Result) {}
