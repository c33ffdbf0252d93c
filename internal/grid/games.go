package grid

import (
	"errors"
	"slices"

	"github.com/fewest/fewest/internal/xsb"
	"github.com/fewest/fewest/solver"
)

// A Spelling reads the boards of a game that has rules of its own for writing them. Tiles
// and marbles need none, since the scanner reads any rectangle of numbers or letters.
type Spelling interface {
	Kind() solver.Kind
	// Check says why the user's symbols cannot stand for the game's cells.
	Check(symbols string) error
	// Claims reports whether text is meant as a board of this game, be it valid or not.
	Claims(text []byte, symbols string) bool
	// Marks reports whether a line is a row such as each board has, and no comment would.
	Marks(line []byte) bool
	// Read returns the valid board of a text that is untrimmed, and may be a JSON array.
	Read(text []byte, symbols string) (solver.Board, error)
}

// spellings lists those games.
var spellings = []Spelling{xsb.Spelling{}}

// HasSpelling reports whether a game is one of them.
func HasSpelling(game solver.Kind) bool {
	return slices.ContainsFunc(spellings, func(s Spelling) bool { return s.Kind() == game })
}

// IsSpelledRow reports whether a line is surely a part of one of their boards, which must not be lost as a comment.
func IsSpelledRow(line []byte) bool {
	return slices.ContainsFunc(spellings, func(s Spelling) bool { return s.Marks(line) })
}

// A Dialect is what the user has said of how boards are written.
type Dialect struct {
	// Blank is a further spelling of a puzzle's blank. " " stands for a gap.
	Blank string
	// Game, unless it is 0, is that of every board.
	Game solver.Kind
	// Symbols replaces the characters of a Spelling.
	Symbols string
}

func (d *Dialect) isUsual() bool { return len(d.Blank)+len(d.Symbols)+int(d.Game) == 0 }

// ErrTwoGames refuses a text that is a valid board of two games.
var ErrTwoGames = errors.New("the board could be of two games")

// CheckSymbols says why no game can be written with the dialect's.
func (d *Dialect) CheckSymbols() (err error) {
	for _, s := range spellings {
		if err = s.Check(d.Symbols); err == nil {
			break
		}
	}
	return err
}

// spellingOf returns the Spelling that a text is meant for, or nil.
func (d *Dialect) spellingOf(text []byte) Spelling {
	for _, s := range spellings {
		if s.Kind() == d.Game || d.Game == 0 && s.Claims(text, d.Symbols) {
			return s
		}
	}
	return nil
}

// parseSpelled reads a text that a Spelling claims. Unless the game is stated, the
// scanner has its say too: a puzzle drawn with +---+ has a character of Sokoban's.
func (p *Parser) parseSpelled(s Spelling, text []byte, flat Shape) (solver.Board, error) {
	own, err := s.Read(text, p.Symbols)
	own.Kind = s.Kind()
	if p.Game != 0 || err == nil && p.Symbols == "" { // no two games share their usual characters
		return own, err
	}
	scanned, scanErr := p.parseMended(text, flat)
	switch {
	case scanErr != nil:
		return own, err
	case err == nil:
		return own, ErrTwoGames
	}
	return scanned, nil
}
