package pdb

import "errors"

// ErrDamaged means that the tables contradict themselves.
var ErrDamaged = errors.New("the tables are damaged")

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

// change returns 1 or -1: how a move changes a cost, given the entry that it
// leads to. The two candidates are two apart, so they differ in bit 1.
func change(cost, entry uint8) uint8 { return 1 - ((cost+1)>>1^entry)&1*2 }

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
	home, blank := t.patterns[index].home, board.Blank()
	anyTile := t.grid.Tile(home.first())
	// Every move flips the parity of the cost, so the cells give its bit 0.
	low := t.read(t.entry(anyTile, p, uint8(blank)))<<1 | uint8(t.colour(p.taken)^t.colour(home))

	for cost := range uint8(255) {
		region := t.grid.region(p.taken, blank)
		if p == (placement{taken: home}) && region.has(t.grid.Blank) {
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
	return 0, ErrDamaged
}

// cheaper finds a slide that lowers a cost of which the two low bits are known.
func (t *Tables) cheaper(board Board, p placement, region cellSet, cost uint8) (slide, bool) {
	for ; region != 0; region &= region - 1 {
		for tiles := t.grid.around(1<<region.first()) & p.taken; tiles != 0; tiles &= tiles - 1 {
			s, tile := newSlide(tiles.first(), region.first()), board.Tile(tiles.first())
			if change(cost, t.read(t.entry(tile, t.after(p, board, tile, &s), s.from))) != 1 {
				return s, true
			}
		}
	}
	return slide{}, false
}

// colour returns the parity of the sum of the cells' rows and columns.
func (t *Tables) colour(cells cellSet) (parity int) {
	for ; cells != 0; cells &= cells - 1 {
		parity += cells.first()/t.grid.Cols + cells.first()%t.grid.Cols
	}
	return parity & 1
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
