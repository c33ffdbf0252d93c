package grading

import (
	"bytes"
	"context"
	"slices"

	"github.com/fewest/fewest/grading/internal/reply"
	"github.com/fewest/fewest/solver"
)

// Replay reads the reply to a valid instance, and plays its moves.
func Replay(in solver.Instance, text string, o Options) Attempt {
	a, _ := (&Replayer{Options: o}).Replay(context.Background(), in, text) // only its context can fail it
	return a
}

// A Replayer does what Replay does, for many replies or for huge ones: it reuses
// its memory, and can be interrupted. It serves one goroutine at a time.
type Replayer struct {
	Options
	// OmitAnswer leaves Attempt.Answer empty, which saves spelling it.
	OmitAnswer bool
	// KeepEnd gives every Attempt its End. That of a reply without moves is the start.
	KeepEnd bool

	reader reply.Reader
	player player
}

// Replay reads the reply to a valid instance, and plays its moves. It fails only
// if ctx ends during a long answer. Millions of tilts of a large board take minutes.
func (r *Replayer) Replay(ctx context.Context, in solver.Instance, text string) (a Attempt, err error) {
	switch answer := r.read(&r.reader, text); answer.Kind {
	case reply.Denial:
		a = deny(&in, answer.Within)
	case reply.Moves:
		a, err = r.play(ctx, &in, &answer)
	}
	if r.KeepEnd && a.end == nil {
		a.end = endAt(&in)
	}
	return a, err
}

// endAt returns a copy of a position, to be searched for the length that remains.
func endAt(position *solver.Instance) *solver.Instance {
	end := position.Copy()
	end.Limit = solver.Limit{}
	end.SetOptions(solver.Options{LengthOnly: true})
	return &end
}

// play plays all the steps and says what they come to.
func (r *Replayer) play(ctx context.Context, in *solver.Instance, answer *reply.Answer) (Attempt, error) {
	namesTiles := slices.ContainsFunc(answer.Steps, func(s reply.Step) bool { return s.Tile > 0 })
	if len(answer.Letters)+len(answer.Steps) == 0 && !in.Solved() || namesTiles && !hasTiles(in.Kind) {
		return Attempt{}, nil
	}
	p := &r.player
	p.notation, p.spells = in.Kind.Notation(r.Notation), !r.OmitAnswer
	if in.Kind != p.Kind {
		p.reversible = slices.ContainsFunc(in.Kind.Notations(), func(n solver.Notation) bool { return n.Reversed })
	}
	if err := p.play(ctx, in, answer); err != nil {
		return Attempt{}, err
	}
	a := Attempt{HasMoves: true, Answer: string(p.answer), Length: p.length, Position: p.illegal}
	if p.notation.Cased && int64(len(a.Answer)) == a.Length {
		a.Answer = in.Cased(a.Answer)
	}
	arrives := p.solves()
	if r.KeepEnd || !arrives && p.illegal == 0 {
		a.end = endAt(&p.Instance)
	}
	if arrives {
		a.tooLong = breaksLimit(in, a.Length)
		a.Solves = !a.tooLong
		return a, nil
	}
	if p.illegal == 0 {
		a.OtherGoal = layoutOf(p.Instance)
	}
	if !p.reversible || namesTiles {
		return a, nil
	}
	p.notation.Reversed, p.spells = !p.notation.Reversed, false
	if err := p.play(ctx, in, answer); err != nil {
		return Attempt{}, err
	}
	a.Mirrored = p.solves()
	return a, nil
}

func hasTiles(kind solver.Kind) bool {
	return slices.ContainsFunc(kind.Notations(), func(n solver.Notation) bool { return n.Numbered })
}

// layoutOf returns the layout that a board is in, if any.
func layoutOf(in solver.Instance) solver.Layout {
	// Every layout starts with the blank or with 1, which spares most boards the making of them.
	if !in.Kind.HasGoal() || in.Cells[0] > 1 {
		return ""
	}
	for _, layout := range solver.Layouts() {
		if bytes.Equal(in.Cells, layout.Tiles(in.Rows, in.Cols)) {
			return layout
		}
	}
	return ""
}

func breaksLimit(in *solver.Instance, moves int64) bool {
	limit, limited := in.Limit.Moves()
	return limited && moves > int64(limit)
}
