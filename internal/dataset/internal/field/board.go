package field

import (
	"errors"
	"fmt"

	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// A Boards reads the boards that selectors find, into memory that it reuses.
type Boards struct {
	grid.Parser
	// Flat is the shape of boards that have no rows of their own.
	Flat grid.Shape
	text []byte
}

// Read returns a board that is valid until the next call.
func (b *Boards) Read(from *Selector, row *source.Row) (solver.Board, error) {
	v := from.Pick(row)
	switch {
	case v.Data == nil:
		return solver.Board{}, fmt.Errorf("the record has no field %q; --board-field names another", from.Path)
	case !v.Plain && string(v.Data) == "null":
		return solver.Board{}, errors.New("the board is null")
	case row.Shape.Rows != 0:
		return b.Parse(v.Data, row.Shape)
	}
	return b.Parse(v.Text(&b.text), b.Flat)
}

// MinCells keeps short numbers and lists from passing for boards.
const MinCells = 4

// Probe returns the board that a selector finds, if it keeps the rules of its
// game. A flat puzzle that only lacks a --shape does.
func (b *Boards) Probe(from *Selector, row *source.Row) (solver.Board, bool) {
	if len(from.Pick(row).Data) < MinCells {
		return solver.Board{}, false
	}
	board, err := b.Read(from, row)
	return board, (err == nil || grid.IsShapeError(err) && grid.IsPermutation(board.Cells)) && len(board.Cells) >= MinCells && grid.IsValid(board)
}
