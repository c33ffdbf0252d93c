package pdb

import (
	"context"
	"fmt"
	"math/bits"

	"github.com/fewest/fewest/solver/internal/pattern"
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
func (g Grid) patterns(size Size) (patterns []pattern.Set) {
	rest := pattern.NewShape(g.Rows, g.Cols).All &^ (1 << g.Blank)
	if size == Small && g.Cols == 4 {
		// Two blocks under the top row are tighter than runs of cells.
		return []pattern.Set{rest & 0x000F, rest & 0x3330, rest & 0xCCC0}
	}
	for tiles := [...]int{Small: 6, Large: 8}[size]; rest != 0; {
		var home pattern.Set
		for home.Size() < tiles && rest != 0 {
			last := pattern.Set(1) << (bits.Len16(uint16(rest)) - 1)
			home, rest = home|last, rest&^last
		}
		patterns = append(patterns, home)
	}
	return patterns
}

// Name identifies the tables of this size for the grid.
func (g Grid) Name(size Size) string {
	return fmt.Sprintf("%dx%d-blank%d-%s", g.Rows, g.Cols, g.Blank, size)
}

// A Layout says where each entry of one set of tables is.
type Layout struct {
	grid     Grid
	shape    pattern.Shape
	patterns []pattern.Table // in the order of their entries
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
	l := &Layout{grid: g, shape: pattern.NewShape(g.Rows, g.Cols), roomOf: new([1 << 16][16]uint16)}
	find := func(taken pattern.Set, blank int) int { return int(l.roomOf[taken][blank]) }
	roomsBySize := map[int][]pattern.Room{}
	for _, home := range g.patterns(size) {
		tiles := home.Size()
		if roomsBySize[tiles] == nil {
			roomsBySize[tiles] = l.numberRooms(tiles)
		}
		l.add(pattern.Table{Shape: l.shape, Rooms: roomsBySize[tiles], Find: find, Home: home, Blank: g.Blank})
	}
	return l
}

// Bytes returns the size of the tables.
func (l *Layout) Bytes() int { return l.bytes }

// BuildBytes returns the memory that Build needs, the tables included.
func (l *Layout) BuildBytes() int64 { return pattern.BuildBytes(l.patterns) }

// Build fills data, which is Bytes long and zero, on this many threads. It
// calls progress with the share done.
func (l *Layout) Build(ctx context.Context, data []byte, threads int, progress func(done float64)) error {
	return pattern.BuildAll(ctx, l.patterns, data, threads, progress)
}

func (l *Layout) numberRooms(tiles int) (rooms []pattern.Room) {
	for taken := range l.shape.All {
		for free := l.shape.All &^ taken; free != 0 && taken.Size() == tiles; {
			region := l.shape.Region(taken, free.First())
			for cell := range region.Cells() {
				l.roomOf[taken][cell] = uint16(len(rooms))
			}
			rooms, free = append(rooms, pattern.Room{Taken: taken, Region: region}), free&^region
		}
	}
	return rooms
}

func (l *Layout) add(p pattern.Table) {
	for cell := range p.Home.Cells() {
		tile := l.grid.Tile(cell)
		info := &l.tiles[tile]
		info.first, info.stride, info.pattern = uint64(l.bytes)*8, uint32(pattern.Words(p.Home.Size())*64), uint8(len(l.patterns))

		weight := int16(pattern.Orders(p.Home.Before(cell)))
		for smaller := range (p.Home & (1<<cell - 1)).Cells() {
			other := l.grid.Tile(smaller)
			l.passing[tile][other], l.passing[other][tile] = -weight, weight
		}
	}
	l.patterns = append(l.patterns, p)
	l.bytes += p.Bytes()
}

// A placement is where one pattern's tiles are. See pattern.Orders.
type placement struct{ taken, order uint16 }

func (l *Layout) place(board Board, index int) (p placement) {
	for cell := range l.grid.Cells() {
		tile := board.Tile(cell)
		if tile == 0 || int(l.tiles[tile].pattern) != index {
			continue
		}
		for earlier := range pattern.Set(p.taken).Cells() {
			p.order += uint16(max(0, l.passing[tile][board.Tile(earlier)]))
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
	cells  uint16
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
