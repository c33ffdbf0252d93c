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
	switch r.Status {
	case Solved:
		return in.verifySolution(r)
	case Failed:
		return nil
	case GaveUp:
		return in.verifyBounds(r)
	case Unsolvable, OverLimit:
		return in.verifyDenial(r.Status)
	}
	return fmt.Errorf("a search does not end as %q", r.Status)
}

func (in *Instance) verifyDenial(status Status) error {
	if _, limited := in.Limit.Moves(); status == OverLimit && !limited {
		return errors.New("the board has no move limit to be over")
	}
	rules := games[in.Kind].rules
	if in.Kind.HasGoal() { // parity tells a puzzle that is unsolvable from one that is over its limit
		switch solvable, _ := rules.Solvable(in.task()); {
		case solvable && status == Unsolvable:
			return errors.New("the board can be solved")
		case !solvable && status == OverLimit:
			return errors.New("the board is unsolvable whatever the limit")
		case !solvable:
			return nil
		}
	}
	if rules.Solved(in.task()) {
		return errors.New("the board is solved already")
	}
	return nil
}

func (in *Instance) verifySolution(r *Result) error {
	most, limited := in.Limit.Moves()
	switch length := len(r.Moves); {
	case limited && length > most:
		return fmt.Errorf("%d moves break the limit of %d", length, most)
	case !in.solves(r.Moves):
		return fmt.Errorf("the moves %.40q do not solve the board", r.Moves)
	case !in.Analyze:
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

func (in *Instance) verifyBounds(r *Result) error {
	switch {
	case r.LowerBound < 0 || r.LowerBound > MaxLowerBound:
		return fmt.Errorf("no search proves a lower bound of %d", r.LowerBound)
	case r.LowerBound > 0 && in.Solved():
		return errors.New("the board is solved already")
	case r.FoundMoves == "":
		return nil
	case !in.solves(r.FoundMoves):
		return fmt.Errorf("the moves %.40q do not solve the board", r.FoundMoves)
	case len(r.FoundMoves) < r.LowerBound:
		return fmt.Errorf("a solution of %d moves is under the lower bound of %d", len(r.FoundMoves), r.LowerBound)
	}
	return nil
}

// solves is game.Replayer's Solves for every game.
func (in *Instance) solves(moves string) bool {
	rules := games[in.Kind].rules
	if quick, ok := rules.(game.Replayer); ok {
		return quick.Solves(in.task(), moves)
	}
	played := in.task()
	played.Cells = in.Clone().Cells
	for _, letter := range []byte(moves) {
		direction := strings.IndexByte(game.Letters, letter)
		if direction < 0 || rules.Solved(played) || rules.Move(played, game.Direction(direction)) != nil {
			return false
		}
	}
	return rules.Solved(played)
}
