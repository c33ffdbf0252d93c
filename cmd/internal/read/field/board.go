package field

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// A Boards reads the boards that selectors find, into memory that it reuses.
type Boards struct {
	grid.Parser
	// Flat is the shape of boards that have no rows of their own.
	Flat grid.Shape
	// Pattern, if set, finds the board in a value.
	Pattern *regexp.Regexp
	text    []byte
}

// Read is grid.Parser.Parse for the value that a selector finds.
func (b *Boards) Read(from *Selector, row *source.Row) (solver.Board, error) {
	if (row.Board.Kind != 0 || row.BoardErr != nil) && from.Path == plan.Board && b.Pattern == nil {
		return row.Board, row.BoardErr
	}
	v := from.Pick(row)
	switch {
	case v.Data == nil:
		return solver.Board{}, fmt.Errorf("the record has no field %q; --board-field names another", from.Path)
	case !v.Plain && string(v.Data) == "null":
		return solver.Board{}, errors.New("the board is null")
	}
	return b.Find(v)
}

var errNoMatch = errors.New("--board-pattern matches nothing in the board's field")

// Find is grid.Parser.Parse for a value, or for the Pattern's first match in it.
func (b *Boards) Find(v Value) (solver.Board, error) {
	text := v.Text(&b.text)
	if b.Pattern != nil {
		match := b.Pattern.FindSubmatchIndex(text)
		if match == nil {
			return solver.Board{}, errNoMatch
		}
		start, end := source.BoardIn(match)
		text = text[start:end]
	}
	return b.Parse(text, b.Flat)
}

// MinCells keeps short numbers and lists from passing for boards.
const MinCells = 4

// Probe returns what a selector finds, and whether that is a valid board. A flat
// puzzle that only lacks a --shape is.
func (b *Boards) Probe(from *Selector, row *source.Row) (solver.Board, bool) {
	if len(from.Pick(row).Data) < MinCells {
		return solver.Board{}, false
	}
	board, err := b.Read(from, row)
	return board, (err == nil || errors.Is(err, grid.ErrTwoGames) || grid.LacksShape(err) && board.Kind.HasGoal()) && len(board.Cells) >= MinCells
}
