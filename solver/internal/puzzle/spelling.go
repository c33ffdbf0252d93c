package puzzle

import (
	"strconv"

	"github.com/fewest/fewest/solver/internal/game"
)

// Spelling implements game.Spelling. A row is an array of tiles.
type Spelling struct{}

// AppendRow implements game.Spelling.
func (Spelling) AppendRow(dst, tiles []byte) []byte {
	before := byte('[')
	for _, tile := range tiles {
		dst, before = strconv.AppendUint(append(dst, before), uint64(tile), 10), ','
	}
	return append(dst, ']')
}

var notations = []game.Notation{
	{Name: "blank", Meaning: "the way the blank goes"},
	{Name: "tile", Meaning: "the way the tile goes", Reversed: true},
	{Name: "numbers", Meaning: "the numbers of the tiles moved", Numbered: true},
}

// Notations implements game.Spelling.
func (Spelling) Notations() []game.Notation { return notations }

// Piece implements game.Spelling.
func (Spelling) Piece(t game.Task, d game.Direction) (int, bool) {
	cell, ok := d.Step(blankCell(t.Cells), t.Rows, t.Cols)
	if !ok {
		return 0, false
	}
	return int(t.Cells[cell]), true
}
