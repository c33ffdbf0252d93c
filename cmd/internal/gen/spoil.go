package gen

import (
	"cmp"
	"context"
	"math/rand/v2"
	"time"

	"github.com/fewest/fewest/solver"
)

// spoilStream is the stream of random numbers for the boards without a solution.
const spoilStream = -1

// A spoiler proposes boards that may have no solution: the game's own, with two
// cells swapped. So those that have none do not stand out at a glance.
type spoiler struct {
	Endless
	game    Game
	lengths Lengths
	loose   []int
	random  *rand.Rand
}

func (r *Run) spoil(ctx context.Context) error {
	s := &spoiler{game: r.Game, lengths: r.Lengths, loose: r.Game.Loose(), random: r.Random(spoilStream)}
	const work, least, most = 2 * time.Second, 2_000, 100_000
	return r.Collect(ctx, s, EveryLength, cmp.Or(r.Patience, Patience(s.Propose(0), work, least, most)))
}

// Propose spares the search of a board that is known to have a solution, unless it finds no other.
func (s *spoiler) Propose(int) solver.Instance {
	in := s.game.Deal(s.random, s.lengths)
	const tries = 100
	for range tries {
		a, b := s.loose[s.random.IntN(len(s.loose))], s.loose[s.random.IntN(len(s.loose))]
		in.Cells[a], in.Cells[b] = in.Cells[b], in.Cells[a]
		if solvable, known := in.Solvable(); in.Cells[a] != in.Cells[b] && (!known || !solvable) {
			break
		}
	}
	return in
}
