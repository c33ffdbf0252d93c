package output

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/fewest/fewest/cmd/internal/outfile"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// Retry returns the rows to solve, given those that an earlier run wrote to the file in a notation.
// No record is searched whose row stays in the file, and the others go on from their lower
// bound. A solution that a row has found is kept unless a shorter one turns up.
func (s *Sink) Retry(records producer.Source, notation string) producer.Source {
	if s.File.Earlier == nil {
		return records
	}
	s.retrying = true
	return &retrySource{records, s.File.Earlier, notation}
}

type retrySource struct {
	records  producer.Source
	earlier  *outfile.Earlier
	notation string
}

func (s *retrySource) Read(row *producer.Row) error {
	if err := s.records.Read(row); err != nil {
		return err
	}
	recalled, in := s.earlier.Recall(row), &row.Instance
	row.Known, row.Earlier = solver.Result{}, nil
	switch {
	case recalled.Stays:
		row.Known.Status = solver.Unsearched // the file never shows this result
	case row.Invalid == "" && (recalled.LowerBound > 0 || recalled.FoundMoves != ""):
		found := play(*in, recalled.FoundMoves, in.Kind.Notation(s.notation))
		row.Earlier = &solver.Result{Status: solver.GaveUp, LowerBound: recalled.LowerBound, FoundMoves: found}
	}
	return nil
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
