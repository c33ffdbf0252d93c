package gen

import (
	"context"
	"errors"

	"github.com/fewest/fewest/solver"
)

// A Row is what a run needs to know of one that an earlier run wrote.
type Row struct {
	board  uint64
	length int
}

// RowOf returns the Row of a board with this length, which is -1 for none.
func RowOf(board solver.Board, length int) Row { return Row{fingerprint(board), length} }

// ErrOtherRows means that an Order does not begin with its Earlier rows.
var ErrOtherRows = errors.New("the file's rows are not those that these flags give; give --force to start again")

// catchUp passes the earlier rows without a search, where it can. The others
// are made again, since a run depends on its Order alone, and then not written.
func (c *collector) catchUp(ctx context.Context) error {
	switch {
	case c.Minimal || c.EachState || c.Unlabelled: // the rows are not the candidates, or needed no search
		return nil
	case c.learner == nil:
		return c.skipCandidates(ctx)
	}
	// A learner serves one length, and no later one depends on it. So it can be left out if all its boards are there.
	earlier := c.rows.earlier
	if c.Missing == 0 || len(earlier) < c.Missing || c.quotaFor(earlier[0].length) == nil || earlier[c.Missing-1].length != earlier[0].length {
		return nil
	}
	for range c.Missing {
		c.passEarlier()
	}
	return nil
}

// skipCandidates draws them up to the last earlier row that they gave. Those between the rows were dropped.
func (c *collector) skipCandidates(ctx context.Context) error {
	for len(c.rows.earlier) > 0 && c.quotaFor(c.rows.earlier[0].length) != nil && ctx.Err() == nil {
		if c.over() || c.sampler.Plan(c.Progress) == 0 {
			return ErrOtherRows
		}
		c.Tried++
		c.sinceKept++
		if fingerprint(c.sampler.Propose(0).Board) == c.rows.earlier[0].board {
			c.passEarlier()
		}
	}
	return ctx.Err()
}

func (c *collector) passEarlier() {
	row := c.rows.earlier[0]
	c.Excluded.add(row.board)
	c.count(c.quotaOf(row.length), 1)
	c.rows.earlier, c.sinceKept = c.rows.earlier[1:], 0
}
