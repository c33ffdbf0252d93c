// Package grid reads a board from any of the ways in which people write one.
package grid

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/solver"
)

// A Shape is a board's size. The zero Shape stands for any square.
type Shape struct{ Rows, Cols int }

// AnyFlat is a shape that no board fits, so that parsing shows a flat one up.
var AnyFlat = Shape{Rows: -1, Cols: 1}

// Holds reports whether the board has this shape. The zero Shape holds any.
func (s Shape) Holds(board solver.Board) bool {
	return s == Shape{} || s == Shape{board.Rows, board.Cols}
}

// ParseShape reads RxC.
func ParseShape(text string) (Shape, error) {
	left, right, _ := strings.Cut(strings.ToLower(text), "x")
	rows, _ := strconv.Atoi(left)
	cols, _ := strconv.Atoi(right)
	if min(rows, cols) < 1 || max(rows, cols) > solver.MaxMarbleSide {
		return Shape{}, fmt.Errorf("%q is not rows x columns, such as 2x4, each from 1 to %d", text, solver.MaxMarbleSide)
	}
	return Shape{rows, cols}, nil
}

func (s Shape) String() string { return fmt.Sprintf("%dx%d", s.Rows, s.Cols) }

// IsShapeError reports whether a board lacks only the right shape.
func IsShapeError(err error) bool {
	_, is := errors.AsType[ShapeError](err)
	return is
}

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
	// Blank, if set, is how the blank is written. " " stands for a gap.
	Blank string

	cells []byte
	ends  []int // of each row in cells
	// stated is set if the brackets leave no doubt that even a single row or
	// column is meant as one.
	stated bool
	// proved is set if a shortcut has read the last board, and met each of its tiles once.
	proved bool
}

// Parse reads a board, which takes the shape flat unless it has rows of its own.
// It leaves the rules of the game to Validate. The cells are valid until the
// next call. With a ShapeError comes the board as a single row.
func (p *Parser) Parse(text []byte, flat Shape) (solver.Board, error) {
	board, err := p.parseTidy(text, flat)
	if err == nil || IsShapeError(err) && IsPermutation(board.Cells) || len(text) > maxDecorated {
		return board, err
	}
	text, other := cutLabel(text), Parser{Blank: p.Blank}
	if rest, size := cutSize(text); size != (Shape{}) {
		if sized, _, fault := other.Mended(rest, size); fault == nil && size.Holds(sized) {
			return sized, nil
		}
	}
	if mended, _, fault := other.Mended(text, flat); fault == nil || IsShapeError(fault) && IsPermutation(mended.Cells) {
		return mended, fault
	}
	return board, err
}

// parseTidy is Parse for text that has nothing but the board.
func (p *Parser) parseTidy(text []byte, flat Shape) (solver.Board, error) {
	if p.Blank != "" {
		text = replaceBlank(text, p.Blank)
	}
	if board, n := p.Native(text); n > 0 && n == len(text) {
		return board, nil
	}
	board, ok := p.plain(text, flat)
	if p.proved = ok && board.Kind == solver.Puzzle; ok {
		return board, nil
	}
	return p.parse(text, flat)
}

// Valid returns the board that text spells as it stands, if it keeps the rules of its game.
func (p *Parser) Valid(text []byte, flat Shape) (solver.Board, bool) {
	board, err := p.parseTidy(text, flat)
	return board, err == nil && (p.proved || IsValid(board))
}

// Proved reports whether the last board is known to be valid, which spares most rows the check.
func (p *Parser) Proved() bool { return p.proved }

// IsValid reports whether a board keeps the rules of its game.
func IsValid(board solver.Board) bool { return solver.Instance{Board: board}.Validate() == nil }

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
