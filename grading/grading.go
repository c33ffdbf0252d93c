// Package grading judges a model's reply to a board as fewest grade does.
//
// Grade does all of it. A caller with its own solvers, or with no time for a
// search, uses the two halves: Replay reads the reply and plays its moves, and
// Attempt.Mark weighs that against whatever results there are.
package grading

import (
	"context"
	"regexp"

	"github.com/fewest/fewest/grading/internal/reply"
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
func (o Options) Find(text string) (part string, found bool) {
	if o.Pattern == nil {
		return text, true
	}
	matches := o.Pattern.FindAllStringSubmatch(text, -1)
	if len(matches) == 0 || o.Pattern.NumSubexp() == 0 {
		return "", false
	}
	return matches[len(matches)-1][1], true
}

// read returns the answer in a reply.
func (o Options) read(reader *reply.Reader, text string) reply.Answer {
	switch text, found := o.Find(text); {
	case !found:
		return reply.Answer{}
	case o.Strict:
		return reader.Strict(text)
	default:
		return reader.Flexible(text)
	}
}

// Grade reads a reply and judges it. It searches only if the verdict depends on
// that, and for as long as ctx allows; the verdict is Unknown if that was too short.
// It fails if the instance is invalid, or as Replayer.Replay and Attempt.Mark do.
func Grade(ctx context.Context, in solver.Instance, text string, o Options) (Mark, error) {
	if err := in.Validate(); err != nil {
		return Mark{}, err
	}
	attempt, err := (&Replayer{Options: o}).Replay(ctx, in, text)
	if err != nil {
		return Mark{}, err
	}
	var own solver.Result
	if attempt.NeedsSearch() {
		in.LengthOnly = true
		own = solver.Solve(ctx, in)
	}
	return attempt.Mark(own, solver.Result{})
}
