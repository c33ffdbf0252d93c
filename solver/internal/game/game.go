// Package game is the contract between the solver and each game's package.
package game

import (
	"errors"
	"math"
	"time"
)

// A Direction is one of the four moves that all games share. The values are
// in alphabetical order, so a search that tries them in turn meets the
// alphabetically first solution first.
type Direction uint8

// The four directions.
const (
	Down Direction = iota
	Left
	Right
	Up
)

// Letters spells each Direction.
const Letters = "DLRU"

// Steps returns the rows down and the columns to the right that a letter's direction
// leads. Both are 0 for a byte that is no move.
func Steps(letter byte) (down, right int) { return int(steps[letter].down), int(steps[letter].right) }

var steps = [256]struct{ down, right int8 }{'D': {1, 0}, 'L': {0, -1}, 'R': {0, 1}, 'U': {-1, 0}}

// Opposite returns the direction that points the other way.
func (d Direction) Opposite() Direction { return Up - d }

// Vertical reports whether d is Down or Up.
func (d Direction) Vertical() bool { return d == Down || d == Up }

// Step returns the cell next to cell in direction d, and whether a grid of
// this shape has one.
func (d Direction) Step(cell, rows, cols int) (int, bool) {
	switch d {
	case Down:
		return cell + cols, cell+cols < rows*cols
	case Left:
		return cell - 1, cell%cols > 0
	case Right:
		return cell + 1, cell%cols < cols-1
	default:
		return cell - cols, cell >= cols
	}
}

// Unlimited is the MaxMoves of a Task that has no move limit.
const Unlimited = math.MaxInt32

// A Task is one board to solve. Cells and Goal list the grid row by row.
type Task struct {
	Rows, Cols int
	Cells      []byte
	Goal       []byte // nil means the game's default
	MaxMoves   int
	Options
}

// UnderLimit returns the error of a search that learns only by running out of states
// that there is no solution. With a move limit that must read the same as reaching
// the limit, or the status would depend on how the search prunes.
func (t *Task) UnderLimit(err error) error {
	if t.MaxMoves != Unlimited && errors.Is(err, ErrUnsolvable) {
		return ErrOverLimit
	}
	return err
}

// A DirectionSet has bit d for each Direction d in it.
type DirectionSet = uint8

// MostSolutions is where a count stops, since JSON's readers round larger numbers.
const MostSolutions = 1<<53 - 1

// An Answer is what a search has found.
type Answer struct {
	// Moves spells the alphabetically first shortest solution. Beside a
	// *GaveUpError it is empty, or a solution that is not proved shortest.
	Moves []byte
	// Solutions counts the shortest solutions. Best has, for the state before each
	// of Moves, every move that begins a shortest solution from there.
	Solutions int64
	Best      []DirectionSet
	// Nodes counts the positions that the search has expanded, however it ended.
	Nodes int64
}

// The two proofs that a Task has no answer.
var (
	ErrUnsolvable = errors.New("no solution exists")
	ErrOverLimit  = errors.New("no solution within the move limit")
)

// GaveUpError is the error of a search that stopped before it had a proof.
type GaveUpError struct {
	LowerBound int // no solution is shorter
	Cause      error
}

func (e *GaveUpError) Error() string { return e.Cause.Error() }
func (e *GaveUpError) Unwrap() error { return e.Cause }

// Effort is a forecast of a search, made without running it.
type Effort struct {
	Expected time.Duration
	Bounded  bool // even the worst case takes only milliseconds
}

// Rules is what can be said about a game's boards without a search. Every
// method but Check may assume a Task that passed Check.
type Rules interface {
	// Check names the first rule that the task breaks.
	Check(Task) error
	// Move plays one move on the task's cells. If the move is not allowed, it
	// changes nothing and says why.
	Move(Task, Direction) error
	// Solved reports whether no move is left to make.
	Solved(Task) bool
	// Solvable reports whether any moves solve the task, if that is known without a search.
	Solvable(Task) (solvable, known bool)
	// Effort forecasts the search.
	Effort(Task) Effort
}

// A Replayer is Rules that can try a whole solution much faster than Move would.
// Every result is replayed before it is printed, so this matters for a game whose searches take a microsecond.
type Replayer interface {
	// Solves reports whether the moves are legal, and solve the task with the last
	// of them and no sooner. It leaves the task's cells alone.
	Solves(task Task, moves string) bool
}

// A Player is Rules that can make many moves much faster than Move would. Grading plays every answer with it.
type Player interface {
	// Play makes moves on the task's cells up to the first illegal one, and returns how many it made.
	Play(task Task, moves []byte) int
}

// A Searcher solves one game's tasks, one at a time, reusing its memory.
type Searcher interface {
	// Search fills an empty answer. It fails with ErrUnsolvable, ErrOverLimit or a *GaveUpError.
	Search(task Task, budget *Budget, answer *Answer) error
}
