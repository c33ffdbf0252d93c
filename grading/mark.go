package grading

import (
	"fmt"

	"github.com/fewest/fewest/solver"
)

// Mark weighs the attempt against the results of its instance and of its
// FollowUp. Either may be zero, or no proof; the mark states only what is proved.
// It fails if the attempt's moves refute a result.
func (a *Attempt) Mark(own, followUp solver.Result) (Mark, error) {
	m, best := Mark{Attempt: *a}, own
	if own.Status == solver.OverLimit && a.followUp != nil {
		best = followUp
	}
	switch {
	case a.Denies:
		m.judgeDenial(own)
	case a.label:
		proved := best.Status.Answered() || a.Length < int64(best.LowerBound) || a.Length < 0
		m.judge(proved, a.Length >= 0 && a.Length == int64(best.Length()))
	case !a.HasMoves:
		m.Verdict = Unreadable
	case a.Position > 0:
		m.Verdict = Illegal
	case !a.Solves:
		m.Verdict = Unsolved
		m.setRemaining(followUp)
	default:
		if err := m.judgeSolution(best); err != nil {
			return Mark{}, err
		}
	}
	return m, nil
}

// judge gives the verdict on a claim, if it is known whether that holds.
func (m *Mark) judge(known, holds bool) {
	switch {
	case !known:
	case holds && m.label:
		m.Verdict, m.Score = Right, 1
	case holds:
		m.Verdict, m.Score = Optimal, 1
	case m.label:
		m.Verdict = Wrong
	default:
		m.Verdict = Unsolved
	}
}

func (m *Mark) judgeDenial(own solver.Result) {
	if own.Status.Answered() {
		m.judge(true, own.Status != solver.Solved)
	} else {
		m.judge(m.solvableKnown, !m.solvable)
	}
	if m.Verdict == Unsolved {
		m.setRemaining(own)
	}
}

func (m *Mark) judgeSolution(best solver.Result) error {
	switch excess := m.Length - int64(best.Length()); {
	case m.Length == 0: // which no search could better
		m.judge(true, true)
	case !best.Status.Answered():
		m.HasRemaining = true
	case best.Status != solver.Solved || excess < 0:
		return fmt.Errorf("an answer solves it in %d moves, which a search ruled out; please report this", m.Length)
	case excess > 0:
		m.Verdict, m.Excess, m.Score = Longer, excess, float64(best.Length())/float64(m.Length)
	default:
		m.judge(true, true)
	}
	return nil
}

func (m *Mark) setRemaining(result solver.Result) {
	if result.Status.Answered() {
		m.Remaining, m.HasRemaining = result.Length(), true
	}
}
