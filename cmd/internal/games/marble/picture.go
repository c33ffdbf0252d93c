// Package marble draws marble-tilt boards and samples them.
package marble

import (
	"github.com/fewest/fewest/cmd/internal/draw"
	"github.com/fewest/fewest/solver"
)

// Picture implements draw.Picture.
type Picture struct{}

var (
	fills  = map[byte]string{solver.Floor: "#eef1f5", solver.Hole: "#10151b", solver.Red: "#e12d39", solver.Blue: "#2680eb"}
	glyphs = map[byte]draw.Glyph{
		solver.Wall:  {Text: "  ", Style: "48;5;241"},
		solver.Floor: {Text: "· ", Style: "38;5;249;48;5;254"},
		solver.Hole:  {Text: "()", Style: "1;38;5;254;48;5;16"},
		solver.Red:   {Text: "R ", Style: "1;38;5;231;48;5;160"},
		solver.Blue:  {Text: "B ", Style: "1;38;5;231;48;5;26"},
	}
	trailStyles = map[byte]string{solver.Red: "38;5;160;48;5;224", solver.Blue: "38;5;26;48;5;189"}
)

// CellSide implements draw.Picture.
func (Picture) CellSide() int { return 20 }

// Paint implements draw.Picture. It draws each marble with the trail that it has just left.
func (Picture) Paint(c draw.Canvas, f *draw.Frame) {
	paintGround(c, f)
	for _, r := range rolls(f) {
		c.Trail(r.from, r.to, fills[r.marble])
		if f.Cells[r.to] == solver.Hole {
			c.Disc(r.to, 5, fills[r.marble])
		}
	}
	for at, cell := range f.Cells {
		if isMarble(cell) {
			c.Disc(at, 7, fills[cell])
		}
	}
}

// paintGround draws what never moves. The walls are the tray showing through.
func paintGround(c draw.Canvas, f *draw.Frame) {
	var open []int
	for at, cell := range f.Cells {
		if cell != solver.Wall {
			open = append(open, at)
		}
	}
	c.Squares(open, fills[solver.Floor])
	for at, cell := range f.Cells {
		if cell == solver.Hole {
			// Rings make it a target. A plain disc would look like a black marble.
			c.Disc(at, 9, fills[cell])
			c.Disc(at, 7, fills[solver.Floor])
			c.Disc(at, 5, fills[cell])
			c.Disc(at, 3, fills[solver.Floor])
		}
	}
}

// Glyphs implements draw.Picture. It spells the cells as a file does or, in colour, adds the marbles' trails.
func (Picture) Glyphs(f *draw.Frame, colour bool) []draw.Glyph {
	cells := f.SymbolGlyphs(colour, func(cell byte) draw.Glyph { return glyphs[cell] })
	step := offsets[f.Last]
	for _, r := range rolls(f) {
		for at := r.from; at != r.to; at += step.row*f.Cols + step.col {
			if f.Cells[at] == solver.Floor {
				cells[at].Style = trailStyles[r.marble]
			}
		}
	}
	return cells
}
