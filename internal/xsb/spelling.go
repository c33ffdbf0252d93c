package xsb

import (
	"bytes"

	"github.com/fewest/fewest/internal/lazy"
	"github.com/fewest/fewest/solver"
)

// Spelling reads a level wherever a board may stand. Its symbols are as ParseSymbols takes them.
type Spelling struct{}

// Kind returns the game.
func (Spelling) Kind() solver.Kind { return solver.Sokoban }

// Check says why a text is not symbols.
func (Spelling) Check(symbols string) error {
	_, err := ParseSymbols(symbols)
	return err
}

// Claims reports whether a text is meant as a level. In symbols of the user's own, any may be.
func (Spelling) Claims(text []byte, symbols string) bool {
	return symbols != "" || Resembles(text) || lacksPieces(text)
}

// lacksPieces reports whether a text has only walls, goals and floor, and some cell that no marble board spells so.
func lacksPieces(text []byte) bool {
	has := func(cells string) bool { return bytes.Contains(text, []byte(cells)) }
	return len(bytes.Trim(text, "#.* -_|/[],\"'\r\n")) == 0 && has("#") && (has("*") || has("# ") || has("#-") || has("#_") || has(". "))
}

var playersRow = lazy.Regexp(`^#[-_# .$*/|]*[@+][-_# .$*/|]*#$`)

// Marks reports whether a line is the player's row, between walls.
func (Spelling) Marks(line []byte) bool { return playersRow().Match(line) }

// Read is Symbols.Board.
func (Spelling) Read(text []byte, symbols string) (solver.Board, error) {
	s, err := ParseSymbols(symbols)
	if err != nil {
		return solver.Board{}, err
	}
	return s.Board(text)
}
