package shorten

import "github.com/fewest/fewest/solver/internal/game"

// A square is what a cell holds.
type square struct {
	home    uint8
	heading heading
}

// squares is a board by cell, and after its last cell one square of wall. Any
// byte is a valid index; what lies further on belongs to other boards.
type squares [256]square

// A terrain is what a search looks up about its grid.
type terrain struct {
	grid
	steps  [256][4]uint8           // the cell in each direction, or the wall
	nearby [256][len(nearby)]uint8 // the cell at each nearby place, or the wall
	ways   [maxCells][maxCells]way // by cell and home
}

type way struct {
	length  uint8
	heading heading
}

func newTerrain(g grid) *terrain {
	t := &terrain{grid: g}
	at := func(cell int, o offset) uint8 {
		row, col := cell/g.cols+o.down, cell%g.cols+o.right
		if row < 0 || row >= g.rows || col < 0 || col >= g.cols {
			return t.wall()
		}
		return uint8(row*g.cols + col)
	}
	for cell := range g.cells() {
		for d, o := range [...]offset{game.Down: {1, 0}, game.Left: {0, -1}, game.Right: {0, 1}, game.Up: {-1, 0}} {
			t.steps[cell][d] = at(cell, o)
		}
		for place, o := range nearby {
			t.nearby[cell][place] = at(cell, o)
		}
		for home := range g.cells() {
			o := g.span(cell, home)
			t.ways[cell][home] = way{uint8(o.length()), headingOf(o)}
		}
	}
	return t
}

func (t *terrain) wall() uint8 { return uint8(t.cells()) }

// spread writes a board as squares.
func (t *terrain) spread(b board, s *squares) {
	for cell, home := range b.homes {
		s[cell] = square{home, t.ways[cell][home].heading}
	}
	s[b.blank].heading, s[t.wall()].heading = blankHeading, wallHeading
}

// A ranking forecasts the lengths of the boards of one grid, blank's home and
// phase, up to a constant.
type ranking struct {
	*terrain
	model     *model
	blankHome uint8
	tiles     [maxCells][maxCells]int32 // by cell and home
}

func newRanking(t *terrain, m *model, blankHome uint8) *ranking {
	r := &ranking{terrain: t, model: m, blankHome: blankHome}
	for cell := range t.cells() {
		for home := range t.cells() {
			t.tileTerms(cell, home, int(blankHome), func(index, times int) {
				r.tiles[cell][home] += int32(m.weights[index]) * int32(times)
			})
		}
	}
	return r
}

// score returns the forecast of a board, as what its tiles add when they are
// put on an empty grid one by one.
func (r *ranking) score(s *squares) (sum int32) {
	var placed squares
	for cell := range r.wall() {
		placed[cell].heading = blankHeading
	}
	placed[r.wall()].heading = wallHeading
	for cell := range r.wall() {
		placed[cell] = s[cell]
		sum += r.adds(&placed, cell, s[cell])
	}
	return sum
}

// adds returns what a tile in a cell adds to the score of a board. It takes
// half of a search's time, and the compiler would not unroll a loop.
func (r *ranking) adds(s *squares, cell uint8, tile square) int32 {
	pairs, near := &r.model.pairs[tile.heading&63], &r.nearby[cell]
	pair := func(place int) int16 { return pairs[place][s[near[place]].heading&63] }
	return r.tiles[cell][tile.home] + int32(pair(0)+pair(1)+pair(2)+pair(3)+pair(4)+pair(5)+
		pair(6)+pair(7)+pair(8)+pair(9)+pair(10)+pair(11))
}

// change returns what sliding the tile in a cell into the blank adds to the score.
func (r *ranking) change(s *squares, from, blank uint8) int32 {
	tile := s[from]
	s[from].heading = blankHeading
	change := r.adds(s, blank, square{tile.home, r.ways[blank][tile.home].heading}) - r.adds(s, from, tile)
	s[from] = tile
	return change + r.tiles[from][r.blankHome] - r.tiles[blank][r.blankHome]
}
