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

	reader reply.Reader
	player player
}

// Replay reads the reply to a valid instance, and plays its moves. It fails only
// if ctx ends during a long answer. Millions of tilts of a large board take minutes.
func (r *Replayer) Replay(ctx context.Context, in solver.Instance, text string) (Attempt, error) {
	text, found := r.Find(text)
	if !found {
		return Attempt{}, nil
	}
	switch answer := r.read(text); answer.Kind {
	case reply.Denial:
		return deny(&in, answer.Within), nil
	case reply.Moves:
		return r.play(ctx, &in, answer.Steps)
	}
	return Attempt{}, nil
}

// play plays all the steps and says what they come to.
func (r *Replayer) play(ctx context.Context, in *solver.Instance, steps []reply.Step) (Attempt, error) {
	namesTiles := slices.ContainsFunc(steps, func(s reply.Step) bool { return s.Tile > 0 })
	if len(steps) == 0 && !in.Solved() || namesTiles && !hasTiles(in.Kind) {
		return Attempt{}, nil
	}
	p := &r.player
	p.notation, p.reversible, p.spells = in.Kind.Notation(r.Notation), in.Kind.Notation("tile").Reversed, !r.OmitAnswer
	if err := p.play(ctx, in, steps); err != nil {
		return Attempt{}, err
	}
	a := Attempt{HasMoves: true, Answer: string(p.answer), Length: p.length, Position: p.illegal, Solves: p.solves()}
	if a.Solves {
		a.followUp = pastLimit(in, a.Length)
		return a, nil
	}
	if p.illegal == 0 {
		end := p.Copy()
		end.Limit, end.LengthOnly = solver.Limit{}, true
		a.followUp, a.OtherGoal = &end, layoutOf(end)
	}
	if !p.reversible || namesTiles {
		return a, nil
	}
	p.notation.Reversed, p.spells = !p.notation.Reversed, false
	if err := p.play(ctx, in, steps); err != nil {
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

func (r *Replayer) read(text string) reply.Answer {
	if r.Strict {
		return r.reader.Strict(text)
	}
	return r.reader.Flexible(text)
}
