// Package grid reads a board from any of the ways in which people write one. One
// scanner (scan.go) turns text into cells, be it a whole board or a line of one.
// What it cannot read is tidied (mend.go) and scanned again. A game that is not
// written as a rectangle of numbers or letters brings its own Spelling (games.go).
package grid

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/fewest/fewest/solver"
)

const (
	// maxCells is the size of the largest board of any game.
	maxCells = solver.MaxMarbleSide * solver.MaxMarbleSide
	// MaxText is more than the largest board takes in any spelling.
	MaxText = 64 * maxCells
)

var (
	errEmpty   = errors.New("the board is empty")
	errNesting = errors.New("the brackets of the board do not hold rows of cells")
	// ErrTooLarge refuses more cells than a board of either game has.
	ErrTooLarge = fmt.Errorf("the board is too large: a puzzle has at most %d cells, a marble board %dx%[2]d",
		solver.MaxPuzzleCells, solver.MaxMarbleSide)
)

// A Parser reads boards into memory that it reuses. The zero Parser is ready.
type Parser struct {
	Dialect
	scan Scan
}

// Parse reads a valid board, which takes the shape flat unless it has rows of its own.
// Its cells are valid until the next call. With an error come the cells that
// could be read: as one row if they lack a shape, and with no rows if they make no rectangle.
func (p *Parser) Parse(text []byte, flat Shape) (solver.Board, error) {
	if len(text) > MaxText {
		return solver.Board{}, ErrTooLarge
	}
	if board, n := p.Native(text); n > 0 && n == len(text) {
		return board, nil
	}
	if board, ok := p.nineDigits(text, flat); ok {
		return board, nil
	}
	board, err := p.parse(text, flat)
	if err == nil && p.isUsual() {
		return board, nil
	} else if s := p.spellingOf(text); s != nil {
		return p.parseSpelled(s, text, flat)
	} else if err == nil || LacksShape(err) {
		return board, err
	}
	return p.parseMended(text, flat)
}

// parse reads text as it stands.
func (p *Parser) parse(text []byte, flat Shape) (solver.Board, error) {
	text = bytes.TrimSpace(text)
	if board, ok := p.marbleText(text); ok {
		return board, nil
	} else if n := len(text); n > 2 && text[0] == '[' && text[n-1] == ']' && p.scan.readPlain(text[1:n-1]) && p.scan.Rows() == 1 && p.scan.isPuzzle() {
		return p.board(flat)
	}
	p.scan.read(text, p.Blank)
	if p.scan.Kind == solver.Puzzle && !p.scan.isPuzzle() && hasDigitRows(text) {
		p.scan.readAs(digits, text, p.Blank)
	}
	if n := len(p.scan.Cells); p.scan.Kind == solver.Marble && p.scan.Rows() == n && flat == (Shape{}) && !isFlatSquare(p.scan.Cells, text) {
		flat = Shape{n, 1}
	}
	return p.board(flat)
}

// isFlatSquare tells the cells of a square marble board, listed one by one, from the rows of
// a board of one column. Only a square has a border, or the letters that this program never writes.
func isFlatSquare(cells, text []byte) bool {
	side := Shape{}.of(len(cells)).Cols
	walled := true
	for i, cell := range cells {
		walled = walled && (cell == solver.Wall || 0 < i/side && i/side < side-1 && 0 < i%side && i%side < side-1)
	}
	return side*side == len(cells) && (walled || bytes.ContainsAny(text, "G*"))
}

// Join is Parse for the lines of one board, whatever brackets they leave open.
// If one line of a puzzle lacks a cell and shows where, that is the blank.
func (p *Parser) Join(lines []*Scan, flat Shape) (solver.Board, error) {
	s := &p.scan
	s.reset(lines[0].Kind)
	gapRow, gapCol := findGap(lines, p.Blank == " ")
	for i, line := range lines {
		if line.Kind != s.Kind || line.HasRows() {
			return solver.Board{}, errNesting
		}
		start := len(s.Cells)
		s.Cells = append(s.Cells, line.Cells...)
		s.Words += line.Words
		if len(line.odd) > 0 {
			s.odd = append(s.odd, line.odd...)
		}
		if i == gapRow {
			s.Cells = slices.Insert(s.Cells, start+gapCol, 0)
		}
		s.endRow()
	}
	return p.board(flat)
}

