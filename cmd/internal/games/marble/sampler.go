package marble

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/solver"
)

// Sampler is the generate.Game of the marble boards with these numbers of each cell.
type Sampler struct {
	Rows, Cols int
	// Border makes the outermost cells walls.
	Border bool
	// Walls is the share of the other cells that are walls.
	Walls              float64
	Reds, Blues, Holes int
}

// Validate implements generate.Game.
func (m Sampler) Validate() error {
	switch room := len(m.loose()); {
	case !(m.Walls >= 0 && m.Walls < 1):
		return fmt.Errorf("--walls is a share of the cells, from 0 to less than 1, not %v", m.Walls)
	case m.Reds < 1 || m.Holes < 1 || m.Blues < 0:
		return fmt.Errorf("a board needs 1 or more reds and holes and 0 or more blues, not %d, %d and %d", m.Reds, m.Holes, m.Blues)
	case m.Reds > solver.MaxMarbles-m.Blues:
		return fmt.Errorf("a board has at most %d marbles, not %d red and %d blue", solver.MaxMarbles, m.Reds, m.Blues)
	case m.Holes > room-m.walls()-m.Reds-m.Blues:
		return fmt.Errorf("the board has room for %d cells, too few for walls (%d), marbles (%d) and holes (%d)",
			room, m.walls(), m.Reds+m.Blues, m.Holes)
	}
	return nil
}

// loose lists the cells that are not the border.
func (m Sampler) loose() (cells []int) {
	for cell := range m.Rows * m.Cols {
		row, col := cell/m.Cols, cell%m.Cols
		if !m.Border || 0 < row && row < m.Rows-1 && 0 < col && col < m.Cols-1 {
			cells = append(cells, cell)
		}
	}
	return cells
}

func (m Sampler) walls() int { return int(math.Round(m.Walls * float64(len(m.loose())))) }

// Generate implements generate.Game.
func (m Sampler) Generate(ctx context.Context, r *gen.Run) error {
	s := &gen.Shuffler{
		Random: r.Random(0), Loose: m.loose(), Filler: solver.Floor,
		Pieces: slices.Concat(
			several(solver.Red, m.Reds), several(solver.Blue, m.Blues),
			several(solver.Hole, m.Holes), several(solver.Wall, m.walls()),
		),
	}
	s.Board = solver.Board{Kind: solver.Marble, Rows: m.Rows, Cols: m.Cols, Cells: several(solver.Wall, m.Rows*m.Cols)}
	lengths := gen.EveryLength
	if r.Lengths != nil {
		lengths = r.Lengths.Span()
		s.Limit = solver.AtMost(lengths.Max)
		r.Abandon(gen.Range{Min: 0, Max: 0}, gen.NoMore) // a board starts with a red on it
	}
	return r.Collect(ctx, s, lengths, cmp.Or(r.Patience, patience(s)))
}

func several(cell byte, n int) []byte { return bytes.Repeat([]byte{cell}, n) }

// patience allows the candidates that are forecast to take a few seconds,
// or fewer if those are sure to have met every arrangement.
func patience(s *gen.Shuffler) int {
	const work, least, most, eachTimes = 2 * time.Second, 2_000, 2_000_000, 40
	s.Deal()
	expected, _ := s.Effort()
	patience := min(max(int(work/expected), least), most)
	arrangements := 1 // or more, since it tells equal pieces apart
	for i := 0; i < len(s.Pieces) && arrangements < most; i++ {
		arrangements *= len(s.Loose) - i
	}
	return min(patience, eachTimes*arrangements)
}
