package batch

import (
	"context"
	"strconv"
	"strings"
	"unicode"

	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/outfile"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// Retry is Solve beside the rows of an earlier run, whose moves are in a
// notation. It spares the search of each puzzle that they have solved, and
// the others go on from their lower bound.
//
// Nothing vouches that they are of this input, so their moves are played first.
// Moves that solve a puzzle fit no other with its goal. They can fit another
// marble board and not be its shortest, so those are searched again.
func Retry(earlier *outfile.HeldRows, notation string) Engine {
	return func(ctx context.Context, p *producer.Producer, in dataset.Records, out Outcomes) error {
		return p.Run(ctx, retrySource{Source(in), earlier, notation}, Sink(out))
	}
}

type retrySource struct {
	producer.Source
	earlier  *outfile.HeldRows
	notation string
}

func (s retrySource) Read(row *producer.Row) error {
	if err := s.Source.Read(row); err != nil {
		return err
	}
	row.Known = solver.Result{}
	held, in := s.earlier.Next(), &row.Instance
	if row.Invalid != "" || !in.Kind.HasGoal() || in.Validate() != nil {
		return nil
	}
	in.LowerBound = in.ProvedBound(solver.Result{Status: held.Status, LowerBound: held.LowerBound, Error: held.Error})
	if held.Status == solver.Solved {
		if moves, solves := play(*in, held.Moves, in.Kind.Notation(s.notation)); solves {
			row.Known = solver.Result{Status: solver.Solved, Moves: moves}
		}
	}
	return nil
}

// play returns the moves that a notation spells, and whether they solve the instance within its limit.
func play(in solver.Instance, spelled string, notation solver.Notation) (moves string, solves bool) {
	in = in.Copy()
	words := strings.Split(spelled, "")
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
		if in.Move(move) != nil {
			return "", false
		}
		played = append(played, move)
	}
	most, limited := in.Limit.Moves()
	return string(played), in.Solved() && (!limited || len(played) <= most)
}
