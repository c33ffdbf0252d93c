package sokoban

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

// Sampler is the gen.Walled game of the levels with a border and these numbers of boxes and walls.
//
// Boxes that are put down at random can seldom be solved. So it starts
// with them on their goals, and has the player pull them away.
type Sampler struct {
	Rows, Cols int
	// Walls is the share of the cells inside the border that are walls.
	Walls float64
	Boxes int
}

// Validate implements gen.Game.
func (s Sampler) Validate() error {
	room := len(s.Loose())
	switch walls, err := gen.Walls(s.Walls, room); {
	case err != nil:
		return err
	case max(s.Rows, s.Cols) > solver.MaxSokobanSide:
		return fmt.Errorf("a Sokoban level is at most %dx%[1]d, not %dx%d", solver.MaxSokobanSide, s.Rows, s.Cols)
	case s.Boxes < 1 || s.Boxes > solver.MaxBoxes:
		return fmt.Errorf("--boxes is from 1 to %d, not %d", solver.MaxBoxes, s.Boxes)
	case max(s.Rows, s.Cols) < len("#@$.#") || room < walls+s.Boxes+len("@."):
		return fmt.Errorf("the %d cells inside the border of a %dx%d level leave no room to push, with walls (%d) and boxes (%d)",
			room, s.Rows, s.Cols, walls, s.Boxes)
	}
	return nil
}

// Loose implements gen.Game.
func (s Sampler) Loose() []int { return gen.Inside(s.Rows, s.Cols, true) }

// Floor implements gen.Walled.
func (Sampler) Floor() byte { return solver.SokobanFloor }

// Generate implements gen.Game.
func (s Sampler) Generate(ctx context.Context, r *gen.Run) error {
	d, lengths := &dealer{Sampler: s, random: r.Random(0), lengths: r.Lengths}, gen.Range{Min: 1, Max: gen.Longest}
	if r.Lengths != nil {
		lengths = r.Lengths.Span()
		d.limit = solver.AtMost(lengths.Max)
		r.NoneSolved()
	}
	const work, least, most = 10 * time.Second, 2_000, 200_000
	return r.Collect(ctx, d, lengths, cmp.Or(r.Patience, gen.Patience(d.Propose(0), work, least, most)))
}

// A dealer is the gen.Sampler of Generate.
type dealer struct {
	Sampler
	gen.Endless
	random  *rand.Rand
	lengths gen.Lengths
	limit   solver.Limit
}

func (d *dealer) Propose(int) solver.Instance {
	in := d.Deal(d.random, d.lengths)
	in.Limit = d.limit
	return in
}

// Deal implements gen.Game. The level has a solution.
//
// Boxes that start on or beside goals are dull, so it takes the most scattered of a few scrambles. If it
// aims at a length, it is content once all are off the goals, or it would seldom make a short level.
func (s Sampler) Deal(random *rand.Rand, lengths gen.Lengths) solver.Instance {
	const tries, pullsPerBox = 8, 6
	pulls, moves := pullsPerBox*s.Boxes, gen.Longest
	length, aimed := lengths.Pick(random)
	if aimed { // the longer a scramble, the more of it a solution cuts short
		pulls, moves = length, length+random.IntN(1+length*length/8)
	}
	floor, room := s.room(random)
	var best solver.Board
	bestOff, bestDistance := -1, 0
	for try := 0; try < tries && (!aimed || bestOff < s.Boxes); try++ {
		scrambled := scramble(room.Clone(), floor, s.Boxes, random)
		level := scrambled.pull(pulls, moves)
		if off, distance := scrambled.scatter(); off > bestOff || off == bestOff && distance > bestDistance {
			best, bestOff, bestDistance = level, off, distance
		}
	}
	return solver.Instance{Board: best}
}

// room returns a board of walls and of floor that is all joined, and lists that floor.
func (s Sampler) room(random *rand.Rand) (floor []int, room solver.Board) {
	floor = s.Loose()
	room = solver.Board{Kind: solver.Sokoban, Rows: s.Rows, Cols: s.Cols, Cells: bytes.Repeat([]byte{solver.Wall}, s.Rows*s.Cols)}
	for _, cell := range floor {
		room.Cells[cell] = solver.SokobanFloor
	}
	// Joined floor always has a cell that it can lose.
	for walls, _ := gen.Walls(s.Walls, len(floor)); walls > 0; {
		i := random.IntN(len(floor))
		if room.Cells[floor[i]] = solver.Wall; joinedAround(room, floor[i]) || gen.Connected(room) {
			floor, walls = slices.Delete(floor, i, i+1), walls-1
		} else {
			room.Cells[floor[i]] = solver.SokobanFloor
		}
	}
	return floor, room
}

// joinedAround reports whether the floor among the eight cells around an inner one is in one
// piece. A wall there then parts nothing, which is much quicker to see than by a flood.
func joinedAround(room solver.Board, cell int) bool {
	ring := [...]int{-room.Cols - 1, -room.Cols, -room.Cols + 1, 1, room.Cols + 1, room.Cols, room.Cols - 1, -1}
	pieces := 0
	for i, offset := range ring {
		if room.Cells[cell+offset] != solver.Wall && room.Cells[cell+ring[(i+1)%len(ring)]] == solver.Wall {
			pieces++
		}
	}
	return pieces <= 1
}
