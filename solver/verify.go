package solver

import (
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"github.com/fewest/fewest/solver/internal/game"
)

// MaxLowerBound is far beyond any bound that a search can prove.
const MaxLowerBound = 1<<20 - 1

// Verify says why a result cannot be that of a valid instance, or returns nil.
// It checks all that needs no search. So it proves that a solution is one, but
// not that none is shorter, nor that a board without a parity rule has none.
func (in *Instance) Verify(r *Result) error {
	if !in.Stats && (r.Nodes != 0 || r.SearchSeconds != 0) {
		return errors.New("it has statistics that were not asked for")
	}
	task, rules := in.task(), games[in.Kind].rules
	switch r.Status {
	case Solved:
		return in.verifySolution(&task, r)
	case Failed:
		return nil
	case Unsolvable, OverLimit, GaveUp:
	default:
		return fmt.Errorf("a search does not end as %q", r.Status)
	}
	switch solvable, known := rules.Solvable(task); {
	case r.Status == GaveUp:
		return in.verifyBounds(&task, r)
	case r.Status == Unsolvable && known && solvable:
		return errors.New("the board can be solved")
	case r.Status == OverLimit && task.MaxMoves == game.Unlimited:
		return errors.New("the board has no move limit to be over")
	case r.Status == OverLimit && known && !solvable && in.Kind.HasGoal():
		return errors.New("the board is unsolvable whatever the limit")
	case r.Status == Unsolvable && known:
		return nil
	case rules.Solved(task):
		return errors.New("the board is solved already")
	}
	return nil
}

func (in *Instance) verifySolution(task *game.Task, r *Result) error {
	switch length := len(r.Moves); {
	case length > task.MaxMoves:
		return fmt.Errorf("%d moves break the limit of %d", length, task.MaxMoves)
	case !in.solves(task, r.Moves):
		return fmt.Errorf("the moves %.40q do not solve the board", r.Moves)
	case !task.Analyze:
		return nil
	case r.Solutions < 1 || r.Solutions > game.MostSolutions || len(r.Best) != length:
		return errors.New("the analysis is missing or of another length")
	}
	// The solution is the alphabetically first, and each other best move begins another.
	others := int64(0)
	for i, set := range []byte(r.Best) {
		if set == 0 || set >= 1<<len(game.Letters) || game.Letters[bits.TrailingZeros8(set)] != r.Moves[i] {
			return fmt.Errorf("move %d is not the first of its best moves", i+1)
		}
		others += int64(bits.OnesCount8(set)) - 1
	}
	if r.Solutions <= others {
		return fmt.Errorf("the best moves make more than %d solutions", r.Solutions)
	}
	return nil
}

func (in *Instance) verifyBounds(task *game.Task, r *Result) error {
	switch {
	case r.LowerBound < 0 || r.LowerBound > MaxLowerBound:
		return fmt.Errorf("no search proves a lower bound of %d", r.LowerBound)
	case r.LowerBound > 0 && in.Solved():
		return errors.New("the board is solved already")
	case r.FoundMoves == "":
		return nil
	case !in.solves(task, r.FoundMoves):
		return fmt.Errorf("the moves %.40q do not solve the board", r.FoundMoves)
	case len(r.FoundMoves) < r.LowerBound:
		return fmt.Errorf("a solution of %d moves is under the lower bound of %d", len(r.FoundMoves), r.LowerBound)
	}
	return nil
}

// solves is game.Replayer's Solves for every game.
func (in *Instance) solves(task *game.Task, moves string) bool {
	rules := games[in.Kind].rules
	if quick, ok := rules.(game.Replayer); ok {
		return quick.Solves(*task, moves)
	}
	played := *task
	played.Cells = in.Clone().Cells
	for _, letter := range []byte(moves) {
		direction := strings.IndexByte(game.Letters, letter)
		if direction < 0 || rules.Solved(played) || rules.Move(played, game.Direction(direction)) != nil {
			return false
		}
	}
	return rules.Solved(played)
}
