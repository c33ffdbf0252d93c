package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/solver"
)

// A goal is a layout's name or a board. The zero goal is solver.Last.
type goal struct {
	layout solver.Layout
	board  solver.Board
	flat   bool // the board takes any shape of its size
}

func parseGoalFlag(text string) (goal, error) {
	if text == "" {
		return goal{}, nil
	}
	g, err := parseGoal(new(grid.Parser), []byte(text))
	if err == nil && g.layout == "" {
		err = solver.Instance{Board: g.board}.Validate()
	}
	if err != nil {
		return goal{}, fmt.Errorf("--goal %q: %w", text, err)
	}
	return g, nil
}

// layoutNamed returns the layout with this name in any letter case, or "".
func layoutNamed(text []byte) solver.Layout {
	for _, layout := range [...]solver.Layout{solver.Last, solver.First, solver.Snail} {
		if bytes.EqualFold(bytes.TrimSpace(text), []byte(layout)) {
			return layout
		}
	}
	return ""
}

func parseGoal(parser *grid.Parser, text []byte) (goal, error) {
	if layout := layoutNamed(text); layout != "" {
		return goal{layout: layout}, nil
	}
	board, err := parser.Parse(text, anyFlat)
	switch flat := isShapeError(err); {
	case err != nil && !flat:
		return goal{}, fmt.Errorf("neither last, first, snail nor a board: %w", err)
	case board.Kind != solver.Puzzle:
		return goal{}, errors.New("a marble board is no goal")
	default:
		return goal{board: board, flat: flat}, nil
	}
}

func isShapeError(err error) bool {
	_, is := errors.AsType[grid.ShapeError](err)
	return is
}

var goalName = regexp.MustCompile(`(?i)goal|target|(^|\.)(solved|final|end)[ _]?(state|board|grid)$`)

// isGoalName reports whether a field's name hints that it holds a goal.
func isGoalName(name string) bool { return goalName.MatchString(name) }

// A goalCache spells out goals for boards. It remembers the last named one.
type goalCache struct {
	layout solver.Layout
	shape  grid.Shape
	cached []byte
}

// tiles returns g as the Goal of an instance with this board.
func (c *goalCache) tiles(g *goal, board *solver.Board) ([]byte, error) {
	shape := grid.Shape{Rows: board.Rows, Cols: board.Cols}
	switch {
	case g.board.Cells != nil:
		return g.fit(shape)
	case g.layout == "" || g.layout == solver.Last || len(board.Cells) > solver.MaxPuzzleCells:
		return nil, nil
	case c.layout != g.layout || c.shape != shape:
		*c = goalCache{g.layout, shape, g.layout.Tiles(shape.Rows, shape.Cols)}
	}
	return c.cached, nil
}

func (g *goal) fit(shape grid.Shape) ([]byte, error) {
	tiles := g.board.Cells
	switch {
	case !g.flat && shape != grid.Shape{Rows: g.board.Rows, Cols: g.board.Cols}:
		return nil, fmt.Errorf("the goal is %dx%d, the board %dx%d", g.board.Rows, g.board.Cols, shape.Rows, shape.Cols)
	case g.flat && !shape.Fits(len(tiles)):
		return nil, fmt.Errorf("the goal has %d cells, the board %d", len(tiles), shape.Rows*shape.Cols)
	}
	return tiles, nil
}
