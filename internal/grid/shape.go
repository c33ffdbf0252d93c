package grid

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/fewest/fewest/solver"
)

// A Shape is a board's size. The zero Shape stands for any square.
type Shape struct{ Rows, Cols int }

// AnyFlat is a shape that no board fits, so that parsing shows a flat one up.
var AnyFlat = Shape{Rows: -1, Cols: 1}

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

// Holds reports whether the board has this shape. The zero Shape holds any.
func (s Shape) Holds(board solver.Board) bool {
	return s == Shape{} || s == Shape{board.Rows, board.Cols}
}

// Fits reports whether a flat board of this many cells can take the shape.
func (s Shape) Fits(cells int) bool {
	s = s.of(cells)
	return s.Rows*s.Cols == cells
}

// of returns the shape that a flat board of this many cells would take.
func (s Shape) of(cells int) Shape {
	if s != (Shape{}) {
		return s
	}
	side := max(2, int(math.Sqrt(float64(cells))))
	return Shape{side, side}
}

// A shapeError says that a flat board does not fill its shape.
type shapeError struct {
	cells int
	shape Shape
	// valid is set if the cells break no other rule.
	valid bool
}

func (e shapeError) Error() string {
	if e.shape == (Shape{}) {
		return fmt.Sprintf("%d cells do not make a square board; give rows, or --shape RxC", e.cells)
	}
	return fmt.Sprintf("%d cells do not fill a %s board", e.cells, e.shape)
}

// LacksShape reports whether an error of Parse is that of a flat board which
// needs nothing but the right shape.
func LacksShape(err error) bool {
	e, is := errors.AsType[shapeError](err)
	return is && e.valid
}
