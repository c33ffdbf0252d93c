package source

import (
	"bytes"
	"errors"

	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/internal/grid"
)

const (
	// maxWindow is many times what the largest board takes in any spelling.
	maxWindow = 1 << 20
	// lineCost is what a line takes besides its text.
	lineCost = 128
)

// full ends a window that has no room for another line.
var full = line{role: end, err: grid.ErrTooLarge}

// A window holds the lines that are read but are not yet part of a record. It
// reads a line only when asked for it, and then waits, so no board depends on
// how much of the input happened to be at hand.
type window struct {
	lines
	ahead, spare []*line
	size         int
}

// at returns line i of the window, or the line that ends it.
func (w *window) at(i int) *line {
	for i >= len(w.ahead) {
		if n := len(w.ahead); n > 0 && w.ahead[n-1].role == end {
			return w.ahead[n-1]
		} else if w.size > maxWindow {
			return &full
		}
		if len(w.spare) == 0 {
			w.spare = append(w.spare, new(line))
		}
		l := w.spare[len(w.spare)-1]
		w.read(l)
		w.ahead, w.spare, w.size = append(w.ahead, l), w.spare[:len(w.spare)-1], w.size+lineCost+len(l.raw)
	}
	return w.ahead[i]
}

// drop removes the first n lines.
func (w *window) drop(n int) {
	for _, l := range w.ahead[:n] {
		if w.size -= lineCost + len(l.raw); cap(l.raw) < 4*lineCost {
			w.spare = append(w.spare, l)
		}
	}
	w.ahead = w.ahead[:copy(w.ahead, w.ahead[n:])]
}

// content returns the place of the first line from i on that is cells, prose or the end.
func (w *window) content(i int) int {
	for role := w.at(i).role; role != content && role != end; role = w.at(i).role {
		i++
	}
	return i
}

func (w *window) read(l *line) {
	text, err := w.in.Line()
	l.number, l.err = w.in.Number(), err
	if len(text) > maxWindow {
		text, l.err = nil, grid.ErrTooLarge
	}
	if l.raw = append(l.raw[:0], text...); bytes.IndexByte(text, '[') >= 0 && w.Format == plan.Grids {
		w.unwrap(l)
	}
	l.classify()
	switch {
	case l.Tidy:
	case LabelsGoal(l.text):
		if l.Script == grid.Prose && w.GoalField == plan.SecondGrid {
			l.role = title
		} else if w.GoalLabel != nil && w.GoalField != plan.SecondGrid {
			l.err = w.GoalLabel(l.text)
		}
	case l.role == comment:
		w.passComment(l.text)
	case l.role == content && isClosing(l.text):
		l.role, l.Script = title, grid.Prose
		w.warn(closingNote)
	}
	if l.err != nil {
		l.role, l.Script = end, grid.Prose
	}
}

var errUnclosed = errors.New("the bracket stays open")

// unwrap adds the lines over which NumPy spreads one long row.
func (w *window) unwrap(l *line) {
	first := len(l.raw)
	if open := bytes.LastIndexByte(l.raw, '['); bytes.IndexByte(l.raw[open:], ']') >= 0 || !bytes.ContainsAny(l.raw[open:], "0123456789") {
		return
	}
	err := w.in.Try(func() error {
		for range 10 {
			more, err := w.in.Line()
			if err != nil || bytes.IndexByte(more, '[') >= 0 || len(more) > stream.MaxRecord/1000 {
				break
			}
			if l.raw = append(append(l.raw, ' '), bytes.TrimSpace(more)...); bytes.IndexByte(more, ']') >= 0 {
				return nil
			}
		}
		return errUnclosed
	})
	if err != nil {
		l.raw = l.raw[:first]
	}
}
