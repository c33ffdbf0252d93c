package sokoban

import (
	"strings"

	"github.com/fewest/fewest/solver/internal/game"
)

var floors = strings.NewReplacer("-", string(Floor), "_", string(Floor))

// Rectangle returns the cells of rows as people write them: with any spelling of floor,
// and without the walls that lie beyond the end of a row.
func Rectangle(rows []string) []string {
	cols := 0
	for _, row := range rows {
		cols = max(cols, len(row))
	}
	cells := make([]string, len(rows))
	for i, row := range rows {
		cells[i] = floors.Replace(row) + strings.Repeat(string(Wall), cols-len(row))
	}
	return cells
}

// Spelling implements game.Spelling and game.Pusher. A row is a string of cells.
type Spelling struct{}

// AppendRow implements game.Spelling. No cell needs an escape.
func (Spelling) AppendRow(dst, cells []byte) []byte {
	return append(append(append(dst, '"'), cells...), '"')
}

var notations = []game.Notation{
	{Name: "player", Meaning: "the way the player goes"},
	{Name: "lurd", Meaning: "the way the player goes, in upper case only for a push", Cased: true},
}

// Notations implements game.Spelling.
func (Spelling) Notations() []game.Notation { return notations }

// Piece implements game.Spelling. Boxes have no numbers.
func (Spelling) Piece(game.Task, game.Direction) (int, bool) { return 0, false }

// Pushes implements game.Pusher.
func (Spelling) Pushes(t game.Task, d game.Direction) bool {
	to, inside := d.Step(playerCell(t.Cells), t.Rows, t.Cols)
	return inside && hasBox(t.Cells[to])
}
