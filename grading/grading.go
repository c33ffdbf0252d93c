// Package grading judges a model's reply to a board as fewest grade does.
//
// Grade does all of it. A caller with its own solvers, or with no time for a
// search, uses the two halves: Replay reads the reply and plays its moves, and
// Attempt.Mark weighs that against whatever results there are.
package grading

import (
	"context"
	"regexp"

	"github.com/fewest/fewest/solver"
)

// Options say how replies are read. The zero Options are valid.
type Options struct {
	// Notation names one of the game's Notations. It says whose direction a move
	// is, unless the reply does, and how Attempt.Answer is spelled.
	Notation string
	// Strict takes only an answer that ends the reply in a set form, as a reward should.
	// Otherwise the reader is flexible, and finds the answer in a reply of any style.
	Strict bool
	// Pattern, if set, finds the answer: it is the first group of the last match.
	Pattern *regexp.Regexp
}

// Find returns the part of a reply that is read: all of it, or what the Pattern finds.
func (o Options) Find(reply string) (part string, found bool) {
	if o.Pattern == nil {
		return reply, true
	}
	matches := o.Pattern.FindAllStringSubmatch(reply, -1)
	if len(matches) == 0 || o.Pattern.NumSubexp() == 0 {
		return "", false
	}
	return matches[len(matches)-1][1], true
}

// Grade reads a reply and judges it. It searches only if the verdict depends on
// that, and for as long as ctx allows; the verdict is Unknown if that was too short.
// It fails if the instance is invalid, or as Replayer.Replay and Attempt.Mark do.
func Grade(ctx context.Context, in solver.Instance, reply string, o Options) (Mark, error) {
	if err := in.Validate(); err != nil {
		return Mark{}, err
	}
	attempt, err := (&Replayer{Options: o}).Replay(ctx, in, reply)
	if err != nil {
		return Mark{}, err
	}
	var own, followUp solver.Result
	if attempt.NeedsSearch() {
		in.LengthOnly = true
		own = solver.Solve(ctx, in)
		if further, needed := attempt.FollowUp(); needed && own.Status == solver.OverLimit {
			followUp = solver.Solve(ctx, further)
		}
	}
	return attempt.Mark(own, followUp)
}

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
)

var verdictNames = [...]string{
	Unknown: "unknown", Optimal: "optimal", Longer: "longer", Unsolved: "unsolved", Illegal: "illegal",
	Right: "right", Wrong: "wrong", Unreadable: "unreadable",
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
	// Score is 1 if Optimal or Right, the shortest length over the answer's if
	// Longer, and otherwise 0. It means nothing if the verdict is Unknown.
	Score float64
	// Excess is how many moves too many a Longer answer has.
	Excess int64
	// Remaining, if HasRemaining, is the shortest length from where the answer
	// ends, or -1 at a dead end.
	Remaining    int
	HasRemaining bool
}
