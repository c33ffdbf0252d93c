package solver

import (
	"fmt"
	"strings"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/puzzle"
)

// An Instance is a board and what counts as solving it.
type Instance struct {
	Board
	// Goal lists the tiles of a solved puzzle row by row; nil means Last.
	// Marble boards ignore it.
	Goal  []byte
	Limit Limit
	// LengthOnly says that any shortest solution will do, which can be much
	// quicker to find than the alphabetically first. Only the length of the
	// result's Moves is then the same from one search to the next.
	LengthOnly bool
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
	switch {
	case !in.Kind.known():
		return fmt.Errorf("unknown kind of board %d", in.Kind)
	case len(in.Cells) == 0:
		return errEmpty
	case in.Rows < 1 || in.Cols < 1 || max(in.Rows, in.Cols) > len(in.Cells) || in.Rows*in.Cols != len(in.Cells):
		return fmt.Errorf("%d cells do not fill a %dx%d board", len(in.Cells), in.Rows, in.Cols)
	}
	return games[in.Kind].rules.Check(in.task())
}

// Move plays the move D, L, R or U on the instance's cells, in place. If the
// move leaves the board or drops a blue marble, it changes nothing and says so.
func (in Instance) Move(letter byte) error {
	direction := strings.IndexByte(game.Letters, letter)
	if direction < 0 {
		return fmt.Errorf("%q is not a move", letter)
	}
	return games[in.Kind].rules.Move(in.task(), game.Direction(direction))
}

// Solved reports whether a puzzle is at its goal, or a marble board has no red left.
func (in Instance) Solved() bool { return games[in.Kind].rules.Solved(in.task()) }

// Impossible reports whether the instance is a puzzle that cannot reach its
// goal. It needs no search, and so is false for every marble board.
func (in Instance) Impossible() bool { return in.Kind == Puzzle && !puzzle.Solvable(in.task()) }

// Effort forecasts how long Solve takes, to an order of magnitude. Bounded is
// true if even the worst case takes only milliseconds.
func (in Instance) Effort() (expected time.Duration, bounded bool) {
	effort := games[in.Kind].rules.Effort(in.task())
	return effort.Expected, effort.Bounded
}

func (in *Instance) task() game.Task {
	maxMoves, limited := in.Limit.Moves()
	if !limited {
		maxMoves = game.Unlimited
	}
	return game.Task{Rows: in.Rows, Cols: in.Cols, Cells: in.Cells, Goal: in.Goal, MaxMoves: maxMoves, LengthOnly: in.LengthOnly}
}
