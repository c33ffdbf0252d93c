package grade

import "github.com/fewest/fewest/solver"

// A claim is what a record's field amounts to before any search.
type claim struct {
	kind claimKind
	// mirrored is set if moves that fail would solve the board when each is
	// taken for its opposite.
	mirrored bool
	n        int64
}

type claimKind uint8

const (
	absent     claimKind = iota // the record has no such field
	garbled                     // the field says none of the following
	noSolution                  // the board cannot be solved
	solvedIn                    // the board takes n moves
	fallsShort                  // the moves are legal and leave the board unsolved
	breaksRule                  // move n is illegal, or a label is no possible length
)

// followUp returns the search that a claim needs besides that of its own
// instance: from the end of moves that fall short, or past a limit that hides
// the claimed length.
func (c claim) followUp(in solver.Instance, end solver.Board) (_ solver.Instance, needed bool) {
	switch limit, limited := in.Limit.Moves(); {
	case c.kind == fallsShort:
		in.Board, in.Limit = end, solver.Limit{}
	case c.kind == solvedIn && limited && c.n > int64(limit):
		in.Limit = solver.AtMost(int(c.n))
	default:
		return in, false
	}
	return in, true
}

// evidence is what the workers found for one record.
type evidence struct {
	instance solver.Instance
	// own is the instance's result. That of the follow-up is zero if there was none.
	own, followUp solver.Result
}

// widest returns the result of the search that reached as far as a solvedIn claim.
func (e *evidence) widest() solver.Result {
	if e.own.Status == solver.OverLimit && e.followUp.Status != 0 {
		return e.followUp
	}
	return e.own
}

// solvable reports whether the instance has a solution within its limit, if that is known.
func (e *evidence) solvable() (solvable, known bool) {
	if e.own.Status.Answered() {
		return e.own.Status == solver.Solved, true
	}
	_, limited := e.instance.Limit.Moves()
	solvable, known = e.instance.Solvable()
	return solvable, known && !limited
}
