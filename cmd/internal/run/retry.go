package run

import (
	"context"
	"strconv"
	"strings"
	"sync"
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
		r := &retry{Records: in, Outcomes: out, earlier: earlier, notation: notation}
		return run(ctx, p, retrySource{Source(r), r}, Sink(r))
	}
}

// A retry stands at both ends of a run.
type retry struct {
	read.Records
	Outcomes
	earlier  *outfile.Earlier
	notation string

	recalled      outfile.Recollection // of the last record that was read
	read, written int64
	known         sync.Map // the earlier solver.Result of each row on its way that has one, by its number
}

// spared is the result of a record whose row stays. The file never shows it.
var spared = solver.Result{Status: solver.Unsearched}

func (r *retry) Read(record *read.Record) error {
	if err := r.Records.Read(record); err != nil {
		return err
	}
	r.read++
	r.recalled = r.earlier.Recall(record)
	if record.Invalid != "" {
		return nil
	}
	in, known := &record.Instance, solver.Result{Status: solver.GaveUp, LowerBound: r.recalled.LowerBound}
	if r.recalled.FoundMoves != "" {
		known.FoundMoves = play(*in, r.recalled.FoundMoves, in.Kind.Notation(r.notation))
	}
	if known.LowerBound > 0 || known.FoundMoves != "" {
		r.known.Store(r.read, known)
	}
	return nil
}

func (r *retry) Write(outcome *Outcome) error {
	r.written++
	if known, has := r.known.LoadAndDelete(r.written); has {
		outcome.Result = known.(solver.Result).Improve(outcome.Result)
	}
	outcome.Spared = outcome.Result.Status == spared.Status
	return r.Outcomes.Write(outcome)
}

type retrySource struct {
	producer.Source
	retry *retry
}

func (s retrySource) Read(row *producer.Row) error {
	err := s.Source.Read(row)
	row.Known = solver.Result{}
	if s.retry.recalled.Stays {
		row.Known = spared
	} else if row.Instance.Kind.HasGoal() {
		row.Instance.KnownBound = s.retry.recalled.LowerBound
	}
	return err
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
