package gen

import (
	"fmt"
	"math"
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

// Inside lists the cells of a board, without those of its border if it has one.
func Inside(rows, cols int, border bool) (cells []int) {
	for cell := range rows * cols {
		row, col := cell/cols, cell%cols
		if !border || 0 < row && row < rows-1 && 0 < col && col < cols-1 {
			cells = append(cells, cell)
		}
	}
	return cells
}

// Walls returns how many of so many loose cells are walls, at the share that --walls gives.
func Walls(share float64, loose int) (int, error) {
	if !(share >= 0 && share < 1) {
		return 0, fmt.Errorf("--walls is a share of the cells, from 0 to less than 1, not %v", share)
	}
	return int(math.Round(share * float64(loose))), nil
}
