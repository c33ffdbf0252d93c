package draw

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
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
	size := image.Rect(0, 0, int(float64(p.width)*scale), int(float64(p.height)*scale))
	r := &raster{cells: p.cells, scale: scale, image: image.NewRGBA(size)}
	var errs [3]error
	r.headingFace, errs[0] = newFace(gomonobold.TTF, 16*scale)
	r.noteFace, errs[1] = newFace(goregular.TTF, 13*scale)
	r.labelFace, errs[2] = newFace(gobold.TTF, 15*scale)
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	draw.Draw(r.image, r.image.Rect, image.NewUniform(rgb(paper)), image.Point{}, draw.Src)
	p.draw(r)
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, r.image)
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
	image                            *image.RGBA
	scale                            float64
	origin                           image.Point // of the board being painted
	headingFace, noteFace, labelFace font.Face
}

func rgb(colour string) color.RGBA {
	n, _ := strconv.ParseUint(colour[1:], 16, 24) // the colours are constants
	return color.RGBA{R: uint8(n >> 16), G: uint8(n >> 8), B: uint8(n), A: math.MaxUint8}
}

// A box is a rectangle with round corners, which also makes a disc or a line
// with round ends. It is given by its middle and half its size.
type box struct{ x, y, halfWidth, halfHeight, radius float64 }

// fill paints each pixel by how far its middle lies inside the box, which smooths the edge.
func (r *raster) fill(b box, colour string, opacity float64) {
	x, y := (float64(r.origin.X)+b.x)*r.scale, (float64(r.origin.Y)+b.y)*r.scale
	halfWidth, halfHeight, radius := b.halfWidth*r.scale, b.halfHeight*r.scale, b.radius*r.scale
	bounds, paint := image.Rect(int(x-halfWidth), int(y-halfHeight), int(x+halfWidth)+1, int(y+halfHeight)+1), rgb(colour)
	for row := bounds.Min.Y; row < bounds.Max.Y; row++ {
		for col := bounds.Min.X; col < bounds.Max.X; col++ {
			dx, dy := math.Abs(float64(col)+0.5-x)-halfWidth+radius, math.Abs(float64(row)+0.5-y)-halfHeight+radius
			outside := max(dx, dy) - radius
			if dx > 0 && dy > 0 {
				outside = math.Hypot(dx, dy) - radius
			}
			if share := opacity * min(max(0.5-outside, 0), 1); share == 1 {
				r.image.SetRGBA(col, row, paint)
			} else {
				r.image.SetRGBA(col, row, blend(r.image.RGBAAt(col, row), paint, share))
			}
		}
	}
}

func blend(under, paint color.RGBA, share float64) color.RGBA {
	mix := func(old, added uint8) uint8 { return uint8(float64(old)*(1-share) + float64(added)*share + 0.5) }
	return color.RGBA{R: mix(under.R, paint.R), G: mix(under.G, paint.G), B: mix(under.B, paint.B), A: paint.A}
}

// square returns the box on the middle of a cell.
func (r *raster) square(cell int, side, radius float64) box {
	x, y := r.centre(cell)
	return box{float64(x), float64(y), side / 2, side / 2, radius}
}

// write draws a text from a point on its baseline, or centred on that.
func (r *raster) write(face font.Face, x, y int, text, colour string, centred bool) {
	pen := font.Drawer{Dst: r.image, Src: image.NewUniform(rgb(colour)), Face: face}
	pen.Dot = fixed.P(int(float64(r.origin.X+x)*r.scale), int(float64(r.origin.Y+y)*r.scale))
	if centred {
		pen.Dot.X -= pen.MeasureString(text) / 2
	}
	pen.DrawString(text)
}

func (r *raster) heading(x, y int, text string) { r.write(r.headingFace, x, y, text, ink, false) }
func (r *raster) note(x, y int, text string)    { r.write(r.noteFace, x, y, text, faintInk, false) }

func (r *raster) board(x, y int, caption string, paint func()) {
	r.origin = image.Pt(x, y)
	r.note(-rim, -rim-7, caption)
	halfWidth, halfHeight := float64(r.cols*r.side)/2, float64(r.rows*r.side)/2
	r.fill(box{halfWidth, halfHeight, halfWidth + rim, halfHeight + rim, 7}, tray, 1)
	paint()
	r.origin = image.Point{}
}

func (r *raster) Tile(cell int, label, colour string) {
	r.fill(r.square(cell, float64(r.side-2), 4), colour, 1)
	x, y := r.centre(cell)
	r.write(r.labelFace, x, y+5, label, ink, true)
}

func (r *raster) Squares(cells []int, colour string) {
	for _, cell := range cells {
		r.fill(r.square(cell, float64(r.side), 0), hairline, 1)
		r.fill(r.square(cell, float64(r.side-1), 0), colour, 1)
	}
}

func (r *raster) Disc(cell, radius int, colour string) {
	r.fill(r.square(cell, float64(2*radius), float64(radius)), colour, 1)
}

// Trail takes the cells to be in one row or column.
func (r *raster) Trail(from, to int, colour string) {
	const radius = 4
	a, b := r.square(from, 0, 0), r.square(to, 0, 0)
	r.fill(box{(a.x + b.x) / 2, (a.y + b.y) / 2, math.Abs(a.x-b.x)/2 + radius, math.Abs(a.y-b.y)/2 + radius, radius}, colour, 0.3)
}
