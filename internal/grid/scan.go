package grid

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/fewest/fewest/solver"
)

// A Scan holds the cells of a text. It forgives words that are none, so that a row
// with a slip in it is still a row, and its board is rejected as a whole.
type Scan struct {
	// Kind is the game that most of the text is written for, or 0 for a line of prose.
	Kind solver.Kind
	// Cells has a 0 for each odd word.
	Cells []byte
	Words int
	// Plain is set if the text has nothing but cells and the gaps between them.
	Plain bool

	text []byte   // with its indent
	ends []int    // of each row in Cells
	odd  [][]byte // the words, or the characters of a row, that are no cells
	// stated is set if the brackets leave no doubt that even one row or column is meant as one.
	stated    bool
	misnested bool
}

// Line returns the scan of one line.
func Line(text []byte) *Scan {
	s := new(Scan)
	s.ReadLine(text, "")
	return s
}

// ReadLine scans a line whose place in a board is not known yet. It keeps the text.
func (s *Scan) ReadLine(text []byte, blank string) {
	s.text = text
	s.read(bytes.TrimSpace(text), blank)
	if len(s.Cells) == 0 {
		s.Kind, s.Plain = 0, false
	}
	if len(s.odd) == 0 {
		return
	}
	s.text = tidy(text)
	s.read(bytes.TrimSpace(s.text), blank)
	if len(s.odd) > 0 && hasDigitRows(s.text) && isDigit(s.odd[0][0]) {
		s.readAs(digits, s.text, blank)
	}
	s.Plain = false
	numbers := len(s.Cells)
	for _, word := range s.odd {
		if !isDigit(word[0]) && (len(word) == 1 || word[0] != '-' || !isDigit(word[1])) {
			numbers--
		}
	}
	if n := len(s.Cells); s.Kind == solver.Puzzle && (3*numbers < n || numbers < 3 && 2*numbers <= n || text[0] == '#') {
		s.Kind = 0
	}
}

// Rows returns the number of rows that the text's own marks make.
func (s *Scan) Rows() int { return len(s.ends) }

// HasRows reports whether those marks part rows, and not just cells.
func (s *Scan) HasRows() bool { return 1 < len(s.ends) && len(s.ends) < len(s.Cells) }

// A spelling says what a word stands for.
type spelling uint8

const (
	numbers spelling = iota // one tile
	digits                  // a tile for each character
	marbles                 // a marble board's cell for each character
)

func (s *Scan) read(text []byte, blank string) {
	if s.readPlain(text) {
		return
	} else if word := bytes.TrimSuffix(text, []byte(".0")); isDigitString(word) {
		s.readAs(digits, word, blank)
	} else if IsMarble(text) {
		s.readAs(marbles, text, blank)
	} else {
		s.readAs(numbers, text, blank)
	}
}

func (s *Scan) reset(kind solver.Kind) {
	s.Kind, s.Cells, s.ends, s.odd = kind, s.Cells[:0], s.ends[:0], s.odd[:0]
	s.Words, s.Plain, s.stated, s.misnested = 0, true, false, false
}

// nesting is how far a scan is within brackets and quotes.
type nesting struct {
	depth  int  // of brackets
	opened int  // the cells before the last bracket
	quoted int  // the cells before the open quote; -1 outside quotes
	parted bool // set once a row has ended within the open quote
}

func (s *Scan) readAs(how spelling, text []byte, blank string) {
	s.reset([...]solver.Kind{solver.Puzzle, solver.Puzzle, solver.Marble}[how])
	in := nesting{quoted: -1}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; classOf[c] {
		case gap:
		case letter:
			word := text[i : i+wordLength(text[i:])]
			s.misnested = s.misnested || in.parted // strings of several rows are several boards
			if how == numbers {
				s.addTiles(word, blank)
			} else if s.addCharacters(word, blank, len(text) >= 16) > 1 {
				s.endRow()
				in.parted = in.depth > 0 && in.quoted >= 0
			}
			i += len(word) - 1
		default:
			s.mark(&in, text, c)
		}
	}
	s.endRow()
	s.misnested = s.misnested || in.depth != 0
}

// mark takes a character that gives the board its structure.
func (s *Scan) mark(in *nesting, text []byte, c byte) {
	s.Plain = false
	switch class, n := classOf[c], len(s.Cells); class {
	case opener:
		s.endRow()
		in.depth, in.opened = in.depth+1, n
		s.stated, s.misnested = s.stated || in.depth == 2, s.misnested || in.depth > 2
	case closer:
		s.endRow()
		s.misnested = s.misnested || in.depth == 0 || in.depth == 2 && n == in.opened
		in.depth, in.opened = in.depth-1, n
	case quote:
		s.quote(in)
	default:
		in.parted = in.parted || in.depth > 0 && 0 <= in.quoted && in.quoted < n && (class == newline || c == '/')
		// Lines are the rows, unless brackets hold those.
		if byLines := classOf[text[0]] != opener && (class == newline || hasLines(text)); byLines == (class == newline) {
			s.endRow()
		}
	}
}

