package puzzle

import (
	"math/rand/v2"

	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/solver"
)

// scramblePatience is the number of repeats in a row after which a scramble is taken to have no more boards.
const scramblePatience = 100_000

// A scrambler samples the ends of random walks from the goal. A walk turns back only at a dead end.
type scrambler struct {
	gen.Endless
	solver.Instance
	goal   []byte
	moves  gen.Range
	random *rand.Rand
}

func (s *scrambler) Propose(int) solver.Instance {
	copy(s.Cells, s.goal)
	var back byte
	for range s.moves.Min + s.random.IntN(s.moves.Max-s.moves.Min+1) {
		choices := make([]byte, 0, 4)
		for _, move := range []byte(letters) {
			if _, legal := s.Piece(move); legal && move != back {
				choices = append(choices, move)
			}
		}
		move := back
		if len(choices) > 0 {
			move = choices[s.random.IntN(len(choices))]
		}
		if err := s.Move(move); err != nil {
			break // a board of one cell has no move
		}
		back = solver.Opposite(move)
	}
	return s.Instance
}
