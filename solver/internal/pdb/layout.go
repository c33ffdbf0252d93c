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

// A Layout says where each entry of one set of tables is. They have under 2^32.
type Layout struct {
	grid     Grid
	shape    pattern.Shape
	patterns []pattern.Table // in the order of their entries
	bytes    int

	rooms *[1 << 16]setRooms // by set of taken cells
	tiles tileColumns
	// passing[t][u] is how the order changes when t moves down past u.
	passing [16][16]int16
}

// tileColumns describes each tile. A column is one vector.
type tileColumns struct {
	// pattern is the tile's, or maxPatterns for the blank.
	pattern [16]uint32
	// weight is what each smaller tile that comes after it adds to the order.
	weight [16]uint32
	// first is its pattern's first entry, and stride the entries of a room.
	first, stride [16]uint32

	// AVX2 looks up 16 bytes or 8 numbers at once, so it has the same as bytes, or by pattern.
	patternBytes, weightLow, weightHigh [16]uint8
	patternFirst, patternStride         [8]uint32
}

func (c *tileColumns) set(tile, pattern, weight int, first, stride uint32) {
	c.pattern[tile], c.weight[tile], c.first[tile], c.stride[tile] = uint32(pattern), uint32(weight), first, stride
	c.patternBytes[tile], c.weightLow[tile], c.weightHigh[tile] = uint8(pattern), uint8(weight), uint8(weight>>8)
	c.patternFirst[pattern], c.patternStride[pattern] = first, stride
}

// setRooms numbers the rooms of one set of taken cells, among those of all sets
// of its size. Its low 16 bits are the number of the first, and three bits for
// each cell say how many later the cell's room is. No grid has more than 8 regions.
type setRooms uint64

func roomShift(blank int) int { return (16 + 3*blank) & 63 }

func (r setRooms) room(blank int) uint32 { return uint32(uint16(r)) + uint32(r>>roomShift(blank)&7) }

// NewLayout lays out the tables of this size for the grid.
func NewLayout(g Grid, size Size) *Layout {
	l := &Layout{grid: g, shape: pattern.NewShape(g.Rows, g.Cols), rooms: new([1 << 16]setRooms)}
	l.tiles.set(0, maxPatterns, 0, 0, 0)
	find := func(taken pattern.Set, blank int) int { return int(l.rooms[taken].room(blank)) }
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

// Build fills data, which is Bytes long, and zero beyond options.From.
func (l *Layout) Build(ctx context.Context, data []byte, options pattern.BuildOptions) error {
	return pattern.BuildAll(ctx, l.patterns, data, options)
}

func (l *Layout) numberRooms(tiles int) (rooms []pattern.Room) {
	for taken := range l.shape.All {
		if taken.Size() != tiles {
			continue
		}
		first := len(rooms)
		l.rooms[taken] = setRooms(first)
		for free := l.shape.All &^ taken; free != 0; {
			region := l.shape.Region(taken, free.First())
			for cell := range region.Cells() {
				l.rooms[taken] |= setRooms(len(rooms)-first) << roomShift(cell)
			}
			rooms, free = append(rooms, pattern.Room{Taken: taken, Region: region}), free&^region
		}
	}
	return rooms
}

func (l *Layout) add(p pattern.Table) {
	for cell := range p.Home.Cells() {
		tile, weight := l.grid.Tile(cell), pattern.Orders(p.Home.Before(cell))
		l.tiles.set(tile, len(l.patterns), weight, uint32(l.bytes)*8, uint32(pattern.Words(p.Home.Size())*64))
		for smaller := range (p.Home & (1<<cell - 1)).Cells() {
			other := l.grid.Tile(smaller)
			l.passing[tile][other], l.passing[other][tile] = int16(-weight), int16(weight)
		}
	}
	l.patterns = append(l.patterns, p)
	l.bytes += p.Bytes()
}
