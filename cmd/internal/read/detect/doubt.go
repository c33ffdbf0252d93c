package detect

import (
	"fmt"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/solver"
)

// A DoubtError stops a file that the reader cannot be sure of.
type DoubtError struct {
	Cause   string
	Choices []Choice
	Weight  Weight
}

// A Weight says how likely it is that the usual reading is wrong.
type Weight uint8

// The weights, in falling order.
const (
	// Strong stops every run.
	Strong Weight = iota
	// Slight stops a file, but not somebody who types in a board or two, for whom they are a fair question.
	Slight
	// Faint is worth only a warning.
	Faint
)

func newDoubt(cause string, choices ...Choice) *DoubtError {
	return &DoubtError{Cause: cause, Choices: choices}
}

// A Choice is one way to read a file: the flags to add, and what they make of a record.
type Choice struct {
	Flags plan.Plan
	Makes string
}

func (e *DoubtError) Error() string {
	sentences := []string{e.Cause}
	for _, c := range e.Choices {
		sentences = append(sentences, fmt.Sprintf("With %s, %s", c.Flags, c.Makes))
	}
	return strings.Join(sentences, ". ")
}

// lineIs says what a choice makes of the record in a line.
func lineIs(line int64, board solver.Board) string {
	return fmt.Sprintf("line %d is %s", line, spell(board))
}

// towards is the choice of a goal for the puzzle in a line.
func towards(flags plan.Plan, line int64, board solver.Board, goal []byte) Choice {
	start := lineIs(line, board)
	board.Cells = goal
	return Choice{flags, start + " with the goal " + spell(board)}
}

// towardsLayout is the choice of a named goal.
func towardsLayout(l solver.Layout, line int64, board solver.Board) Choice {
	return towards(plan.Plan{Goal: string(l)}, line, board, l.Tiles(board.Rows, board.Cols))
}

func spell(board solver.Board) string { return clip(string(board.AppendRows(nil))) }

func quote(text []byte) string { return fmt.Sprintf("%#q", clip(string(text))) }

func clip(text string) string {
	const most = 120
	if len(text) > most {
		return strings.ToValidUTF8(text[:most], "") + "…"
	}
	return text
}

// quoteAll lists names for a message.
func quoteAll(names []string) string {
	const most = 20
	if len(names) > most {
		return quoteAll(names[:most]) + ", …"
	}
	return strings.ReplaceAll(strings.Trim(fmt.Sprintf("%.80q", names), "[]"), `" "`, `", "`)
}
