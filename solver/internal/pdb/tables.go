package pdb

import (
	"math"

	"github.com/fewest/fewest/solver/internal/pattern"
)

// Tables is a Layout with its entries. Any number of searches may share it.
type Tables struct {
	*Layout
	data []byte
}

// With returns the tables whose entries Build wrote to data.
func (l *Layout) With(data []byte) *Tables { return &Tables{l, data} }

// read returns an entry: bit 1 of its cost.
func (t *Tables) read(entry uint32) uint8 { return t.data[entry/8] >> (entry % 8) & 1 }

// A view is a board, or its mirror image, with what the tables say of it.
type view struct {
	board      Board
	placements [maxPatterns]placement
	costs      [maxPatterns]uint8
}

func (v *view) estimate() (moves int) {
	for _, cost := range v.costs {
		moves += int(cost)
	}
	return moves
}

// views returns the board's view, and its mirror image's where the grid has one.
func (t *Tables) views(board Board) (views [2]view, err error) {
	views[0].board = board
	if t.grid.mirrored() {
		views[1].board = t.grid.image(board)
	}
	walks := make([]walk, 0, len(views)*maxPatterns)
	for side := range t.grid.views() {
		v := &views[side]
		for i := range t.patterns {
			v.placements[i] = t.place(v.board, i)
			walks = append(walks, t.newWalk(v.board, i, v.placements[i]))
		}
	}
	if err := t.walkHome(walks); err != nil {
		return views, err
	}
	for i, w := range walks {
		views[i/len(t.patterns)].costs[w.pattern] = w.moves
	}
	return views, nil
}

// A walk finds a pattern's cost, of which an entry has only one bit, by always
// moving to a cheaper neighbour and counting the moves.
type walk struct {
	pattern   int
	board     Board // only the pattern's tiles are kept right
	placement placement
	blank     int
	// low has the two low bits of the first cost.
	low, moves uint8
	// options counts its next slides in the list of all walks' options.
	options int
}

// An option is a slide that a walk can make.
type option struct {
	from, blank uint8
	bit         uint8
	placement   placement
	entry       uint32
}

func (t *Tables) newWalk(board Board, index int, p placement) walk {
	home, blank := t.patterns[index].Home, board.Blank()
	// Every move flips the parity of the cost, so the cells give its bit 0.
	low := t.read(t.entry(t.grid.Tile(home.First()), p, blank))<<1 | (t.shape.Colour(p.taken()) ^ t.shape.Colour(home))
	return walk{pattern: index, board: board, placement: p, blank: blank, low: low}
}

// walkHome ends the walks. They go in step, so that their cache misses overlap.
func (t *Tables) walkHome(walks []walk) error {
	options := make([]option, 0, 64)
	for range math.MaxUint8 {
		options = options[:0]
		for i := range walks {
			options = t.appendOptions(options, &walks[i])
		}
		if len(options) == 0 {
			return nil
		}
		for i := range options {
			options[i].bit = t.read(options[i].entry)
		}
		rest := options
		for i := range walks {
			w := &walks[i]
			if err := w.step(rest[:w.options]); err != nil {
				return err
			}
			rest = rest[w.options:]
		}
	}
	return pattern.ErrDamaged
}

// appendOptions adds a walk's options. It has none once it is home.
func (t *Tables) appendOptions(options []option, w *walk) []option {
	taken, before := w.placement.taken(), len(options)
	region := t.shape.Region(taken, w.blank)
	if w.placement == placement(t.patterns[w.pattern].Home) && region.Has(t.grid.Blank) {
		region = 0
	}
	for blank := range (region & t.shape.Around(taken)).Cells() {
		for from := range (t.shape.Around(1<<blank) & taken).Cells() {
			s, tile := newSlide(from, blank), w.board.Tile(from)
			next := t.after(w.placement, w.board, tile, &s)
			options = append(options, option{from: s.from, blank: s.blank, placement: next, entry: t.entry(tile, next, from)})
		}
	}
	w.options = len(options) - before
	return options
}

// step takes the first of a walk's options that lowers its cost.
func (w *walk) step(options []option) error {
	for _, o := range options {
		if pattern.Change(w.low-w.moves, o.bit) != 1 {
			// The blank has crossed its region for free, so the cell may still hold a tile of another pattern.
			w.board = (w.board &^ (15 << (4 * o.blank))).Slide(int(o.from), int(o.blank))
			w.placement, w.blank, w.moves = o.placement, int(o.from), w.moves+1
			return nil
		}
	}
	if len(options) > 0 {
		return pattern.ErrDamaged
	}
	return nil
}
