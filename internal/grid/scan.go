package grid

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/fewest/fewest/solver"
)

// A spelling says what a word of a board stands for.
type spelling uint8

const (
	numbers spelling = iota // one tile
	digits                  // a tile for each character
	marbles                 // a marble board's cell for each character
)

// A class is the part that a byte plays between words.
type class uint8

const (
	letter  class = iota // part of a word
	gap                  // parts cells
	divider              // parts rows on one line, but cells on several
	newline
	opener
	closer
	quote
)

var classOf = [256]class{
	' ': gap, '\t': gap, ',': gap, '/': divider, ';': divider, '|': divider,
	'\n': newline, '\r': newline, '[': opener, '(': opener, '{': opener, ']': closer, ')': closer, '}': closer,
	'"': quote, '\'': quote,
}

var errNesting = errors.New("the brackets of the board do not hold rows of cells")

// A scan is one pass over a board's text.
type scan struct {
	*Parser
	text     []byte
	spelling spelling
	rowBreak class // newline or divider
	depth    int   // of brackets
	opened   int   // how many cells came before the last bracket
	quoted   int   // how many cells came before the open quote; -1 outside quotes
	parted   bool  // set once a row has ended within the open quote
}

func (p *Parser) scan(text []byte, how spelling) error {
	p.cells, p.ends, p.stated = p.cells[:0], p.ends[:0], false
	s := scan{Parser: p, text: text, spelling: how, rowBreak: divider, quoted: -1}
	if len(text) > 0 && classOf[text[0]] != opener && (bytes.IndexByte(text, '\n') >= 0 || bytes.IndexByte(text, '\r') >= 0) {
		s.rowBreak = newline
	}
	for i := 0; i < len(text); {
		var err error
		if i, err = s.step(i); err != nil {
			return err
		}
		if len(p.cells) > maxCells {
			return ErrTooLarge
		}
	}
	s.endRow()
	switch {
	case s.depth != 0:
		return errNesting
	case len(p.cells) == 0:
		return errEmpty
	}
	return nil
}

// step reads what starts at offset i and returns the offset after it.
func (s *scan) step(i int) (int, error) {
	switch c := classOf[s.text[i]]; c {
	case letter:
		return s.word(i)
	case opener, closer:
		return i + 1, s.bracket(c)
	case quote:
		return i + 1, s.quote()
	case divider, newline:
		s.parted = s.parted || s.depth > 0 && 0 <= s.quoted && s.quoted < len(s.cells) && (c == newline || s.text[i] == '/')
		if c == s.rowBreak {
			s.endRow()
		}
	case gap:
	}
	return i + 1, nil
}

func (s *scan) bracket(c class) error {
	if c == closer && s.depth == 2 && len(s.cells) == s.opened {
		return errNesting
	}
	s.endRow()
	if s.opened = len(s.cells); c == opener {
		s.depth++
	} else {
		s.depth--
	}
	if s.depth < 0 || s.depth > 2 {
		return errNesting
	}
	s.stated = s.stated || s.depth == 2
	return nil
}

// quote takes a string of several cells for a row, and an empty one for the blank.
func (s *scan) quote() error {
	if s.quoted < 0 {
		s.quoted = len(s.cells)
		return nil
	}
	if held := len(s.cells) - s.quoted; held > 1 {
		if s.depth == 2 && s.quoted > s.opened {
			return errNesting // lists of rows are several boards
		}
		s.endRow()
		s.stated = s.stated || s.depth > 0
	} else if held == 0 && s.spelling == numbers && s.depth > 0 {
		s.cells = append(s.cells, 0)
	}
	s.quoted, s.parted = -1, false
	return nil
}

func (s *scan) endRow() {
	if n := len(s.cells); n > s.rowStart() {
		s.ends = append(s.ends, n)
	}
}

func (s *scan) rowStart() int {
	if len(s.ends) == 0 {
		return 0
	}
	return s.ends[len(s.ends)-1]
}

// word reads the word at offset i.
func (s *scan) word(i int) (int, error) {
	end := i + wordLength(s.text[i:])
	if end-i > maxCells {
		return 0, ErrTooLarge
	}
	if s.parted {
		return 0, errNesting // strings of rows are several boards
	}
	if s.spelling == numbers {
		return end, s.tiles(s.text[i:end])
	}
	return end, s.characters(s.text[i:end])
}

func wordLength(text []byte) int {
	for i, c := range text {
		if classOf[c] != letter {
			return i
		}
	}
	return len(text)
}

// tiles reads a tile, or several that underscores or hyphens part.
func (s *scan) tiles(word []byte) error {
	if tile, ok := Tile(word); ok {
		s.cells = append(s.cells, tile)
		return nil
	}
	separator := []byte{'_'}
	if !bytes.Contains(word, separator) || dashedTiles(word) > 0 {
		separator = []byte{'-'}
	}
	for part := range bytes.SplitSeq(word, separator) {
		tile, ok := Tile(part)
		if !ok || len(part) == 0 {
			return fmt.Errorf("%.20q is not a tile: tiles are whole numbers up to %d", word, solver.MaxPuzzleCells)
		}
		s.cells = append(s.cells, tile)
	}
	return nil
}

// characters reads a cell from each character. A word of several is a row.
func (s *scan) characters(word []byte) error {
	for i, c := range word {
		cell, ok := marbleCells[c], marbleCells[c] != 0
		if s.spelling == digits {
			cell, ok = digitTile(c)
		}
		if !ok {
			return s.strangeCharacter(word[i:])
		}
		s.cells = append(s.cells, cell)
	}
	if len(word) > 1 {
		s.endRow()
		s.parted = s.depth > 0 && s.quoted >= 0
	}
	return nil
}

func (s *scan) strangeCharacter(rest []byte) error {
	if s.spelling == digits {
		return fmt.Errorf("%.1q is not a tile", rest)
	}
	return fmt.Errorf("row %d, column %d holds %.1q, which is none of # . O R B",
		len(s.ends)+1, len(s.cells)-s.rowStart()+1, rest)
}
