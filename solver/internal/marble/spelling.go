package marble

import "github.com/fewest/fewest/solver/internal/game"

// Spelling implements game.Spelling. A row is a string of cells.
type Spelling struct{}

// AppendRow implements game.Spelling. No cell needs an escape.
func (Spelling) AppendRow(dst, cells []byte) []byte {
	return append(append(append(dst, '"'), cells...), '"')
}

var notations = []game.Notation{{Name: "tilt", Meaning: "the way the board tilts"}}

// Notations implements game.Spelling.
func (Spelling) Notations() []game.Notation { return notations }

// Piece implements game.Spelling. Marbles have no numbers.
func (Spelling) Piece(game.Task, game.Direction) (int, bool) { return 0, false }
