// Package puzzle draws sliding puzzles and samples them.
package puzzle

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/fewest/fewest/cmd/internal/draw"
)

// Picture implements draw.Picture.
type Picture struct{}

// A look is how a tile is shown: its fill, and its style on a terminal.
type look struct{ fill, style string }

var (
	astray    = look{"#f5f7fa", "38;5;235;48;5;252"}
	home      = look{"#b7e4c7", "38;5;235;48;5;151"}
	justMoved = look{"#ffc247", "1;38;5;235;48;5;214"}
)

// looks returns the look of each cell's tile.
func looks(f *draw.Frame) []look {
	goal, cells := f.GoalBoard().Cells, make([]look, len(f.Cells))
	for cell, tile := range f.Cells {
		cells[cell] = astray
		if tile == goal[cell] && !f.Plain {
			cells[cell] = home
		}
	}
	if moved := bytes.IndexByte(f.Before, 0); moved >= 0 {
		cells[moved] = justMoved
	}
	return cells
}

// CellSide implements draw.Picture.
func (Picture) CellSide() int { return 32 }

// Paint implements draw.Picture.
func (Picture) Paint(c draw.Canvas, f *draw.Frame) {
	for cell, look := range looks(f) {
		if tile := f.Cells[cell]; tile != 0 {
			c.Tile(cell, strconv.Itoa(int(tile)), look.fill)
		}
	}
}

// Glyphs implements draw.Picture. Without colour, brackets mark the tile that has just moved.
func (Picture) Glyphs(f *draw.Frame, colour bool) (glyphs []draw.Glyph) {
	digits := len(strconv.Itoa(len(f.Cells) - 1))
	for cell, look := range looks(f) {
		glyph := draw.Glyph{Text: fmt.Sprintf(" %*d ", digits, f.Cells[cell]), Style: look.style}
		if f.Cells[cell] == 0 {
			glyph = draw.Glyph{Text: fmt.Sprintf(" %*s ", digits, "")}
		} else if look == justMoved && !colour {
			glyph.Text = fmt.Sprintf("[%*d]", digits, f.Cells[cell])
		}
		glyphs = append(glyphs, glyph)
	}
	return glyphs
}
