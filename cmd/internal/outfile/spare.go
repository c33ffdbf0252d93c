package outfile

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// Spare returns the records to solve, given the rows that the run revises, which are in this
// notation. A record whose row stays in the file is answered as unsearched, and the others go
// on from their lower bound. A solution that a row has found is kept unless a shorter one turns up.
func (f *File) Spare(records producer.Source, notation string) producer.Source {
	if f.revision == nil {
		return records
	}
	return &sparingSource{records, f, notation}
}

type sparingSource struct {
	records  producer.Source
	file     *File
	notation string
}

// Read leaves faults of the file to the revision, which reads the same rows.
func (s *sparingSource) Read(record *producer.Row) error {
	if err := s.records.Read(record); err != nil {
		return err
	}
	record.Known, record.Earlier = solver.Result{}, nil
	held := s.file.revision.ahead
	if !held.nextAnswer() || !held.whole {
		return nil
	}
	vouched := held.vouched && s.file.answers(held, record)
	if vouched && held.stays(s.file.config.Retry) {
		record.Known.Status = solver.Unsearched // the file never shows this result
		return nil
	}
	row, in := held.parse(held.text), &record.Instance
	if row.status != solver.GaveUp || record.Invalid != "" {
		return nil
	}
	found := play(*in, row.text("found_moves"), in.Kind.Notation(s.notation))
	// A bound from another board would make a longer solution pass for the shortest, and a
	// file may have outlived its input. So only a bound that is vouched for is passed on.
	bound := row.number("lower_bound")
	if !vouched && !hasChecksum(row.text("error"), in, bound) {
		bound = 0
	}
	if bound > 0 || found != "" {
		record.Earlier = &solver.Result{Status: solver.GaveUp, LowerBound: bound, FoundMoves: found}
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
