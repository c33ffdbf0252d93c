package proof

import (
	"slices"
	"strings"

	"github.com/fewest/fewest/solver/internal/game"
)

// A Tally sums up some solutions of one length. The zero Tally has none.
type Tally struct {
	Count int64  `json:"count"`
	First string `json:"first"` // alphabetically
	// Best has, for each state along First, the moves that any of the solutions
	// makes after coming the same way. It is nil for a single solution.
	Best []game.DirectionSet `json:"best,omitempty"`
}

// One returns the Tally of a single solution.
func One(moves string) Tally { return Tally{Count: 1, First: moves} }

// Add counts in other solutions.
//
// Where the two Firsts part, the later one's solutions all leave the earlier
// one's way: any that went on along it would come before their own First.
func (t *Tally) Add(other Tally) {
	if other.Count == 0 {
		return
	}
	if t.Count == 0 {
		*t = other
		return
	}
	early, late := *t, other
	if late.First < early.First {
		early, late = late, early
	}
	best := early.sets()
	for i, moves := range late.sets() {
		best[i] |= moves
		if early.First[i] != late.First[i] {
			break
		}
	}
	*t = Tally{Count: min(t.Count+other.Count, game.MostSolutions), First: early.First, Best: best}
}

// sets returns a copy of Best, spelled out for a single solution too.
func (t *Tally) sets() []game.DirectionSet {
	if t.Best != nil {
		return slices.Clone(t.Best)
	}
	sets := make([]game.DirectionSet, len(t.First))
	for i := range sets {
		sets[i] = 1 << strings.IndexByte(game.Letters, t.First[i])
	}
	return sets
}

// Fill makes the solutions the answer to a task.
func (t *Tally) Fill(task game.Task, answer *game.Answer) {
	answer.Moves = append(answer.Moves[:0], t.First...)
	if task.Analyze {
		answer.Solutions, answer.Best = t.Count, t.sets()
	}
}

// reversed turns a solution of a task into one of its inverse.
func reversed(moves string) string {
	back := make([]byte, len(moves))
	for i := range back {
		back[len(back)-1-i] = game.Letters[game.Direction(strings.IndexByte(game.Letters, moves[i])).Opposite()]
	}
	return string(back)
}
