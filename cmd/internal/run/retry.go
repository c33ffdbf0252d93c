package run

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/fewest/fewest/cmd/internal/outfile"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// Retry is Solve beside the rows that an earlier run wrote with these options.
// It spares the search of each puzzle that they have solved, and the others go
// on from their lower bound. A solution that they have found is kept unless a shorter one turns up.
//
// Nothing vouches that they are of this input, so their moves are played first.
// Moves that solve a puzzle fit no other with its goal. They can fit another
// marble board and not be its shortest, so those are searched again. So is a
// row with an analysis, which no replay vouches for.
func Retry(earlier *outfile.HeldRows, written write.Options) Engine {
	return func(ctx context.Context, p *producer.Producer, in read.Records, out Outcomes) error {
		found := new(sync.Map)
		source := &retrySource{Source: Source(in), earlier: earlier, written: written, found: found}
		return run(ctx, p, source, &retrySink{Sink: Sink(out), found: found})
	}
}

type retrySource struct {
	producer.Source
	earlier *outfile.HeldRows
	written write.Options
	rows    int64
	found   *sync.Map // the earlier FoundMoves of the rows on their way, by their number
}

func (s *retrySource) Read(row *producer.Row) error {
	if err := s.Source.Read(row); err != nil {
		return err
	}
	s.rows++
	row.Known = solver.Result{}
	held := s.earlier.Next()
	if row.Invalid == "" {
		s.recall(held, row)
	}
	return nil
}

// recall takes from an earlier row what holds for a valid one.
func (s *retrySource) recall(held outfile.HeldRow, row *producer.Row) {
	in := &row.Instance
	notation := in.Kind.Notation(s.written.Notation)
	if held.FoundMoves != "" {
		if moves, solves := play(*in, held.FoundMoves, notation); solves {
			s.found.Store(s.rows, moves)
		}
	}
	if !in.Kind.HasGoal() {
		return
	}
	in.KnownBound = in.ProvedBound(solver.Result{Status: held.Status, LowerBound: held.LowerBound, Error: held.Error})
	if held.Status == solver.Solved && !s.written.Analyze {
		most, limited := in.Limit.Moves()
		if moves, solves := play(*in, held.Moves, notation); solves && (!limited || len(moves) <= most) {
			row.Known = solver.Result{Status: solver.Solved, Moves: moves}
		}
	}
}

type retrySink struct {
	producer.Sink
	rows  int64
	found *sync.Map
}

func (s *retrySink) Write(answer *producer.Answer) error {
	s.rows++
	value, _ := s.found.LoadAndDelete(s.rows)
	earlier, has := value.(string)
	if result := &answer.Result; has && result.Status == solver.GaveUp && (result.FoundMoves == "" || len(earlier) < len(result.FoundMoves)) {
		result.FoundMoves = earlier
	}
	return s.Sink.Write(answer)
}

// play returns the moves that a notation spells, and whether they solve the instance.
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
		if err := in.Move(move); err != nil {
			return "", false
		}
		played = append(played, move)
	}
	return string(played), in.Solved()
}
