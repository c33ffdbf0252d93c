package marble

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/solver"
)

// Sampler is the gen.Walled game of the marble boards with these numbers of each cell.
type Sampler struct {
	Rows, Cols int
	// Border makes the outermost cells walls.
	Border bool
	// Walls is the share of the other cells that are walls.
	Walls              float64
	Reds, Blues, Holes int
}

// Validate implements gen.Game.
func (m Sampler) Validate() error {
	room := len(m.Loose())
	switch walls, err := gen.Walls(m.Walls, room); {
	case err != nil:
		return err
	case m.Reds < 1 || m.Holes < 1 || m.Blues < 0:
		return fmt.Errorf("a board needs 1 or more reds and holes and 0 or more blues, not %d, %d and %d", m.Reds, m.Holes, m.Blues)
	case m.Reds > solver.MaxMarbles-m.Blues:
		return fmt.Errorf("a board has at most %d marbles, not %d red and %d blue", solver.MaxMarbles, m.Reds, m.Blues)
	case m.Holes > room-walls-m.Reds-m.Blues:
		return fmt.Errorf("the board has room for %d cells, too few for walls (%d), marbles (%d) and holes (%d)",
			room, walls, m.Reds+m.Blues, m.Holes)
	}
	return nil
}

// FitsContest reports whether the boards are such as the contest problems give.
func (m Sampler) FitsContest() bool {
	const longestSide = 10
	return m.Border && max(m.Rows, m.Cols) <= longestSide && m.Reds == 1 && m.Blues == 1 && m.Holes == 1
}

// Loose implements gen.Game.
func (m Sampler) Loose() []int { return gen.Inside(m.Rows, m.Cols, m.Border) }

// Floor implements gen.Walled.
func (Sampler) Floor() byte { return solver.Floor }

func (m Sampler) shuffler(random *rand.Rand) *gen.Shuffler {
	s := &gen.Shuffler{Random: random, Loose: m.Loose(), Filler: solver.Floor}
	walls, _ := gen.Walls(m.Walls, len(s.Loose)) // Validate has checked them
	s.Pieces = slices.Concat(several(solver.Red, m.Reds), several(solver.Blue, m.Blues), several(solver.Hole, m.Holes), several(solver.Wall, walls))
	s.Board = solver.Board{Kind: solver.Marble, Rows: m.Rows, Cols: m.Cols, Cells: several(solver.Wall, m.Rows*m.Cols)}
	return s
}

// Deal implements gen.Game.
func (m Sampler) Deal(random *rand.Rand, _ gen.Lengths) solver.Instance {
	return m.shuffler(random).Propose(0)
}

// Generate implements gen.Game.
func (m Sampler) Generate(ctx context.Context, r *gen.Run) error {
	s := m.shuffler(r.Random(0))
	lengths := gen.EveryLength
	if r.Lengths != nil {
		lengths = r.Lengths.Span()
		s.Limit = solver.AtMost(lengths.Max)
		r.NoneSolved()
	}
	return r.Collect(ctx, s, lengths, cmp.Or(r.Patience, patience(s)))
}

func several(cell byte, n int) []byte { return bytes.Repeat([]byte{cell}, n) }

// patience allows the candidates that are forecast to take a few seconds,
// or fewer if those are sure to have met every arrangement.
func patience(s *gen.Shuffler) int {
	const work, least, most, eachTimes = 2 * time.Second, 2_000, 2_000_000, 40
	s.Deal()
	patience := gen.Patience(s.Instance, work, least, most)
	arrangements := 1 // or more, since it tells equal pieces apart
	for i := 0; i < len(s.Pieces) && arrangements < most; i++ {
		arrangements *= len(s.Loose) - i
	}
	return min(patience, eachTimes*arrangements)
}
