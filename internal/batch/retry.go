package batch

import (
	"bytes"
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
// notation. It spares the search of each puzzle that they have solved.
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
	if held, in := s.earlier.Next(), row.Instance; held.Status == solver.Solved && row.Invalid == "" && in.Kind == solver.Puzzle && in.Validate() == nil {
		if moves, solves := play(in, held.Moves, s.notation); solves {
			row.Known = solver.Result{Status: solver.Solved, Moves: moves}
		}
	}
	return nil
}

var reverser = strings.NewReplacer("D", "U", "U", "D", "L", "R", "R", "L")

// play returns the way the blank goes in a puzzle's moves, and whether they solve it within its limit.
func play(in solver.Instance, spelled, notation string) (moves string, solves bool) {
	in.Cells = bytes.Clone(in.Cells)
	switch notation {
	case "numbers":
		for _, number := range strings.FieldsFunc(spelled, func(r rune) bool { return !unicode.IsDigit(r) }) {
			tile, _ := strconv.Atoi(number) // too long a number is no tile
			step := bytes.IndexByte(in.Cells, byte(tile)) - bytes.IndexByte(in.Cells, 0)
			move := map[int]byte{-1: 'L', 1: 'R', in.Cols: 'D', -in.Cols: 'U'}[step]
			if in.Move(move) != nil {
				return "", false
			}
			moves += string(rune(move))
		}
	case "tile":
		spelled = reverser.Replace(spelled)
		fallthrough
	default:
		for _, move := range []byte(spelled) {
			if in.Move(move) != nil {
				return "", false
			}
		}
		moves = spelled
	}
	most, limited := in.Limit.Moves()
	return moves, in.Solved() && (!limited || len(moves) <= most)
}
