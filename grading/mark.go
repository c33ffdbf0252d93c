package grading

import (
	"fmt"

	"github.com/fewest/fewest/solver"
)

// A Verdict is a judgement of moves or, if Right or Wrong, of a length.
type Verdict uint8

// The verdicts.
const (
	Unknown    Verdict = iota // it would take a result that was not proved
	Optimal                   // a shortest solution, or a true claim that there is none
	Longer                    // a solution with more moves
	Unsolved                  // legal moves that do not solve the board, or a false claim
	Illegal                   // a move breaks the rules
	Right                     // the shortest length, or a true claim that there is none
	Wrong                     // any other number, or a false claim
	Unreadable                // the reply puts no one answer forward
	TooLong                   // the moves reach the goal, but break the instance's limit
)

var verdictNames = [...]string{
	Unknown: "unknown", Optimal: "optimal", Longer: "longer", Unsolved: "unsolved", Illegal: "illegal",
	Right: "right", Wrong: "wrong", Unreadable: "unreadable", TooLong: "too_long",
}

// String returns the verdict as rows spell it, or "" if there is no such verdict.
func (v Verdict) String() string {
	if int(v) >= len(verdictNames) {
		return ""
	}
	return verdictNames[v]
}

// A Mark is an attempt's verdict, and the figures that go with it.
type Mark struct {
	Attempt
	Verdict Verdict
	// Score is 1 if Optimal or Right, and the shortest length over the answer's if Longer.
	// While the shortest length is unknown, a solution has the proved lower bound in its
	// place. Anything else scores 0.
	Score float64
	// HasScore is false only if the verdict needs a search and none was made.
	HasScore bool
	// Excess is how many moves too many a Longer answer has.
	Excess int64
	// Remaining, if HasRemaining, is the shortest length from where the answer
	// ends, or -1 at a dead end.
	Remaining    int
	HasRemaining bool
}

// An optimum is what is known of an instance's shortest length within its limit.
type optimum struct {
	searched, proved bool
	length           int64 // if proved; -1 if there is no solution
	bound            int64 // no solution is shorter
}

// Mark weighs the attempt against the results of its instance and of its
// FollowUp. Either may be zero, or no proof; the verdict states only what is proved.
// It fails if the attempt's moves refute a result.
func (a *Attempt) Mark(own, followUp solver.Result) (Mark, error) {
	best := optimum{
		searched: own.Status != 0 && own.Status != solver.Unsearched, proved: own.Status.Answered(),
		length: int64(own.Length()), bound: int64(own.LowerBound),
	}
	if a.Solves && (a.Length < best.bound || best.proved && a.Refutes(own.Length())) {
		return Mark{}, fmt.Errorf("an answer solves it in %d moves, which a search ruled out; please report this", a.Length)
	}
	return a.mark(best, followUp), nil
}

// MarkAgainst is Mark for a shortest length that is taken on trust, or -1 if there is no
// solution within the instance's limit. It must be one that the attempt does not refute.
func (a *Attempt) MarkAgainst(shortest int, followUp solver.Result) Mark {
	return a.mark(optimum{searched: true, proved: true, length: int64(shortest)}, followUp)
}

// Refutes reports whether the attempt is a solution that beats a shortest length, or -1 for none.
func (a *Attempt) Refutes(shortest int) bool {
	return a.Solves && (shortest < 0 || a.Length < int64(shortest))
}

func (a *Attempt) mark(best optimum, followUp solver.Result) Mark {
	m := Mark{Attempt: *a}
	switch {
	case a.Denies:
		m.judgeDenial(best)
	case a.claim == possible:
		m.judge(best.proved, best.length >= 0)
	case a.claim == length:
		m.judge(best.proved || a.Length < best.bound, best.proved && a.Length == best.length)
	case a.claim == impossibleLength:
		m.Verdict = Wrong
	case !a.HasMoves:
		m.Verdict = Unreadable
	case a.Position > 0:
		m.Verdict = Illegal
	case a.tooLong:
		m.Verdict = TooLong
	case !a.Solves:
		m.Verdict = Unsolved
	default:
		m.judgeSolution(best)
	}
	if followUp.Status.Answered() {
		m.Remaining, m.HasRemaining = followUp.Length(), true
	}
	m.HasScore = m.Verdict != Unknown || best.searched
	return m
}

// judge gives the verdict on a claim, if it is known whether that holds.
func (m *Mark) judge(known, holds bool) {
	switch isLabel := m.claim != noClaim; {
	case !known:
	case holds && isLabel:
		m.Verdict, m.Score = Right, 1
	case holds:
		m.Verdict, m.Score = Optimal, 1
	case isLabel:
		m.Verdict = Wrong
	default:
		m.Verdict = Unsolved
	}
}

func (m *Mark) judgeDenial(best optimum) {
	if !best.proved {
		m.judge(m.solvableKnown, !m.solvable)
		return
	}
	m.judge(true, best.length < 0)
	if m.Verdict == Unsolved {
		m.Remaining, m.HasRemaining = int(best.length), true
	}
}

func (m *Mark) judgeSolution(best optimum) {
	switch {
	case m.Length == 0, best.proved && m.Length == best.length, m.Length == best.bound:
		m.Verdict, m.Score = Optimal, 1
	case best.proved:
		m.Verdict, m.Excess, m.Score = Longer, m.Length-best.length, float64(best.length)/float64(m.Length)
	case best.searched: // a board that is not solved needs one move at least
		m.HasRemaining, m.Score = true, float64(max(best.bound, 1))/float64(m.Length)
	default:
		m.HasRemaining = true
	}
}
