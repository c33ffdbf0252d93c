package gen

import (
	"context"
	"slices"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// droppedBoards is how many in a row, at most, may turn out not to be new or to have sealed floor once they are minimal.
const droppedBoards = 200

// minimal takes the needless walls out of some boards that have been counted. It returns those that
// are then new and have no sealed floor, and takes the others off the count.
func (c *collector) minimal(ctx context.Context, boards []producer.Answer) (tidy []producer.Answer, err error) {
	err = c.removeWalls(ctx, boards)
	for _, board := range boards {
		if in := board.Row.Instance; err == nil && Connected(in.Board) && c.Excluded.Add(in.Board) {
			tidy, c.sinceKept = append(tidy, board), 0
		} else {
			c.count(c.quotaOf(board.Result.Length()), -1)
			c.sinceKept += c.patience/droppedBoards + 1
		}
	}
	return tidy, err
}

// A thinning is a board whose walls are being tried.
type thinning struct {
	*producer.Answer
	// walls has those that are left, the next to try first. The last needed of them
	// have each been tried since the board last changed.
	walls  []int
	needed int
}

// removeWalls tries each board's walls in turn, and takes out any without which the solution is the same.
// That can make an earlier one needless, so it goes round until none is. One search serves one wall of every board.
func (r *Run) removeWalls(ctx context.Context, boards []producer.Answer) error {
	floor, loose := r.Game.(Walled).Floor(), r.Game.Loose()
	open := make([]thinning, len(boards))
	for i := range boards {
		cells := boards[i].Row.Instance.Cells
		open[i].Answer = &boards[i]
		open[i].walls = slices.DeleteFunc(slices.Clone(loose), func(cell int) bool { return cells[cell] != solver.Wall })
	}
	for {
		if open = slices.DeleteFunc(open, func(t thinning) bool { return t.needed == len(t.walls) }); len(open) == 0 {
			return nil
		}
		trials := make([]solver.Instance, len(open))
		for i, t := range open {
			trials[i] = t.Row.Instance.Copy()
			trials[i].Cells[t.walls[0]], trials[i].Analyze = floor, r.Unique
			if length := t.Result.Length(); length >= 0 {
				trials[i].Limit = solver.AtMost(length)
			}
		}
		results, err := r.search(ctx, trials)
		if err != nil {
			return err
		}
		for i, result := range results {
			t := &open[i]
			if result.Status == t.Result.Status && result.Moves == t.Result.Moves && (!r.Unique || result.Solutions <= 1) {
				t.Row.Instance.Cells, t.Result = trials[i].Cells, result
				t.walls, t.needed = t.walls[1:], 0
			} else {
				t.walls, t.needed = append(t.walls[1:], t.walls[0]), t.needed+1
			}
		}
	}
}