func hasLines(text []byte) bool {
	text = text[:min(len(text), 1024)] // past the end of any first row
	return bytes.IndexByte(text, '\n') >= 0 || bytes.IndexByte(text, '\r') >= 0
}

// quote takes a string of several cells for a row, and an empty one for the blank.
func (s *Scan) quote(in *nesting) {
	switch held := len(s.Cells) - in.quoted; {
	case in.quoted < 0:
		in.quoted = len(s.Cells)
		return
	case held > 1:
		s.endRow()
		s.stated = s.stated || in.depth > 0
		s.misnested = s.misnested || in.depth == 2 && in.quoted > in.opened // lists of rows are several boards
	case held == 1 && s.Kind == solver.Marble && in.depth == 1:
		s.endRow()
	case held == 0 && s.Kind == solver.Puzzle && in.depth > 0:
		s.Cells = append(s.Cells, 0)
	}
	in.quoted, in.parted = -1, false
}

func (s *Scan) endRow() {
	if len(s.Cells) > s.start(len(s.ends)) {
		s.ends = append(s.ends, len(s.Cells))
	}
}

// start returns the place of a row in Cells.
func (s *Scan) start(row int) int {
	if row == 0 {
		return 0
	}
	return s.ends[row-1]
}

// addTiles reads a tile, or several that hyphens or underscores part, as in 5-_-1.
func (s *Scan) addTiles(word []byte, blank string) {
	if tile, ok := tileOr(word, blank); ok {
		s.Cells, s.Words = append(s.Cells, tile), s.Words+1
		return
	}
	before := len(s.Cells)
	for _, separator := range [][]byte{[]byte("-"), []byte("_")} {
		for part := range bytes.SplitSeq(word, separator) {
			if tile, ok := tileOr(part, blank); ok && len(part) > 0 {
				s.Cells = append(s.Cells, tile)
			}
		}
		if parts := len(s.Cells) - before; parts == bytes.Count(word, separator)+1 {
			s.Words += parts
			return
		}
		s.Cells = s.Cells[:before]
	}
	s.Cells, s.Words, s.odd = append(s.Cells, 0), s.Words+1, append(s.odd, word)
}

// addCharacters reads a cell from each character, and counts them. With hex,
// tiles count on from 9 with a to f.
func (s *Scan) addCharacters(word []byte, blank string, hex bool) int {
	before := len(s.Cells)
	for i := 0; i < len(word); i++ {
		switch c := word[i]; {
		case s.Kind == solver.Marble && marbleCells[c] != 0:
			s.Cells = append(s.Cells, marbleCells[c])
		case s.Kind == solver.Puzzle && isDigit(c):
			s.Cells = append(s.Cells, c-'0')
		case s.Kind == solver.Puzzle && hex && isHexLetter(c) && string(c) != blank:
			s.Cells = append(s.Cells, c|0x20-'a'+10)
		default:
			_, size := utf8.DecodeRune(word[i:])
			if _, isBlank := tileOr(word[i:i+size], blank); !isBlank || s.Kind == solver.Marble {
				s.odd = append(s.odd, word[i:i+size])
			}
			s.Cells, i = append(s.Cells, 0), i+size-1
		}
	}
	s.Words++
	return len(s.Cells) - before
}

func (s *Scan) isPuzzle() bool {
	return len(s.odd) == 0 && (isWhole(s.Cells) || Distinct(s.Cells) == len(s.Cells))
}

func (s *Scan) oddError() error {
	if s.Kind == solver.Puzzle {
		return fmt.Errorf("%.20q is not a tile: tiles are whole numbers up to %d", s.odd[0], solver.MaxPuzzleCells)
	}
	at := bytes.IndexByte(s.Cells, 0)
	row, _ := slices.BinarySearch(s.ends, at+1)
	return fmt.Errorf("row %d, column %d holds %q, which is none of # . O R B", row+1, at-s.start(row)+1, s.odd[0])
}

// checkWidths blames the first row that differs from its neighbours.
func (s *Scan) checkWidths() error {
	width := func(row int) int { return s.ends[row] - s.start(row) }
	usual := width(0)
	if len(s.ends) > 2 && width(1) == width(2) {
		usual = width(1)
	}
	for row := range s.ends {
		if width(row) != usual {
			return fmt.Errorf("row %d has %d cells, the others %d", row+1, width(row), usual)
		}
	}
	return nil
}
