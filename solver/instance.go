package solver

import (
	"fmt"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
)

// An Instance is a board and what counts as solving it.
type Instance struct {
	Board
	// Goal lists the tiles of a solved puzzle row by row; nil means Last.
	// Marble boards ignore it.
	Goal  []byte
	Limit Limit
	// LengthOnly says that only the length is wanted. It is searched as with AnyShortest.
	LengthOnly bool
	// AnyShortest says that any shortest solution will do, which can be much
	// quicker to find than the alphabetically first. Only the length of the
	// result's Moves is then the same from one search to the next. Analyze overrules it.
	AnyShortest bool `json:",omitempty"`
	// Analyze asks for a solved result's Solutions and Best.
	Analyze bool `json:",omitempty"`
	// BestEffort asks a search that gives up for its FoundMoves.
	BestEffort bool `json:",omitempty"`
	// Stats asks for a result's Nodes and SearchSeconds.
	Stats bool `json:",omitempty"`
	// KnownBound lets a puzzle's search start at a length that no solution is
	// under. It is taken on trust, and one that is too high makes a longer solution
	// pass for the shortest. So give only the LowerBound of this very instance.
	KnownBound int `json:",omitempty"`
}

// Options holds the fields of an Instance that say how it is searched, from
// LengthOnly on, as one comparable value with a JSON form.
type Options = game.Options

// Options returns how the instance is to be searched.
func (in *Instance) Options() Options {
	return Options{
		LengthOnly: in.LengthOnly, AnyShortest: in.AnyShortest, Analyze: in.Analyze, BestEffort: in.BestEffort,
		Stats: in.Stats, KnownBound: in.KnownBound,
	}
}

// SetOptions is the reverse of Options.
func (in *Instance) SetOptions(o Options) {
	in.LengthOnly, in.AnyShortest, in.Analyze, in.BestEffort = o.LengthOnly, o.AnyShortest, o.Analyze, o.BestEffort
	in.Stats, in.KnownBound = o.Stats, o.KnownBound
}

// A Limit caps the length of a solution. The zero Limit allows any length.
type Limit struct{ movesPlusOne uint32 }

// AtMost returns the limit that allows up to this many moves. A negative
// number counts as 0.
func AtMost(moves int) Limit { return Limit{uint32(min(max(moves, 0), game.Unlimited-1)) + 1} }

// Moves returns the most moves allowed, or false if any number is.
func (l Limit) Moves() (int, bool) { return int(l.movesPlusOne) - 1, l.movesPlusOne != 0 }

// Validate names the first rule that the instance breaks. The other methods
// of Instance need one that passed, or that Move made from one that passed.
func (in Instance) Validate() error {
	task := in.task()
	return in.check(&task)
}

func (in *Instance) check(task *game.Task) error {
	switch {
	case !in.Kind.known():
		return fmt.Errorf("unknown kind of board %d", in.Kind)
	case len(in.Cells) == 0:
		return errEmpty
	case in.Rows < 1 || in.Cols < 1 || max(in.Rows, in.Cols) > len(in.Cells) || in.Rows*in.Cols != len(in.Cells):
		return fmt.Errorf("%d cells do not fill a %dx%d board", len(in.Cells), in.Rows, in.Cols)
	}
	return games[in.Kind].rules.Check(*task)
}

// Solved reports whether a puzzle is at its goal, or a marble board has no red left.
func (in Instance) Solved() bool { return games[in.Kind].rules.Solved(in.task()) }

// Solvable reports whether any number of moves solves the instance, if that is
// known without a search, as it is for puzzles.
func (in Instance) Solvable() (solvable, known bool) {
	if !in.Kind.known() {
		return false, false
	}
	return games[in.Kind].rules.Solvable(in.task())
}

// Effort forecasts how long Solve takes, to an order of magnitude. Bounded is
// true if even the worst case takes only milliseconds.
func (in Instance) Effort() (expected time.Duration, bounded bool) {
	effort := games[in.Kind].rules.Effort(in.task())
	return effort.Expected, effort.Bounded
}

// task returns the instance for its game's rules, to which its options do not matter.
func (in *Instance) task() (task game.Task) {
	task.Rows, task.Cols, task.Cells, task.Goal, task.MaxMoves = in.Rows, in.Cols, in.Cells, in.Goal, game.Unlimited
	if moves, limited := in.Limit.Moves(); limited {
		task.MaxMoves = moves
	}
	return task
}
