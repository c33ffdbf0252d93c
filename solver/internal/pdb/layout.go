package pdb

import (
	"fmt"
	"math/bits"
)

// A Size is a choice between building quickly and searching quickly.
type Size uint8

// The sizes.
const (
	Small Size = iota // patterns of up to 6 tiles
	Large             // a pattern of 8 tiles, and the rest
)

func (s Size) String() string { return [...]string{"small", "large"}[s] }

const maxPatterns = 3

// patterns splits the goal's cells, from the end furthest from the blank.
func (g Grid) patterns(size Size) (patterns []cellSet) {
	rest := g.all() &^ (1 << g.Blank)
	if size == Small && g.Cols == 4 {
		// Two blocks under the top row are tighter than runs of cells.
		return []cellSet{rest & 0x000F, rest & 0x3330, rest & 0xCCC0}
	}
	for tiles := [...]int{Small: 6, Large: 8}[size]; rest != 0; {
		var pattern cellSet
		for pattern.size() < tiles && rest != 0 {
			last := cellSet(1) << (bits.Len16(uint16(rest)) - 1)
			pattern, rest = pattern|last, rest&^last
		}
		patterns = append(patterns, pattern)
	}
	return patterns
}

// Name identifies the tables of this size for the grid.
func (g Grid) Name(size Size) string {
	return fmt.Sprintf("%dx%d-blank%d-%s", g.Rows, g.Cols, g.Blank, size)
}

// A room is a set of taken cells and the free region that holds the blank.
type room struct{ taken, region cellSet }

type pattern struct {
	home  cellSet // its cells in the goal
	rooms []room
	first uint64 // the bit of its first entry
	words int    // 64-bit words a room
}

// A Layout says where each entry of one set of tables is.
type Layout struct {
	grid     Grid
	patterns []pattern
	bytes    int

	// roomOf numbers the rooms of each size of set, by set and blank.
	roomOf *[1 << 16][16]uint16
	// tiles says which pattern a tile is in, and where that pattern's entries are.
	tiles [16]struct {
		first   uint64
		stride  uint32
		pattern uint8
	}
	// passing[t][u] is how the order changes when t moves down past u.
	passing [16][16]int16
}

// NewLayout lays out the tables of this size for the grid.
func NewLayout(g Grid, size Size) *Layout {
	l := &Layout{grid: g, roomOf: new([1 << 16][16]uint16)}
	roomsBySize := map[int][]room{}
	for _, home := range g.patterns(size) {
		tiles := home.size()
		if roomsBySize[tiles] == nil {
			roomsBySize[tiles] = l.numberRooms(tiles)
		}
		l.add(pattern{home, roomsBySize[tiles], uint64(l.bytes) * 8, (factorial(tiles) + 63) / 64})
	}
	return l
}

// Bytes returns the size of the tables.
func (l *Layout) Bytes() int { return l.bytes }

func (l *Layout) numberRooms(tiles int) (rooms []room) {
	for set := range int(l.grid.all()) {
		taken := cellSet(set)
		for free := l.grid.all() &^ taken; free != 0 && taken.size() == tiles; {
			region := l.grid.region(taken, free.first())
			for cells := region; cells != 0; cells &= cells - 1 {
				l.roomOf[taken][cells.first()] = uint16(len(rooms))
			}
			rooms, free = append(rooms, room{taken, region}), free&^region
		}
	}
	return rooms
}

func (l *Layout) add(p pattern) {
	for cells := p.home; cells != 0; cells &= cells - 1 {
		tile := l.grid.Tile(cells.first())
		info := &l.tiles[tile]
		info.first, info.stride, info.pattern = p.first, uint32(p.words*64), uint8(len(l.patterns))

		weight := int16(factorial(p.home.before(cells.first())))
		for smaller := p.home &^ cells; smaller != 0; smaller &= smaller - 1 {
			other := l.grid.Tile(smaller.first())
			l.passing[tile][other], l.passing[other][tile] = -weight, weight
		}
	}
	l.patterns = append(l.patterns, p)
	l.bytes += len(p.rooms) * p.words * 8
}

// A placement is where one pattern's tiles are.
//
// The order counts, for the pattern's k-th tile, k! for each smaller tile that
// comes after it. That numbers the permutations from 0, the goal's, and a move
// changes it only by the tiles that it passes.
type placement struct {
	taken cellSet
	order uint16
}

func (l *Layout) place(board Board, pattern int) (p placement) {
	for cell := range l.grid.Cells() {
		tile := board.Tile(cell)
		if tile == 0 || int(l.tiles[tile].pattern) != pattern {
			continue
		}
		for earlier := p.taken; earlier != 0; earlier &= earlier - 1 {
			p.order += uint16(max(0, l.passing[tile][board.Tile(earlier.first())]))
		}
		p.taken |= 1 << cell
	}
	return p
}

// A slide is the move of the tile at from into the blank beside it.
type slide struct {
	from, blank uint8
	// The tiles that it passes in row-by-row order are board>>shift&passed.
	shift  uint8
	passed uint16
	cells  cellSet
	sign   int16
}

func newSlide(from, blank int) slide {
	low, high := min(from, blank), max(from, blank)
	s := slide{
		from: uint8(from), blank: uint8(blank), cells: 1<<from | 1<<blank, sign: 1,
		shift: uint8(4 * (low + 1)), passed: 1<<(4*(high-low-1)) - 1,
	}
	if blank < from {
		s.sign = -1
	}
	return s
}

// after returns a pattern's placement once one of its tiles has slid.
func (l *Layout) after(p placement, board Board, tile int, s *slide) placement {
	passed, weights := uint16(board>>(s.shift&63))&s.passed, &l.passing[tile&15]
	change := weights[passed&15] + weights[passed>>4&15] + weights[passed>>8&15]
	return placement{p.taken ^ s.cells, p.order + uint16(change*s.sign)}
}

// entry returns the bit that holds the entry of the tile's pattern.
func (l *Layout) entry(tile int, p placement, blank uint8) uint64 {
	info := &l.tiles[tile&15]
	return info.first + uint64(l.roomOf[p.taken][blank&15])*uint64(info.stride) + uint64(p.order)
}

func factorial(n int) int {
	product := 1
	for ; n > 1; n-- {
		product *= n
	}
	return product
}
