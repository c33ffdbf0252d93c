// Package grid reads a board from any of the ways in which people write one.
package grid

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/fewest/fewest/solver"
)

// A Shape is a board's size. The zero Shape stands for any square.
type Shape struct{ Rows, Cols int }

// A ShapeError says that a flat board does not fill its Shape.
type ShapeError struct {
	Cells int
	Shape Shape
}

func (e ShapeError) Error() string {
	if e.Shape == (Shape{}) {
		return fmt.Sprintf("%d cells do not make a square board; give rows, or --shape RxC", e.Cells)
	}
	return fmt.Sprintf("%d cells do not fill a %dx%d board", e.Cells, e.Shape.Rows, e.Shape.Cols)
}

// maxCells is the size of the largest board of any game.
const maxCells = solver.MaxMarbleSide * solver.MaxMarbleSide

var (
	errEmpty = errors.New("the board is empty")
	// ErrTooLarge refuses more cells than a board of either game has.
	ErrTooLarge = fmt.Errorf("the board is too large: a puzzle has at most %d cells, a marble board %dx%[2]d",
		solver.MaxPuzzleCells, solver.MaxMarbleSide)
)

// A Parser reads boards into memory that it reuses. The zero Parser is ready.
type Parser struct {
	cells []byte
	ends  []int // of each row in cells
	// stated is set if the brackets leave no doubt that even a single row or
	// column is meant as one.
	stated bool
}

// Parse reads a board, which takes the shape flat unless it has rows of its own.
// It leaves the rules of the game to Validate. The cells are valid until the
// next call. With a ShapeError comes the board as a single row.
func (p *Parser) Parse(text []byte, flat Shape) (solver.Board, error) {
	if board, n := p.Native(text); n > 0 && n == len(text) {
		return board, nil
	}
	if board, ok := p.plain(text, flat); ok {
		return board, nil
	}
	board, err := p.parse(text, flat)
	if err != nil {
		if sized, ok := parseSized(text); ok {
			return sized, nil
		}
	}
	return board, err
}

var sizeLine = regexp.MustCompile(`^\s*(\d{1,3})(?:[ x]+(\d{1,3}))? *[\r\n#]`)

// parseSized reads a contest's input: a size and rows that bear it out.
func parseSized(text []byte) (board solver.Board, ok bool) {
	parts := sizeLine.FindSubmatch(text)
	if parts == nil {
		return board, false
	}
	rows, _ := strconv.Atoi(string(parts[1]))
	cols, _ := strconv.Atoi(string(parts[2]))
	size := Shape{rows, cmp.Or(cols, rows)}
	board, err := new(Parser).parse(text[len(parts[0])-1:], size)
	return board, err == nil && size == Shape{board.Rows, board.Cols}
}

func (p *Parser) parse(text []byte, flat Shape) (solver.Board, error) {
	kind, err := p.read(bytes.TrimSpace(text), flat)
	if err != nil {
		if plain := tidy(text); !bytes.Equal(plain, text) {
			kind, err = p.read(bytes.TrimSpace(plain), flat)
		}
	}
	if err != nil {
		return solver.Board{}, err
	}
	if kind == solver.Puzzle {
		lowerBlank(p.cells)
	}
	return p.shape(kind, flat)
}

func (p *Parser) read(text []byte, flat Shape) (solver.Kind, error) {
	if isMarble(text) {
		err := p.scan(text, marbles)
		// Strings of one cell each are a column, unless they would fill a square.
		if side := root(len(p.cells)); text[0] == '[' && len(p.ends) == 1 && bytes.Count(text, []byte{'"'}) == 2*len(p.cells) &&
			flat == (Shape{}) && (side < 3 || side*side != len(p.cells)) {
			p.splitIntoColumn()
		}
		return solver.Marble, err
	}
	if word := bytes.TrimSuffix(text, []byte(".0")); isDigitString(word) {
		err := p.scan(word, digits)
		p.restoreZero(flat)
		return solver.Puzzle, err
	}
	err := p.scan(text, numbers)
	if (err != nil || !IsPermutation(p.cells)) && hasDigitRows(text) {
		err = p.scan(text, digits)
	}
	return solver.Puzzle, err
}

func (p *Parser) splitIntoColumn() {
	p.ends, p.stated = p.ends[:0], true
	for i := range p.cells {
		p.ends = append(p.ends, i+1)
	}
}

// restoreZero puts back the leading zero that a spreadsheet drops.
func (p *Parser) restoreZero(flat Shape) {
	n := len(p.cells) + 1
	if _, fits := flat.fit(n); fits && bytes.IndexByte(p.cells, 0) < 0 && len(p.ends) == 1 {
		p.cells = slices.Insert(p.cells, 0, 0)
		p.ends[0] = n
	}
}

// lowerBlank makes the highest tile the blank of a board that has no other.
func lowerBlank(tiles []byte) {
	if bytes.IndexByte(tiles, 0) < 0 && IsPermutation(tiles) {
		tiles[bytes.IndexByte(tiles, byte(len(tiles)))] = 0
	}
}

// IsPermutation reports whether n tiles are 0 to n-1, or 1 to n, in any order.
func IsPermutation(tiles []byte) bool {
	var seen [256]bool
	for _, tile := range tiles {
		if seen[tile] || int(tile) > len(tiles) {
			return false
		}
		seen[tile] = true
	}
	return len(tiles) > 0 && seen[0] != seen[byte(len(tiles))]
}

func (p *Parser) shape(kind solver.Kind, flat Shape) (solver.Board, error) {
	n, rows := len(p.cells), len(p.ends)
	if p.stated || 1 < rows && rows < n {
		if err := p.checkWidths(); err != nil {
			return solver.Board{}, err
		}
		return solver.Board{Kind: kind, Rows: rows, Cols: n / rows, Cells: p.cells}, nil
	}
	shape, fits := flat.fit(n)
	if !fits {
		return solver.Board{Kind: kind, Rows: 1, Cols: n, Cells: p.cells}, ShapeError{n, flat}
	}
	return solver.Board{Kind: kind, Rows: shape.Rows, Cols: shape.Cols, Cells: p.cells}, nil
}

// Fits reports whether a flat board of this many cells can take the shape.
func (s Shape) Fits(cells int) bool {
	_, fits := s.fit(cells)
	return fits
}

func (s Shape) fit(cells int) (Shape, bool) {
	if s == (Shape{}) {
		side := root(cells)
		return Shape{side, side}, side > 1 && side*side == cells
	}
	return s, s.Rows*s.Cols == cells
}

func root(n int) int { return int(math.Sqrt(float64(n))) }

func (p *Parser) width(row int) int {
	if row == 0 {
		return p.ends[0]
	}
	return p.ends[row] - p.ends[row-1]
}

// checkWidths blames the first row that differs from its neighbours.
func (p *Parser) checkWidths() error {
	usual := p.width(0)
	if len(p.ends) > 2 && p.width(1) == p.width(2) {
		usual = p.width(1)
	}
	for row := range p.ends {
		if p.width(row) != usual {
			return fmt.Errorf("row %d has %d cells, the others %d", row+1, p.width(row), usual)
		}
	}
	return nil
}
