// Package sokoban draws Sokoban levels, describes them and samples them.
package sokoban

import (
	"bytes"

	"github.com/fewest/fewest/cmd/internal/draw"
	"github.com/fewest/fewest/cmd/internal/gen"
	"github.com/fewest/fewest/solver"
)

// Picture implements draw.Picture.
type Picture struct{}

const (
	floorFill  = "#eef1f5"
	goalFill   = "#199473"
	boxFill    = "#de911d"
	playerFill = "#2680eb"
)

var glyphs = map[byte]draw.Glyph{
	solver.Wall:         {Text: "  ", Style: "48;5;241"},
	solver.SokobanFloor: {Text: "  ", Style: "48;5;254"},
	solver.SokobanGoal:  {Text: "()", Style: "1;38;5;29;48;5;254"},
	solver.Box:          {Text: "[]", Style: "1;38;5;16;48;5;214"},
	solver.BoxOnGoal:    {Text: "[]", Style: "1;38;5;231;48;5;29"},
	solver.Player:       {Text: "@ ", Style: "1;38;5;231;48;5;26"},
	solver.PlayerOnGoal: {Text: "@)", Style: "1;38;5;231;48;5;26"},
}

// CellSide implements draw.Picture.
func (Picture) CellSide() int { return 20 }

// Paint implements draw.Picture. The walls are the tray showing through, and so is the floor outside them.
func (Picture) Paint(c draw.Canvas, f *draw.Frame) {
	var floor []int
	for at, flooded := range gen.Flood(f.Board, player(f.Cells)) {
		if cell := f.Cells[at]; cell != solver.Wall && flooded != solver.SokobanFloor {
			floor = append(floor, at)
		}
	}
	c.Squares(floor, floorFill)
	if f.Before != nil {
		c.Trail(player(f.Before), player(f.Cells), playerFill)
	}
	for at, cell := range f.Cells {
		switch cell {
		case solver.SokobanGoal:
			c.Disc(at, 4, goalFill)
		case solver.Box:
			c.Tile(at, "", boxFill)
		case solver.BoxOnGoal:
			c.Tile(at, "", goalFill)
			c.Disc(at, 4, floorFill)
		case solver.Player:
			c.Disc(at, 8, playerFill)
		case solver.PlayerOnGoal:
			c.Disc(at, 8, playerFill)
			c.Disc(at, 5, floorFill)
			c.Disc(at, 4, goalFill)
		}
	}
}

// player returns the cell of a valid level's player.
func player(cells []byte) int {
	return bytes.IndexAny(cells, string(solver.Player)+string(solver.PlayerOnGoal))
}

// Glyphs implements draw.Picture. Without colour it spells the cells as a file does.
func (Picture) Glyphs(f *draw.Frame, colour bool) []draw.Glyph {
	return f.SymbolGlyphs(colour, func(cell byte) draw.Glyph { return glyphs[cell] })
}
