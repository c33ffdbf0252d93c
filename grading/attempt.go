package grading

import (
	"math"
	"strconv"
	"strings"

	"github.com/fewest/fewest/grading/internal/reply"
	"github.com/fewest/fewest/solver"
)

// An Attempt is what a reply comes to before any search. The zero Attempt is Unreadable.
type Attempt struct {
	// Answer spells the moves that were read, with a space between numbers, and Length counts them.
	Answer string
	Length int64
	// Position is that of the first illegal move, counted from 1, or 0.
	Position int64
	// OtherGoal is the layout that failing moves reach instead of the goal, if any.
	OtherGoal solver.Layout

	// HasMoves is set if moves were read, and Solves if they are legal and end at the goal.
	HasMoves, Solves bool
	// Mirrored is set if moves that fail would solve the board were each its opposite.
	Mirrored bool
	// Denies is set if the reply claims that there is no solution.
	Denies bool

	label bool // Length is a claim by itself; negative if no board has that length
	// solvable is whether the instance has a solution within its limit, if that takes no search.
	solvable, solvableKnown bool
	followUp                *solver.Instance
}

// Label reads a claim of a valid instance's shortest length. It takes 19.0 for
// 19, as data frames write whole numbers that way.
func Label(in solver.Instance, text string) Attempt {
	var a Attempt
	switch length, err := strconv.ParseFloat(strings.TrimSpace(text), 64); {
	case err != nil:
		if answer := new(reply.Reader).Flexible(text); answer.Kind == reply.Denial {
			a = deny(&in, answer.Within)
		}
		a.label = a.Denies
		return a
	case math.IsNaN(length):
		return a
	case length == -1:
		a = deny(&in, 0)
	case length < 0, length > math.MaxInt32, length != math.Trunc(length):
		a.Length = -1
	default:
		a.Length, a.followUp = int64(length), pastLimit(&in, int64(length))
	}
	a.label = true
	return a
}

// deny makes the claim that there is no solution. One with a bound says as much
// only if the instance's own limit is within that.
func deny(in *solver.Instance, within int) Attempt {
	limit, limited := in.Limit.Moves()
	if within > 0 && (!limited || limit > within) {
		return Attempt{}
	}
	solvable, known := in.Solvable()
	return Attempt{Denies: true, solvable: solvable, solvableKnown: known && (!limited || !solvable)}
}

// pastLimit returns the search that reaches a length which the instance's limit hides, or nil.
func pastLimit(in *solver.Instance, length int64) *solver.Instance {
	if limit, limited := in.Limit.Moves(); !limited || length <= int64(limit) {
		return nil
	}
	further := in.Copy()
	further.Limit, further.LengthOnly = solver.AtMost(int(min(length, math.MaxInt32))), true
	return &further
}

// NeedsSearch reports whether the verdict depends on the instance's result.
func (a *Attempt) NeedsSearch() bool {
	if a.Denies {
		return !a.solvableKnown
	}
	return a.Solves && a.Length > 0 || a.label && a.Length >= 0
}

// FollowUp returns a second search that the mark can use: from the end of moves
// that fall short, for Remaining, or past a limit that hides the answer's length.
func (a *Attempt) FollowUp() (_ solver.Instance, needed bool) {
	if a.followUp == nil {
		return solver.Instance{}, false
	}
	return *a.followUp, true
}
