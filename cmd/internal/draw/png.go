package draw

import (
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
)

const (
	// largestScale makes a 3x3 puzzle 448 pixels wide, which is what many vision models take.
	largestScale = 4
	// usualSide is the longest side that a page is scaled up to.
	usualSide = 2048
	// tallest is the height past which a page is made wider instead. Many viewers take no more.
	tallest = 16384
	// mostPixels bounds the memory of a picture to 256 MB. A larger one is
	// scaled down, as far as smallestScale, at which its numbers can still be read.
	mostPixels    = 64 << 20
	smallestScale = 0.5
)

// pngPage returns the layout of a PNG, and the factor by which it is enlarged.
func (s *Story) pngPage() (p *page, scale float64) {
	p = s.page(pageWidth)
	for width := 2 * pageWidth; p.height > max(tallest, p.width); width *= 2 {
		p = s.page(width)
	}
	whole := min(max(usualSide/max(p.width, p.height), 1), largestScale)
	return p, min(float64(whole), math.Sqrt(mostPixels/(float64(p.width)*float64(p.height))))
}

// PNG writes the same frames as SVG. It writes nothing if they are too many.
func (s *Story) PNG(w io.Writer) error {
	p, scale := s.pngPage()
	if scale < smallestScale {
		return fmt.Errorf("the picture would have %d by %d pixels; draw it as SVG, or with --start-only", p.width, p.height)
	}
	r := &raster{cells: p.cells, scale: scale, pen: gg.NewContext(int(float64(p.width)*scale), int(float64(p.height)*scale))}
	var errs [3]error
	r.headingFace, errs[0] = newFace(gomonobold.TTF, 16*scale)
	r.noteFace, errs[1] = newFace(goregular.TTF, 13*scale)
	r.labelFace, errs[2] = newFace(gobold.TTF, 15*scale)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	r.pen.SetHexColor(paper)
	r.pen.Clear()
	r.pen.Scale(scale, scale)
	p.draw(r)
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, r.pen.Image())
}

func newFace(file []byte, pixels float64) (font.Face, error) {
	parsed, err := opentype.Parse(file)
	if err != nil {
		return nil, err
	}
	return opentype.NewFace(parsed, &opentype.FaceOptions{Size: pixels, DPI: 72})
}

// A raster is the surface of a PNG.
type raster struct {
	cells
	pen                              *gg.Context
	scale                            float64
	headingFace, noteFace, labelFace font.Face
}

func (r *raster) fill(colour string) {
	r.pen.SetHexColor(colour)
	r.pen.Fill()
}

func (r *raster) middle(cell int) (x, y float64) {
	col, row := r.centre(cell)
	return float64(col), float64(row)
}

// write draws a text on a baseline, with this share of its width to the left of x.
func (r *raster) write(face font.Face, x, y, share float64, text, colour string) {
	// The faces have their final size, since enlarged letters would be blurred.
	x, y = r.pen.TransformPoint(x, y)
	r.pen.Push()
	defer r.pen.Pop()
	r.pen.Identity()
	r.pen.SetFontFace(face)
	r.pen.SetHexColor(colour)
	width, _ := r.pen.MeasureString(text)
	r.pen.DrawString(text, math.Round(x-share*width), math.Round(y))
}

func (r *raster) heading(x, y int, text string) {
	r.write(r.headingFace, float64(x), float64(y), 0, text, ink)
}

func (r *raster) note(x, y int, text string) {
	r.write(r.noteFace, float64(x), float64(y), 0, text, faintInk)
}

func (r *raster) board(x, y int, caption string, paint func()) {
	r.pen.Push()
	defer r.pen.Pop()
	r.pen.Translate(float64(x), float64(y))
	r.note(-rim, -rim-7, caption)
	r.pen.DrawRoundedRectangle(-rim, -rim, float64(r.cols*r.side+2*rim), float64(r.rows*r.side+2*rim), 7)
	r.fill(tray)
	paint()
}

func (r *raster) Tile(cell int, label, colour string) {
	x, y := r.middle(cell)
	face := float64(r.side - 2)
	r.pen.DrawRoundedRectangle(x-face/2, y-face/2, face, face, 4)
	r.fill(colour)
	r.write(r.labelFace, x, y+5, 0.5, label, ink)
}

func (r *raster) Squares(cells []int, colour string) {
	r.fillSquares(cells, float64(r.side), hairline)
	r.fillSquares(cells, float64(r.side-1), colour)
}

func (r *raster) fillSquares(cells []int, side float64, colour string) {
	for _, cell := range cells {
		x, y := r.middle(cell)
		r.pen.DrawRectangle(x-side/2, y-side/2, side, side)
	}
	r.fill(colour)
}

func (r *raster) Disc(cell, radius int, colour string) {
	x, y := r.middle(cell)
	r.pen.DrawCircle(x, y, float64(radius))
	r.fill(colour)
}

func (r *raster) Trail(from, to int, colour string) {
	const faint = "4d" // an opacity of 0.3
	r.pen.MoveTo(r.middle(from))
	r.pen.LineTo(r.middle(to))
	r.pen.SetHexColor(colour + faint)
	r.pen.SetLineWidth(8 * r.scale) // which the pen does not enlarge
	r.pen.Stroke()
}