// board makes one of what was scanned.
func (p *Parser) board(flat Shape) (solver.Board, error) {
	s := &p.scan
	switch {
	case len(s.Cells) > maxCells:
		return solver.Board{}, ErrTooLarge
	case len(s.odd) > 0 && !s.hasLetterBlank():
		return solver.Board{Kind: s.Kind, Cells: s.Cells}, s.oddError()
	case s.misnested:
		return solver.Board{}, errNesting
	case len(s.Cells) == 0:
		return solver.Board{}, errEmpty
	case s.Kind == solver.Puzzle && (p.Blank != "" || bytes.IndexByte(s.Cells, 0) < 0):
		p.zeroBlank(flat)
	}
	n, shape := len(s.Cells), flat.of(len(s.Cells))
	if s.stated || s.HasRows() {
		if err := s.checkWidths(); err != nil {
			return solver.Board{Kind: s.Kind, Cells: s.Cells}, err
		}
		shape = Shape{s.Rows(), n / s.Rows()}
	} else if shape.Rows*shape.Cols != n {
		row, err := validate(solver.Board{Kind: s.Kind, Rows: 1, Cols: n, Cells: s.Cells})
		return row, shapeError{n, flat, err == nil}
	}
	return validate(solver.Board{Kind: s.Kind, Rows: shape.Rows, Cols: shape.Cols, Cells: s.Cells})
}

func validate(board solver.Board) (solver.Board, error) {
	if board.Kind == solver.Puzzle && isWhole(board.Cells) {
		return board, nil
	}
	return board, solver.Instance{Board: board}.Validate()
}

// isWhole is a quick proof that under 64 tiles are 0, 1, 2 and so on, in any order.
// Each sets its bit: 1 0 3 2 make 0b1111.
func isWhole(tiles []byte) bool {
	var seen uint64
	for _, tile := range tiles {
		seen |= 1 << tile
	}
	return len(tiles) < 64 && seen == 1<<len(tiles)-1
}

// Resembles reports whether what Parse gave with an error is a board with a slip or two,
// as opposed to something else that was taken for one.
func Resembles(board solver.Board) bool {
	n := len(board.Cells)
	if board.Kind == solver.Puzzle {
		return n > 3 && Distinct(board.Cells) >= n-max(1, n/8)
	}
	return board.Kind != 0 && bytes.Count(board.Cells, []byte{0}) <= 2
}

// Distinct counts the different tiles that could be those of a puzzle of this size.
// All do in a valid one, whether its blank is 0 or the highest number.
func Distinct(tiles []byte) (n int) {
	var seen [256]bool
	for _, tile := range tiles {
		if !seen[tile] && int(tile) <= len(tiles) {
			seen[tile] = true
			n++
		}
	}
	if seen[0] && seen[byte(len(tiles))] {
		return n - 1
	}
	return n
}

// zeroBlank makes the blank 0. It may be the number that Blank names, the leading
// zero that a spreadsheet has dropped, or the highest tile of a board with no other.
func (p *Parser) zeroBlank(flat Shape) {
	s := &p.scan
	if p.Blank != "" {
		renumber(s.Cells, p.Blank)
	}
	switch n := len(s.Cells); {
	case bytes.IndexByte(s.Cells, 0) >= 0:
	case s.Words == 1 && n > 2 && flat.Fits(n+1):
		s.Cells, s.ends[0] = slices.Insert(s.Cells, 0, 0), n+1
	case Distinct(s.Cells) == n:
		s.Cells[bytes.IndexByte(s.Cells, byte(n))] = 0
	}
}

// renumber makes 0 of a blank that is a number. Where 0 is a tile, as in 0 to 7
// with a blank of 8, the tiles below the blank count from 1 instead.
func renumber(tiles []byte, blank string) {
	number, err := strconv.ParseUint(blank, 10, 8)
	if err != nil || !slices.Contains(tiles, byte(number)) {
		return
	}
	hasZero := slices.Contains(tiles, 0)
	for i, tile := range tiles {
		if tile == byte(number) {
			tiles[i] = 0
		} else if hasZero && tile < byte(number) {
			tiles[i]++
		}
	}
}
