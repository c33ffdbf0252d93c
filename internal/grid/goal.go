package grid

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/fewest/fewest/solver"
)

// A Goal is a layout's name or a board. The zero Goal is solver.Last.
type Goal struct {
	Layout solver.Layout
	Board  solver.Board
	flat   bool // the board takes any shape of its size
}

var layouts = solver.Layouts()

// LayoutNamed returns the layout with this name in any letter case or width, or "".
func LayoutNamed(text []byte) solver.Layout {
	if len(text) < 32 && bytes.IndexByte(text, "ａ"[0]) >= 0 {
		text = Narrow(text)
	}
	text = bytes.TrimSuffix(bytes.TrimSpace(text), []byte("."))
	for _, layout := range layouts {
		if bytes.EqualFold(text, []byte(layout)) {
			return layout
		}
	}
	return ""
}

// Goal reads a goal, whose cells are valid until the next call. It is the one parser of goals.
func (p *Parser) Goal(text []byte) (Goal, error) {
	if layout := LayoutNamed(text); layout != "" {
		return Goal{Layout: layout}, nil
	}
	board, err := p.Parse(text, AnyFlat)
	switch flat := LacksShape(err); {
	case err != nil && !flat && board.Kind.HasGoal() && board.Rows > 0:
		return Goal{}, solver.Instance{Board: board}.Validate()
	case err != nil && !flat:
		return Goal{}, fmt.Errorf("neither last, first, snail nor a board: %w", err)
	case !board.Kind.HasGoal():
		return Goal{}, errors.New("a " + board.Kind.String() + " board is no goal")
	default:
		return Goal{Board: board, flat: flat}, nil
	}
}

// Tiles returns the goal of a puzzle of this shape, or nil for the default one.
func (g *Goal) Tiles(shape Shape) ([]byte, error) {
	tiles := g.Board.Cells
	switch {
	case tiles == nil && (g.Layout == solver.Last || shape.Rows*shape.Cols > solver.MaxPuzzleCells):
	case tiles == nil:
		return g.Layout.Tiles(shape.Rows, shape.Cols), nil
	case !g.flat && !shape.Holds(g.Board):
		return nil, fmt.Errorf("the goal is %dx%d, the board %s", g.Board.Rows, g.Board.Cols, shape)
	case g.flat && !shape.Fits(len(tiles)):
		return nil, fmt.Errorf("the goal has %d cells, the board %d", len(tiles), shape.Rows*shape.Cols)
	}
	return tiles, nil
}
