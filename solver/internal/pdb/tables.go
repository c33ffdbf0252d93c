package pdb

import "github.com/fewest/fewest/solver/internal/pattern"

// Tables is a Layout with its entries. Any number of searches may share it.
type Tables struct {
	*Layout
	data []byte
}

// With returns the tables whose entries Build wrote to data.
func (l *Layout) With(data []byte) *Tables { return &Tables{l, data} }

// A view is a board, or its mirror image, with what the tables say of it.
type view struct {
	board      Board
	placements [maxPatterns]placement
	costs      [maxPatterns]uint8
	total      uint8
}

// read returns an entry: bit 1 of its cost.
func (t *Tables) read(entry uint64) uint8 { return t.data[entry/8] >> (entry % 8) & 1 }

func (t *Tables) viewOf(board Board) (view, error) {
	v := view{board: board}
	for i := range t.patterns {
		v.placements[i] = t.place(board, i)
		cost, err := t.walkHome(board, i, v.placements[i])
		if err != nil {
			return view{}, err
		}
		v.costs[i], v.total = cost, v.total+cost
	}
	return v, nil
}

// walkHome finds a pattern's cost by always moving to a cheaper neighbour.
func (t *Tables) walkHome(board Board, index int, p placement) (uint8, error) {
	home, blank := t.patterns[index].Home, board.Blank()
	anyTile := t.grid.Tile(home.First())
	// Every move flips the parity of the cost, so the cells give its bit 0.
	low := t.read(t.entry(anyTile, p, uint8(blank)))<<1 | (t.shape.Colour(pattern.Set(p.taken)) ^ t.shape.Colour(home))

	for cost := range uint8(255) {
		region := t.shape.Region(pattern.Set(p.taken), blank)
		if p == (placement{taken: uint16(home)}) && region.Has(t.grid.Blank) {
			return cost, nil
		}
		s, ok := t.cheaper(board, p, region, low-cost)
		if !ok {
			break
		}
		// Only the pattern's tiles are tracked: the one under the blank is dropped.
		p = t.after(p, board, board.Tile(int(s.from)), &s)
		board, blank = (board&^(15<<(4*s.blank))).Slide(int(s.from), int(s.blank)), int(s.from)
	}
	return 0, pattern.ErrDamaged
}

// cheaper finds a slide that lowers a cost of which the two low bits are known.
func (t *Tables) cheaper(board Board, p placement, region pattern.Set, cost uint8) (slide, bool) {
	for ; region != 0; region &= region - 1 {
		for tiles := t.shape.Around(1<<region.First()) & pattern.Set(p.taken); tiles != 0; tiles &= tiles - 1 {
			s, tile := newSlide(tiles.First(), region.First()), board.Tile(tiles.First())
			if pattern.Change(cost, t.read(t.entry(tile, t.after(p, board, tile, &s), s.from))) != 1 {
				return s, true
			}
		}
	}
	return slide{}, false
}

// views returns the board's view, and its mirror image's where the grid has one.
func (t *Tables) views(board Board) (views [2]view, err error) {
	if views[0], err = t.viewOf(board); err != nil || !t.grid.mirrored() {
		return views, err
	}
	var tiles [16]Board
	for cell := range t.grid.Cells() {
		tiles[t.grid.Tile(cell)] = Board(t.grid.Tile(t.grid.mirror(cell)))
	}
	var image Board
	for cell := range t.grid.Cells() {
		image |= tiles[board.Tile(cell)] << (4 * t.grid.mirror(cell))
	}
	views[1], err = t.viewOf(image)
	return views, err
}
