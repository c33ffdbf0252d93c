package run

import (
	"context"
	"strconv"
	"strings"
	"unicode"

	"github.com/fewest/fewest/cmd/internal/outfile"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// Retry is Solve beside the rows that an earlier run wrote in a notation. It searches
// no record whose row stays in the file, and the others go on from their lower
// bound. A solution that a row has found is kept unless a shorter one turns up.
func Retry(earlier *outfile.Earlier, notation string) Engine {
	return func(ctx context.Context, p *producer.Producer, in read.Records, out Outcomes) error {
		return p.Run(ctx, &retrySource{source: source{in: in}, earlier: earlier, notation: notation}, Sink(sparing{out}))
	}
}

type retrySource struct {
	source
	earlier  *outfile.Earlier
	notation string
}

func (s *retrySource) Read(row *producer.Row) error {
	if err := s.source.Read(row); err != nil {
		return err
	}
	recalled, in := s.earlier.Recall(&s.record), row.Instance
	row.Known, row.Earlier = solver.Result{}, nil
	switch {
	case recalled.Stays:
		row.Known.Status = solver.Unsearched // the file never shows this result
	case row.Invalid == "" && (recalled.LowerBound > 0 || recalled.FoundMoves != ""):
		found := play(in, recalled.FoundMoves, in.Kind.Notation(s.notation))
		row.Earlier = &solver.Result{Status: solver.GaveUp, LowerBound: recalled.LowerBound, FoundMoves: found}
	}
	return nil
}

// sparing marks the outcomes of the records that a retrySource has kept from being searched.
type sparing struct{ Outcomes }

func (s sparing) Write(outcome *Outcome) error {
	outcome.Spared = outcome.Result.Status == solver.Unsearched
	return s.Outcomes.Write(outcome)
}

// play returns the moves that a notation spells if they solve the instance, and else "".
func play(in solver.Instance, spelled string, notation solver.Notation) string {
	in = in.Copy()
	words := strings.Split(strings.ToUpper(spelled), "")
	if notation.Numbered {
		words = strings.FieldsFunc(spelled, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	var played []byte
	for _, word := range words {
		move := word[0]
		if notation.Numbered {
			piece, _ := strconv.Atoi(word) // too long a number is no piece
			move = in.MoveOf(piece)
		} else if notation.Reversed {
			move = solver.Opposite(move)
		}
		if err := in.Move(move); err != nil {
			return ""
		}
		played = append(played, move)
	}
	if !in.Solved() {
		return ""
	}
	return string(played)
}
