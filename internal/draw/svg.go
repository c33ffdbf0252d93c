package draw

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// The measures of a picture, in pixels.
const (
	pageWidth  = 880 // about that of a README
	margin     = 20
	frameGap   = 18
	rim        = 4 // of the tray around the cells
	lineHeight = 22
	// letterWidth is enough for the average letter of a heading or a caption.
	letterWidth = 10
)

// The palette. The picture has its own background, so it suits any page.
const (
	ink      = "#1f2933"
	faintInk = "#616e7c"
	paper    = "#ffffff"
	tray     = "#3e4c59"
	hairline = "#d9dfe7"
)

// A canvas implements Canvas. It gathers the SVG elements of boards of one size.
type canvas struct {
	strings.Builder
	side, cols int
}

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

// centre returns the middle of a cell.
func (c *canvas) centre(cell int) (x, y int) {
	return cell%c.cols*c.side + c.side/2, cell/c.cols*c.side + c.side/2
}

// SVG draws the frames in a grid.
func (s *Story) SVG() string {
	first := &s.frames[0]
	c := &canvas{side: s.picture.CellSide(), cols: first.Cols}
	const captionWidth = 7 * letterWidth
	pitchX := max(first.Cols*c.side+2*rim, captionWidth) + frameGap
	pitchY := lineHeight + first.Rows*c.side + 2*rim + frameGap
	rows, cols := grid(len(s.frames), (pageWidth-2*margin+frameGap)/pitchX)
	inner := max(cols*pitchX-frameGap, min(max(len(s.title), len(s.subtitle))*letterWidth, pageWidth/2))

	top := c.heading(s, inner)
	for i := range s.frames {
		c.frame(s.picture, &s.frames[i], margin+i%cols*pitchX, top+i/cols*pitchY)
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

func (c *canvas) frame(picture Picture, f *Frame, x, y int) {
	c.add(`<g transform="translate(%d %d)">`, x+rim, y+lineHeight+rim)
	c.add(`<text x="%d" y="%d" fill="%s">%s</text>`, -rim, -rim-7, faintInk, f.caption)
	c.add(`<rect x="%[1]d" y="%[1]d" width="%d" height="%d" rx="7" fill="%s"/>`, -rim, f.Cols*c.side+2*rim, f.Rows*c.side+2*rim, tray)
	picture.Paint(c, f)
	c.add(`</g>`)
}

func (c *canvas) Tile(cell int, label, colour string) {
	x, y := c.centre(cell)
	face := c.side - 2
	c.add(`<rect x="%d" y="%d" width="%[3]d" height="%[3]d" rx="4" fill="%s"/>`, x-face/2, y-face/2, face, colour)
	c.add(`<text x="%d" y="%d" font-size="15" font-weight="bold" text-anchor="middle">%s</text>`, x, y+5, html.EscapeString(label))
}

func (c *canvas) Squares(cells []int, colour string) {
	var squares strings.Builder
	for _, cell := range cells {
		x, y := c.centre(cell)
		fmt.Fprintf(&squares, "M%d %dh%[3]dv%[3]dh-%[3]dz", x-c.side/2, y-c.side/2, c.side)
	}
	c.add(`<path d="%s" fill="%s" stroke="%s" stroke-width="0.5"/>`, squares.String(), colour, hairline)
}

func (c *canvas) Disc(cell, radius int, colour string) {
	x, y := c.centre(cell)
	c.add(`<circle cx="%d" cy="%d" r="%d" fill="%s"/>`, x, y, radius, colour)
}

func (c *canvas) Trail(from, to int, colour string) {
	x1, y1 := c.centre(from)
	x2, y2 := c.centre(to)
	c.add(`<path d="M%d %dL%d %d" stroke="%s" stroke-width="8" stroke-linecap="round" opacity="0.3"/>`, x1, y1, x2, y2, colour)
}
