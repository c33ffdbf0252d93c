package grade

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/solver"
)

// endColumns describe the position that the first answer's legal moves lead to.
func endColumns(output write.Options) []column {
	atEnd := func(name string, t write.Type, value func(*graded, solver.Instance) string) column {
		return column{write.Column{Name: name, Type: t}, func(g *graded) string {
			if end, replayed := g.marks[0].End(); replayed {
				return value(g, end)
			}
			return ""
		}}
	}
	spell := func(g *graded, end solver.Instance, moves string) string {
		return spellChoice(end, moves, end.Kind.Notation(cmp.Or(g.notation, output.Notation)))
	}
	columns := []column{
		atEnd("end_board", write.Value, func(_ *graded, end solver.Instance) string { return string(end.AppendRows(nil)) }),
		atEnd("dead_end", write.Boolean, deadEnd),
		atEnd("remaining_bound", write.Integer, func(g *graded, _ solver.Instance) string {
			return when(g.unfollowed(), strconv.Itoa(max(g.followUp.LowerBound, 1)))
		}),
		atEnd("end_legal_moves", write.Value, func(g *graded, end solver.Instance) string { return spell(g, end, legalMoves(end)) }),
	}
	if !output.Search.Analyze {
		return columns
	}
	return append(columns, atEnd("end_best_moves", write.Value, func(g *graded, end solver.Instance) string {
		return when(g.followUp.Status == solver.Solved, spell(g, end, g.followUp.Best.At(0)))
	}))
}

// deadEnd says whether no moves solve the end, or is "" if that is not known.
func deadEnd(g *graded, end solver.Instance) string {
	if end.Solved() || g.followUp.Status.Answered() {
		return strconv.FormatBool(!end.Solved() && g.followUp.Status != solver.Solved)
	}
	solvable, known := end.Solvable()
	return when(known, strconv.FormatBool(!solvable))
}

func legalMoves(in solver.Instance) (moves string) {
	for _, move := range []string{"D", "L", "R", "U"} {
		if _, err := in.After(move); err == nil {
			moves += move
		}
	}
	return moves
}

// spellChoice spells some of a position's legal moves as JSON, sorted: a string of letters, or an array of numbers.
func spellChoice(in solver.Instance, moves string, notation solver.Notation) string {
	letters, pieces := []byte(moves), []int{}
	for i, move := range letters {
		switch {
		case notation.Numbered:
			piece, _ := in.Piece(move)
			pieces = append(pieces, piece)
		case notation.Reversed:
			letters[i] = solver.Opposite(move)
		case notation.Cased:
			letters[i] = in.Cased(string(move))[0]
		}
	}
	if notation.Numbered {
		slices.Sort(pieces)
		text, _ := json.Marshal(pieces) // numbers always marshal
		return string(text)
	}
	if notation.Reversed {
		slices.Sort(letters)
	}
	return `"` + string(letters) + `"`
}
