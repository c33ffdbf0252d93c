package draw

import (
	"testing"

	"github.com/fewest/fewest/solver"
)

// squares is a Picture that can only be laid out.
type squares struct{ Picture }

func (squares) CellSide() int { return 32 }

func TestALongSolutionFitsAPNG(t *testing.T) {
	for _, test := range []struct {
		side, frames int
		least, most  float64 // of the scale
	}{{3, 4, largestScale, largestScale}, {4, 81, 1, 1}, {7, 400, 1, 1}, {10, 850, smallestScale, 1}, {10, 1900, smallestScale, 1}} {
		s := &Story{title: "Solved", picture: squares{}, frames: make([]Frame, test.frames)}
		s.frames[0].Board = solver.Board{Rows: test.side, Cols: test.side}
		p, scale := s.pngPage()
		width, height := int(float64(p.width)*scale), int(float64(p.height)*scale)
		if scale < test.least || scale > test.most || width*height > mostPixels || max(width, height) > tallest {
			t.Errorf("%d frames of side %d take %d by %d pixels, at a scale of %v", test.frames, test.side, width, height, scale)
		}
	}
}
