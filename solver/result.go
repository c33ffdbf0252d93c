package solver

// A Status says how an instance ended. Its number is stored in batches, so it
// never changes.
type Status uint8

// The statuses. The first three are proofs.
const (
	Solved     Status = iota + 1 // Moves is the alphabetically first shortest solution
	Unsolvable                   // a puzzle, or a marble board with no Limit, has no solution
	OverLimit                    // no solution is within the Limit
	GaveUp                       // time or memory ran out
	Invalid                      // not a board, or past a limit
	Failed                       // it crashed the solver
)

var statusNames = [...]string{
	Solved: "solved", Unsolvable: "unsolvable", OverLimit: "over_limit",
	GaveUp: "gave_up", Invalid: "invalid", Failed: "failed",
}

// String returns the status as results spell it, or "" if there is no such status.
func (s Status) String() string {
	if int(s) >= len(statusNames) {
		return ""
	}
	return statusNames[s]
}

// Answered reports whether the status is a proof.
func (s Status) Answered() bool { return s >= Solved && s <= OverLimit }

// A Result is the outcome of one Instance. Package parse reads one from a row of the command.
type Result struct {
	Status Status
	// Moves spells the solution in D, L, R and U, if Solved: the way the blank
	// goes, or the way the board tilts.
	Moves string
	// LowerBound is a length that no solution is under, if GaveUp.
	LowerBound int
	// Error is the cause of GaveUp, Invalid or Failed.
	Error string
}

// Length returns the number of moves in the solution, or -1 if there is none.
func (r Result) Length() int {
	if r.Status != Solved {
		return -1
	}
	return len(r.Moves)
}
