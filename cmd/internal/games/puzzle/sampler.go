package puzzle

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/solver"
)

const (
	// listedCells is the largest shape whose every board is listed. It has 1.8 million.
	listedCells = 10
	// widestRing ends the listing for larger shapes, within a blink.
	widestRing = 50_000
	// endless is the patience for a sampler that runs out by itself, or never.
	endless = math.MaxInt
)

// Sampler is the gen.Game of the solvable puzzles of one shape and goal.
type Sampler struct {
	Rows, Cols int
	Goal       []byte // nil for solver.Last
	// Scramble, if set, is how many random moves from the goal make a board. It needs an order without lengths.
	Scramble *gen.Range
}

// Validate implements gen.Game.
func (p Sampler) Validate() error { return p.goal().Validate() }

// goal returns a solved instance with cells of its own.
func (p Sampler) goal() solver.Instance {
	in := solver.Instance{Board: solver.Board{Kind: solver.Puzzle, Rows: p.Rows, Cols: p.Cols}}
	in.Cells = solver.Last.Tiles(p.Rows, p.Cols)
	if p.Goal != nil && !bytes.Equal(p.Goal, in.Cells) {
		in.Cells, in.Goal = bytes.Clone(p.Goal), p.Goal
	}
	return in
}

// listable reports whether all solvable boards fit in memory. In a single row
// or column only the blank can change places.
func (p Sampler) listable() bool { return p.Rows*p.Cols <= listedCells || min(p.Rows, p.Cols) == 1 }

// Loose implements gen.Game.
func (p Sampler) Loose() []int { return gen.Inside(p.Rows, p.Cols, false) }

// Deal implements gen.Game.
func (p Sampler) Deal(random *rand.Rand, lengths gen.Lengths) solver.Instance {
	if length, aimed := lengths.Pick(random); aimed {
		return p.scrambler(random, gen.Range{Min: length, Max: length}).Propose(0)
	} else if p.Scramble != nil {
		return p.scrambler(random, *p.Scramble).Propose(0)
	}
	s := p.shuffler(random)
	s.Deal()
	return s.Instance
}

func (p Sampler) scrambler(random *rand.Rand, moves gen.Range) *scrambler {
	return &scrambler{Instance: p.goal(), goal: p.goal().Cells, moves: moves, random: random}
}

func (p Sampler) shuffler(random *rand.Rand) *gen.Shuffler {
	return &gen.Shuffler{Instance: p.goal(), Random: random, Loose: p.Loose(), Pieces: p.goal().Cells}
}

// Generate implements gen.Game.
func (p Sampler) Generate(ctx context.Context, r *gen.Run) error {
	if p.Scramble != nil {
		return r.Collect(ctx, p.scrambler(r.Random(0), *p.Scramble), gen.EveryLength, cmp.Or(r.Patience, scramblePatience))
	}
	if r.Lengths == nil {
		return r.Collect(ctx, p.uniform(r), gen.EveryLength, endless)
	}
	listed := p.list(r)
	r.Abandon(gen.Range{Min: p.farthest() + 1, Max: gen.Longest}, gen.NoMore)
	for _, length := range r.Lengths {
		var err error
		only := gen.Range{Min: length, Max: length}
		if ring, ok := listed[length]; ok {
			err = r.Collect(ctx, &deck{Instance: p.goal(), random: r.Random(length), left: ring}, only, endless)
		} else {
			err = p.climbTo(ctx, r, length)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// list returns the cells of all the boards of each wanted length that has few enough, and tells the run how many exist.
func (p Sampler) list(r *gen.Run) map[int][]string {
	listed, exist, near, board := map[int][]string{}, map[int]int{}, newRings(p.goal()), p.goal().Board
	for _, length := range r.Lengths {
		for near.distance < length && (p.listable() || len(near.ring) < widestRing) {
			near.widen()
		}
		if near.distance < length && length <= p.farthest() {
			continue
		}
		exist[length] = 0
		if near.distance == length {
			listed[length] = near.ring
		}
		for _, cells := range listed[length] {
			if copy(board.Cells, cells); !r.Excluded.Has(board) {
				exist[length]++
			}
		}
	}
	r.Exist(exist)
	return listed
}

func (p Sampler) uniform(r *gen.Run) gen.Sampler {
	goal := p.goal()
	if p.listable() {
		all := &deck{Instance: goal, random: r.Random(0)}
		for near := newRings(goal); len(near.ring) > 0; near.widen() {
			all.left = append(all.left, near.ring...)
		}
		return all
	}
	return p.shuffler(r.Random(0))
}

func (p Sampler) climbTo(ctx context.Context, r *gen.Run, length int) error {
	only := gen.Range{Min: length, Max: length}
	c := &climb{goal: p.goal(), length: length, random: r.Random(length)}
	err := r.Collect(ctx, c, only, cmp.Or(r.Patience, p.patience()))
	if err == nil && len(c.climbers) > 0 && !c.reached {
		r.Abandon(gen.Range{Min: length, Max: gen.Longest}, fmt.Sprintf("not tried, as length %d is already out of reach", length))
	}
	return err
}

// patience allows about as much work for every shape. An ordinary board takes
// ten candidates, and the hardest searches of 12 cells cost a hundredth of those of 16.
func (p Sampler) patience() int {
	if p.Rows*p.Cols <= 12 {
		return 100_000
	}
	return 4_000
}

// diameters holds the published lengths of the hardest boards (OEIS A151944),
// by short and long side, for a goal with its blank in a corner.
var diameters = map[[2]int]int{{2, 6}: 80, {2, 7}: 108, {2, 8}: 140, {3, 4}: 53, {3, 5}: 84, {4, 4}: 80}

// farthest returns a length that no board exceeds.
func (p Sampler) farthest() int {
	diameter, known := diameters[[2]int{min(p.Rows, p.Cols), max(p.Rows, p.Cols)}]
	if !known {
		return gen.Longest
	}
	blank := bytes.IndexByte(p.goal().Cells, 0)
	row, col := blank/p.Cols, blank%p.Cols
	return diameter + min(row, p.Rows-1-row) + min(col, p.Cols-1-col)
}
