package draw

import (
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
	baseline   = 14 // below the top of a line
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

// A surface is what a page is drawn on.
type surface interface {
	Canvas
	// heading and note write a line of text from a point on its baseline.
	heading(x, y int, text string)
	note(x, y int, text string)
	// board draws an empty tray whose first cell is at a point, with a caption
	// above, and calls paint for the cells.
	board(x, y int, caption string, paint func())
}

// cells is the size of a story's boards.
type cells struct{ side, rows, cols int }

// centre returns the middle of a cell.
func (c cells) centre(cell int) (x, y int) {
	return cell%c.cols*c.side + c.side/2, cell/c.cols*c.side + c.side/2
}

// A page lays a story's frames out in a grid, under its title.
type page struct {
	*Story
	cells
	width, height int

	titleLines     []string
	left, top      int // of the first tray
	pitchX, pitchY int
	across         int // frames
}

// page fills a width, unless one frame is wider.
func (s *Story) page(width int) *page {
	first := &s.frames[0]
	p := &page{Story: s, cells: cells{s.picture.CellSide(), first.Rows, first.Cols}, across: 1}
	trayWidth, trayHeight := p.cols*p.side+2*rim, p.rows*p.side+2*rim
	if first.Plain {
		p.left, p.top, p.width, p.height = rim, rim, trayWidth+2*rim, trayHeight+2*rim
		return p
	}
	const captionWidth = 7 * letterWidth
	p.pitchX, p.pitchY = max(trayWidth, captionWidth)+frameGap, lineHeight+trayHeight+frameGap
	down, across := grid(len(s.frames), (width-2*margin+frameGap)/p.pitchX)
	inner := max(across*p.pitchX-frameGap, min(max(len(s.title), len(s.subtitle))*letterWidth, pageWidth/2))
	p.titleLines, p.across = wrap(s.title, inner/letterWidth), across
	below := margin + (len(p.titleLines)+min(len(s.subtitle), 1))*lineHeight + frameGap/2
	p.left, p.top = margin, below+lineHeight
	p.width, p.height = inner+2*margin, below+down*p.pitchY-frameGap+margin
	return p
}

func (p *page) draw(on surface) {
	for i, line := range p.titleLines {
		on.heading(margin, margin+i*lineHeight+baseline, line)
	}
	if p.subtitle != "" {
		on.note(margin, margin+len(p.titleLines)*lineHeight+baseline, p.subtitle)
	}
	for i := range p.frames {
		f := &p.frames[i]
		on.board(p.left+i%p.across*p.pitchX+rim, p.top+i/p.across*p.pitchY+rim, f.caption, func() { p.picture.Paint(on, f) })
	}
}

// grid lays out frames in as few rows as will do, and fills those evenly.
func grid(frames, mostCols int) (rows, cols int) {
	rows = (frames-1)/max(mostCols, 1) + 1
	return rows, (frames-1)/rows + 1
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
