package draw

import (
	"cmp"
	"fmt"
	"html"
	"strings"
)

// SVG draws the frames in a grid.
func (s *Story) SVG() string {
	p := s.page(pageWidth)
	c := &canvas{cells: p.cells}
	p.draw(c)
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img"`+
		` font-family="system-ui, Helvetica, Arial, sans-serif" font-size="13" fill="%[3]s">
<title>%[4]s</title>
<rect width="%[1]d" height="%[2]d" rx="10" fill="%[5]s"/>
%[6]s</svg>
`, p.width, p.height, ink, html.EscapeString(cmp.Or(s.title, "Board")), paper, c.String())
}

// A canvas is the surface of an SVG. It gathers the elements.
type canvas struct {
	strings.Builder
	cells
}

func (c *canvas) add(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c *canvas) heading(x, y int, text string) {
	c.add(`<text x="%d" y="%d" font-family="Menlo, Consolas, monospace" font-size="16" font-weight="bold">%s</text>`, x, y, html.EscapeString(text))
}

func (c *canvas) note(x, y int, text string) {
	if text != "" {
		c.add(`<text x="%d" y="%d" fill="%s">%s</text>`, x, y, faintInk, html.EscapeString(text))
	}
}

func (c *canvas) board(x, y int, caption string, paint func()) {
	c.add(`<g transform="translate(%d %d)">`, x, y)
	c.note(-rim, -rim-7, caption)
	c.add(`<rect x="%[1]d" y="%[1]d" width="%d" height="%d" rx="7" fill="%s"/>`, -rim, c.cols*c.side+2*rim, c.rows*c.side+2*rim, tray)
	paint()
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
