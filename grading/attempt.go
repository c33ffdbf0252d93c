package grading

import "github.com/fewest/fewest/solver"

// An Attempt is what a reply comes to before any search. The zero Attempt is Unreadable.
type Attempt struct {
	// Answer spells the moves that were read, with a space between numbers, and Length counts them.
	Answer string
	Length int64
	// Position is that of the first illegal move, counted from 1, or 0.
	Position int64
	// OtherGoal is the layout that failing moves reach instead of the goal, if any.
	OtherGoal solver.Layout

	// HasMoves is set if moves were read, and Solves if they are legal, end at the goal and keep to the limit.
	HasMoves, Solves bool
	// Mirrored is set if moves that fail would solve the board were each its opposite.
	Mirrored bool
	// Denies is set if the reply claims that there is no solution.
	Denies bool

	tooLong bool  // the moves would solve it but for the limit
	claim   claim // of a label
	// solvable is whether the instance has a solution within its limit, if that takes no search.
	solvable, solvableKnown bool
	end                     *solver.Instance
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

// NeedsSearch reports whether the verdict depends on the instance's result.
func (a *Attempt) NeedsSearch() bool {
	if a.Denies {
		return !a.solvableKnown
	}
	return a.Solves && a.Length > 0 || a.claim == length || a.claim == possible
}

// End returns the position, without a move limit, that the legal moves lead to. It
// is kept if they are all legal and fall short, and always under Replayer.KeepEnd.
func (a *Attempt) End() (_ solver.Instance, kept bool) {
	if a.end == nil {
		return solver.Instance{}, false
	}
	return *a.end, true
}

// FollowUp returns the second search that gives a Mark its Remaining: from the End, unless that is solved.
func (a *Attempt) FollowUp() (_ solver.Instance, needed bool) {
	if a.Solves || a.tooLong {
		return solver.Instance{}, false
	}
	return a.End()
}

// DropEnd frees the memory of the End, for a caller that needs only the verdict and the score.
func (a *Attempt) DropEnd() { a.end = nil }
