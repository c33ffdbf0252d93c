package puzzle

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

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

// Sampler is the generate.Game of the solvable puzzles of one shape and goal.
type Sampler struct {
	Rows, Cols int
	Goal       []byte // nil for solver.Last
	// Scramble, if set, is how many random moves from the goal make a board. It needs an order without lengths.
	Scramble *gen.Range
}

// Validate implements generate.Game.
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

// Generate implements generate.Game.
func (p Sampler) Generate(ctx context.Context, r *gen.Run) error {
	if p.Scramble != nil {
		walks := &scrambler{Instance: p.goal(), goal: p.goal().Cells, moves: *p.Scramble, random: r.Random(0)}
		return r.Collect(ctx, walks, gen.EveryLength, cmp.Or(r.Patience, scramblePatience))
	}
	if r.Lengths == nil {
		return r.Collect(ctx, p.uniform(r), gen.EveryLength, endless)
	}
	r.Abandon(gen.Range{Min: p.farthest() + 1, Max: gen.Longest}, gen.NoMore)
	near := newRings(p.goal())
	for _, length := range r.Lengths {
		if err := p.generateLength(ctx, r, near, length); err != nil {
			return err
		}
	}
	return nil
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
	s := &gen.Shuffler{Instance: goal, Random: r.Random(0), Pieces: bytes.Clone(goal.Cells)}
	for cell := range goal.Cells {
		s.Loose = append(s.Loose, cell)
	}
	return s
}

func (p Sampler) generateLength(ctx context.Context, r *gen.Run, near *rings, length int) error {
	only := gen.Range{Min: length, Max: length}
	if r.Wanted(only) == 0 {
		return nil
	}
	for near.distance < length && (p.listable() || len(near.ring) < widestRing) {
		near.widen()
	}
	if near.distance == length {
		return r.Collect(ctx, &deck{Instance: p.goal(), random: r.Random(length), left: slices.Clone(near.ring)}, only, endless)
	}
	c := &climb{goal: p.goal(), length: length, random: r.Random(length)}
	err := r.Collect(ctx, c, only, cmp.Or(r.Patience, p.patience()))
	if err == nil && !c.reached {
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
