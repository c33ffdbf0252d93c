package draw

import (
	"fmt"

	"github.com/fewest/fewest/solver"
)

// A Picture is the look of one game's boards.
type Picture interface {
	// CellSide returns the size of a cell in pixels.
	CellSide() int
	// Paint draws the cells on an empty tray.
	Paint(Canvas, *Frame)
	// Glyphs returns the text of each cell. All rows of all frames are equally wide.
	Glyphs(f *Frame, colour bool) []Glyph
}

// A Frame is the board at one moment.
type Frame struct {
	solver.Instance
	// Last is the move that led here, and Before the cells that it began with. Both are zero at the start.
	Last   byte
	Before []byte
	// Plain asks for the board alone, with no hint of how near its goal it is.
	Plain bool

	caption string
}

// A Canvas draws shapes on cells, which are numbered row by row. A colour is #rrggbb.
type Canvas interface {
	// Tile draws a rounded square with a label.
	Tile(cell int, label, colour string)
	// Squares fills whole cells, with a hairline between them.
	Squares(cells []int, colour string)
	// Disc draws a circle of a radius in pixels.
	Disc(cell, radius int, colour string)
	// Trail draws a faint, broad line.
	Trail(from, to int, colour string)
}

// A Glyph is a cell on a terminal.
type Glyph struct {
	Text string
	// Style has the parameters of an SGR sequence, or none. It should set both
	// colours from the 256 that do not depend on a terminal's theme.
	Style string
}

// SymbolGlyphs returns a glyph for each cell of a game whose cells are symbols. Without
// colour it spells them as a file does, and with colour it asks coloured for each.
func (f *Frame) SymbolGlyphs(colour bool, coloured func(cell byte) Glyph) []Glyph {
	cells := make([]Glyph, len(f.Cells))
	for at, cell := range f.Cells {
		switch {
		case colour:
			cells[at] = coloured(cell)
		case at%f.Cols == 0:
			cells[at].Text = fmt.Sprintf(" %c ", cell)
		default:
			cells[at].Text = fmt.Sprintf("%c ", cell)
		}
	}
	return cells
}
