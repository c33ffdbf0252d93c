package grade

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	chart "github.com/go-analyze/charts/chartdraw"
	"github.com/go-analyze/charts/chartdraw/drawing"
)

// lineColours can be told apart with any common form of colour vision. Each serves a solid line and a dashed one.
var lineColours = []string{"0072b2", "d55e00", "009e73", "cc79a7", "e69f00", "56b4e9", "000000", "888888"}

const mostLines = 16

// A curve holds the counts of the rows with each shortest length.
type curve map[int]*counts

func (c curve) at(length int) *counts {
	if c[length] == nil {
		c[length] = new(counts)
	}
	return c[length]
}

// curveOf returns the line of a group, or nil if there are too many. Groups that differ only in length share one.
func (t *Tally) curveOf(g *group) curve {
	var names []string
	for i, value := range g.values {
		if t.options.GroupBy[i] != "length" {
			names = append(names, textOf(value))
		}
	}
	name := strings.Join(names, ", ")
	if t.curves[name] == nil && len(t.curves) < mostLines {
		t.curves[name] = curve{}
	}
	return t.curves[name]
}

// WritePlot draws the share of optimal answers by shortest length as SVG, with a line for each group.
func (t *Tally) WritePlot(w io.Writer) error {
	curves := t.curves
	if len(curves) == 0 {
		curves = map[string]curve{"": t.byLength}
	}
	best := t.scale()[0]
	shortest, longest := 0, 0
	if lengths := slices.Sorted(maps.Keys(t.byLength)); len(lengths) > 0 {
		shortest, longest = lengths[0], lengths[len(lengths)-1]
	}
	plot := chart.Chart{
		Width: 720, Height: 480,
		Title: t.plotTitle(), TitleStyle: chart.Style{FontStyle: chart.FontStyle{FontSize: 11}},
		Background: chart.Style{Padding: chart.Box{Top: 50, Left: 20, Right: 20, Bottom: 15}},
		XAxis:      chart.XAxis{Name: "shortest length", Ticks: lengthTicks(shortest, longest)},
		// The library puts its first axis on the right, and its second on the left.
		YAxis:          chart.YAxis{Style: chart.Hidden(), Ticks: percentTicks()},
		YAxisSecondary: chart.YAxis{Ticks: percentTicks()},
	}
	names := slices.SortedFunc(maps.Keys(curves), compareValues)
	var lines []line
	for i, name := range names {
		l := newLine(name, i)
		shift := 0.3 * (float64(i) - float64(len(names)-1)/2) / float64(len(names)) // so that the intervals do not hide each other
		for _, length := range slices.Sorted(maps.Keys(curves[name])) {
			c := curves[name][length]
			low, high := wilson(c[best], c.rows())
			l.XValues, l.YValues = append(l.XValues, float64(length)+shift), append(l.YValues, c.share(best))
			l.intervals = append(l.intervals, [2]float64{low, high})
		}
		plot.Series, lines = append(plot.Series, l), append(lines, l)
	}
	if len(names) > 1 || names[0] != "" {
		addLegend(&plot, lines)
	}
	return plot.Render(chart.SVG, w)
}

func (t *Tally) plotTitle() string {
	title, drawn := fmt.Sprintf("Share of %s answers, with 95%% intervals", t.scale()[0]), int64(0)
	for _, c := range t.byLength {
		drawn += c.rows()
	}
	if left := t.all.rows() - drawn; left > 0 {
		title += fmt.Sprintf("; without the %d rows that have no length", left)
	}
	if t.undrawn > 0 {
		title += fmt.Sprintf("; only the first %d groups", mostLines)
	}
	return title
}

// addLegend widens the plot for a legend on its right. The library's own draw lines through long names.
func addLegend(plot *chart.Chart, lines []line) {
	const gap, sample, pitch, letterWidth = 20, 24, 22, 8 // pixels
	width := 0
	for _, l := range lines {
		width = max(width, 2*gap+sample+letterWidth*len(l.Name))
	}
	plot.Width, plot.Background.Padding.Right = plot.Width+width, width
	plot.Elements = []chart.Renderable{func(r chart.Renderer, box chart.Box, text chart.Style) {
		text.FontSize, text.FontColor = 10, drawing.ColorBlack
		for i, l := range lines {
			x, y := box.Right+gap, box.Top+i*pitch
			l.Style.GetStrokeOptions().WriteToRenderer(r)
			r.MoveTo(x, y)
			r.LineTo(x+sample, y)
			r.Stroke()
			chart.Draw.Text(r, l.Name, x+sample+gap/2, y+4, text)
		}
	}}
}

// lengthTicks marks round lengths, and leaves some room on both sides.
func lengthTicks(shortest, longest int) []chart.Tick {
	const mostTicks = 20
	step := 1
	for i := 0; (longest-shortest)/step > mostTicks; i++ {
		step = []int{2, 5, 10}[i%3] * int(math.Pow10(i/3))
	}
	ticks := []chart.Tick{{Value: float64(shortest) - 0.5}}
	for length := (shortest + step - 1) / step * step; length <= longest; length += step {
		ticks = append(ticks, chart.Tick{Value: float64(length), Label: strconv.Itoa(length)})
	}
	return append(ticks, chart.Tick{Value: float64(longest) + 0.5})
}

func percentTicks() (ticks []chart.Tick) {
	for percent := 0; percent <= 100; percent += 20 {
		ticks = append(ticks, chart.Tick{Value: float64(percent) / 100, Label: strconv.Itoa(percent) + "%"})
	}
	return ticks
}

// A line is a series with an interval at each of its points.
type line struct {
	chart.ContinuousSeries
	intervals [][2]float64
}

func newLine(name string, number int) line {
	const longestName = 80
	colour := drawing.ColorFromHex(lineColours[number%len(lineColours)])
	style := chart.Style{StrokeColor: colour, StrokeWidth: 2, DotColor: colour, DotWidth: 3}
	if number >= len(lineColours) {
		style.StrokeDashArray = []float64{6, 4}
	}
	name = cmp.Or(fmt.Sprintf("%.*s", longestName, name), "(none)")
	return line{ContinuousSeries: chart.ContinuousSeries{Name: name, Style: style, YAxis: chart.YAxisSecondary}}
}

// Validate allows a line without points, which the library's own series does not.
func (line) Validate() error { return nil }

// Render implements chart.Series.
func (l line) Render(r chart.Renderer, box chart.Box, xs, ys chart.Range, defaults chart.Style) {
	for i, interval := range l.intervals {
		bar := chart.ContinuousSeries{
			XValues: []float64{l.XValues[i], l.XValues[i]}, YValues: interval[:],
			Style: chart.Style{StrokeColor: l.Style.StrokeColor.WithAlpha(130), StrokeWidth: 2},
		}
		bar.Render(r, box, xs, ys, defaults)
	}
	l.ContinuousSeries.Render(r, box, xs, ys, defaults)
}
