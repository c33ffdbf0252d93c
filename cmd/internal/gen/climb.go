package gen

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/fewest/fewest/solver"
)

const (
	// roundSize is enough candidates to outweigh a round's messages.
	roundSize = 1024
	// leastChanges is the fewest candidates that a climber has in a round.
	leastChanges = 64
	// stuckAfter is the number of changes without a gain, for each loose cell, after which a climber starts again.
	stuckAfter = 150
)

// A climb reaches a length that is too rare to meet by chance. Each climber starts from a random
// board. Each round it tries some changes, and goes on from the one with the longest solution that is
// within the length, unless all are shorter than its own. Changes that gain nothing are
// taken too, since they rearrange the cells that do not matter yet.
//
// A climber gives one board and starts again, so the boards are unrelated.
type climb struct {
	game     Walled
	length   int
	loose    []int
	random   *rand.Rand
	climbers []climber
	changes  int // that each tries in this round
	scratch  []byte
	longest  int // of all solutions so far
}

type climber struct {
	// Propose reads the board, which has no cells at the start.
	board solver.Instance
	// Observe writes the rest.
	best      []byte
	length    int  // of best
	sinceGain int  // changes
	done      bool // one has been kept
}

func (r *Run) climb(ctx context.Context) error {
	r.NoneSolved()
	for _, length := range r.Lengths {
		only := Range{length, length}
		c := &climb{game: r.Game.(Walled), length: length, loose: r.Game.Loose(), random: r.Random(length)}
		const work, least, most = 20 * time.Second, 20_000, 5_000_000
		if err := r.Collect(ctx, c, only, cmp.Or(r.Patience, Patience(c.deal(), work, least, most))); err != nil {
			return err
		}
		if 0 < c.longest && c.longest < length {
			r.Abandon(Range{length, Longest}, fmt.Sprintf("not tried, as length %d is already out of reach", length))
			break
		}
	}
	return nil
}

func (c *climb) deal() solver.Instance { return c.game.Deal(c.random, Lengths{c.length}) }

// Plan adds climbers only as boards are found, so that the patience is spent on a few long climbs and not on many short ones.
func (c *climb) Plan(p Progress) int {
	const first, most = 4, 1024
	for len(c.climbers) < min(first+p.Kept, max(p.Missing, first), most) {
		c.climbers = append(c.climbers, climber{})
	}
	for i := range c.climbers {
		switch at := &c.climbers[i]; {
		case at.done || at.sinceGain > stuckAfter*len(c.loose):
			*at = climber{}
		case at.best != nil:
			if at.board.Cells == nil {
				at.board = c.deal()
			}
			copy(at.board.Cells, at.best)
		}
	}
	c.changes = max(roundSize/len(c.climbers), leastChanges)
	return c.changes * len(c.climbers)
}

func (c *climb) Propose(slot int) solver.Instance {
	in := c.climbers[slot/c.changes].board
	if in.Cells == nil {
		in = c.deal()
	} else {
		c.scratch = append(c.scratch[:0], in.Cells...)
		in.Cells = c.scratch
		for more := true; more; more = c.random.IntN(2) == 0 {
			c.swap(in.Cells)
		}
	}
	in.Limit = solver.AtMost(c.length)
	return in
}

// swap exchanges two different cells. A board has at least two kinds of piece, so there are such.
func (c *climb) swap(cells []byte) {
	for {
		a, b := c.loose[c.random.IntN(len(c.loose))], c.loose[c.random.IntN(len(c.loose))]
		if cells[a] != cells[b] {
			cells[a], cells[b] = cells[b], cells[a]
			return
		}
	}
}

func (c *climb) Observe(slot int, board solver.Board, result solver.Result, offer func() bool) {
	at, length := &c.climbers[slot/c.changes], result.Length()
	at.sinceGain++
	if length > at.length {
		at.sinceGain = 0
	}
	if length >= max(at.length, 1) && !at.done {
		at.best, at.length = append(at.best[:0], board.Cells...), length
		at.done, c.longest = length == c.length && offer(), max(c.longest, length)
	}
}
