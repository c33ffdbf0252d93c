package puzzle

import (
	"math/rand/v2"

	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/solver"
)

const (
	// stuckAfter is the number of walks without a gain after which a climber starts again.
	stuckAfter = 100
	// longestStride is the walk from which a far board is likeliest to get farther.
	longestStride = 8
)

// A climb samples puzzles of one length that are too many to list, and too rare
// to meet by chance. Each climber starts at the goal and takes random walks,
// going on from the end of any that leaves it no nearer the goal, until it is
// at the length. Climbers share nothing, so their boards are unrelated.
type climb struct {
	goal     solver.Instance
	length   int
	random   *rand.Rand
	climbers []climber
	cells    []byte // of the candidate
	reached  bool   // some climber has been at the length
}

type climber struct {
	cells    []byte // nil at the goal
	distance int
	walks    int // since distance last grew
}

// Plan adds climbers only as boards are found. If a length cannot be reached,
// the patience is then spent on a few long climbs and not on many short ones.
func (c *climb) Plan(p gen.Progress) int {
	const first, perBoard, most = 8, 4, 1024 // most is well under the default patience
	width := min(first+perBoard*p.Kept, max(p.Missing, first), most)
	for len(c.climbers) < width {
		c.climbers = append(c.climbers, climber{})
	}
	return width
}

func (c *climb) Propose(slot int) solver.Instance {
	from, in := &c.climbers[slot], c.goal
	if from.cells != nil {
		in.Cells = from.cells
	}
	c.cells = append(c.cells[:0], in.Cells...)
	in.Cells, in.Limit = c.cells, solver.AtMost(c.length)
	stride := c.stride(from)
	c.walk(in, stride)
	// Each move changes the distance by one. A walk that cannot end at the length is never written.
	spare := from.distance + stride - c.length
	in.LengthOnly = spare < 0 || spare%2 != 0
	return in
}

// stride returns the moves of a climber's next walk: the distance that it lacks,
// until that fails. Then any short walk may find a way round.
func (c *climb) stride(from *climber) int {
	if from.walks == 0 {
		return c.length - from.distance
	}
	return 1 + c.random.IntN(longestStride)
}

// walk makes random moves, none of which undoes the one before.
func (c *climb) walk(in solver.Instance, moves int) {
	var back byte
	for moves > 0 {
		move := letters[c.random.IntN(len(letters))]
		if move == back {
			continue
		}
		if err := in.Move(move); err == nil {
			back, moves = solver.Opposite(move), moves-1
		}
	}
}

func (c *climb) Observe(slot int, board solver.Board, result solver.Result, offer func() bool) {
	offer()
	at, distance := &c.climbers[slot], result.Length()
	at.walks++
	c.reached = c.reached || distance == c.length
	switch {
	case distance == c.length || at.walks > stuckAfter:
		*at = climber{}
	case distance > at.distance:
		*at = climber{cells: append(at.cells[:0], board.Cells...), distance: distance}
	case distance == at.distance:
		at.cells = append(at.cells[:0], board.Cells...)
	}
}
