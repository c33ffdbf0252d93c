package draw

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/fewest/fewest/solver"
)

// The measures of a picture, in pixels.
const (
	pageWidth  = 880 // about that of a README
	margin     = 20
	frameGap   = 18
	rim        = 4 // of the tray around the cells
	lineHeight = 22
	tileSide   = 32
	cellSide   = 20 // of a marble board
	// letterWidth is enough for the average letter of a heading or a caption.
	letterWidth = 10
)

// The palette. The picture has its own background, so it suits any page.
const (
	ink      = "#1f2933"
	faintInk = "#616e7c"
	paper    = "#ffffff"
	tray     = "#3e4c59"
	floor    = "#eef1f5"
	pit      = "#10151b"
)

var (
	tileFills   = [...]string{astray: "#f5f7fa", home: "#b7e4c7", justMoved: "#ffc247"}
	marbleFills = map[byte]string{solver.Red: "#e12d39", solver.Blue: "#2680eb"}
)

// A canvas gathers the elements of a picture whose cells have one size.
type canvas struct {
	strings.Builder
	side int
}

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

// centre returns the middle of a cell.
func (c *canvas) centre(f *frame, cell int) (x, y int) {
	return cell%f.Cols*c.side + c.side/2, cell/f.Cols*c.side + c.side/2
}

// SVG draws the frames in a grid.
func (s *Story) SVG() string {
	first, c := &s.frames[0], &canvas{side: tileSide}
	if first.Kind == solver.Marble {
		c.side = cellSide
	}
	const captionWidth = 7 * letterWidth
	pitchX := max(first.Cols*c.side+2*rim, captionWidth) + frameGap
	pitchY := lineHeight + first.Rows*c.side + 2*rim + frameGap
	rows, cols := grid(len(s.frames), (pageWidth-2*margin+frameGap)/pitchX)
	inner := max(cols*pitchX-frameGap, min(max(len(s.title), len(s.subtitle))*letterWidth, pageWidth/2))

	top := c.heading(s, inner)
	for i := range s.frames {
		c.frame(s, &s.frames[i], margin+i%cols*pitchX, top+i/cols*pitchY)
	}
	return page(s.title, inner+2*margin, top+rows*pitchY-frameGap+margin, c.String())
}

// grid lays out frames in as few rows as will do, and fills those evenly.
func grid(frames, mostCols int) (rows, cols int) {
	rows = (frames-1)/max(mostCols, 1) + 1
	return rows, (frames-1)/rows + 1
}

func page(title string, width, height int, elements string) string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img"`+
		` font-family="system-ui, Helvetica, Arial, sans-serif" font-size="13" fill="%[3]s">
<title>%[4]s</title>
<rect width="%[1]d" height="%[2]d" rx="10" fill="%[5]s"/>
%[6]s</svg>
`, width, height, ink, html.EscapeString(title), paper, elements)
}

// heading draws the title and subtitle within a width, and returns where they end.
func (c *canvas) heading(s *Story, width int) (y int) {
	const baseline = 14
	y = margin
	for _, line := range wrap(s.title, width/letterWidth) {
		c.add(`<text x="%d" y="%d" font-family="Menlo, Consolas, monospace" font-size="16" font-weight="bold">%s</text>`,
			margin, y+baseline, html.EscapeString(line))
		y += lineHeight
	}
	if s.subtitle != "" {
		c.add(`<text x="%d" y="%d" fill="%s">%s</text>`, margin, y+baseline, faintInk, s.subtitle)
		y += lineHeight
	}
	return y + frameGap/2
}

// wrap breaks a text into lines of at most width letters, between words where it can.
func wrap(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		for piece := range slices.Chunk([]rune(word), width) {
			if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(piece) <= width {
				lines[last] += " " + string(piece)
			} else {
				lines = append(lines, string(piece))
			}
		}
	}
	return lines
}

func (c *canvas) frame(s *Story, f *frame, x, y int) {
	c.add(`<g transform="translate(%d %d)">`, x+rim, y+lineHeight+rim)
	c.add(`<text x="%d" y="%d" fill="%s">%s</text>`, -rim, -rim-7, faintInk, f.caption)
	c.add(`<rect x="%[1]d" y="%[1]d" width="%d" height="%d" rx="7" fill="%s"/>`, -rim, f.Cols*c.side+2*rim, f.Rows*c.side+2*rim, tray)
	if f.Kind == solver.Puzzle {
		c.tiles(s, f)
	} else {
		c.ground(f)
		c.marbles(f)
	}
	c.add(`</g>`)
}

func (c *canvas) tiles(s *Story, f *frame) {
	const face = tileSide - 2
	for cell, tile := range f.Cells {
		if x, y := c.centre(f, cell); tile != 0 {
			c.add(`<rect x="%d" y="%d" width="%[3]d" height="%[3]d" rx="4" fill="%s"/>`, x-face/2, y-face/2, face, tileFills[s.standing(f, cell)])
			c.add(`<text x="%d" y="%d" font-size="15" font-weight="bold" text-anchor="middle">%d</text>`, x, y+5, tile)
		}
	}
}

// ground draws what never moves. The walls are the tray showing through.
func (c *canvas) ground(f *frame) {
	var squares strings.Builder
	for at, cell := range f.Cells {
		if x, y := c.centre(f, at); cell != solver.Wall {
			fmt.Fprintf(&squares, "M%d %dh%[3]dv%[3]dh-%[3]dz", x-cellSide/2, y-cellSide/2, cellSide)
		}
	}
	c.add(`<path d="%s" fill="%s" stroke="#d9dfe7" stroke-width="0.5"/>`, squares.String(), floor)
	for at, cell := range f.Cells {
		if cell == solver.Hole {
			c.disc(f, at, 8, pit)
		}
	}
}

// marbles draws each marble, and the trail that it has just left.
func (c *canvas) marbles(f *frame) {
	for _, r := range f.rolls() {
		x1, y1 := c.centre(f, r.from)
		x2, y2 := c.centre(f, r.to)
		c.add(`<path d="M%d %dL%d %d" stroke="%s" stroke-width="8" stroke-linecap="round" opacity="0.3"/>`, x1, y1, x2, y2, marbleFills[r.marble])
		if f.Cells[r.to] == solver.Hole {
			c.disc(f, r.to, 4, marbleFills[r.marble])
		}
	}
	for at, cell := range f.Cells {
		if isMarble(cell) {
			c.disc(f, at, 7, marbleFills[cell])
		}
	}
}

func (c *canvas) disc(f *frame, cell, radius int, fill string) {
	x, y := c.centre(f, cell)
	c.add(`<circle cx="%d" cy="%d" r="%d" fill="%s"/>`, x, y, radius, fill)
}
