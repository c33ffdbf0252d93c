package catalog

import (
	"cmp"
	"slices"

	"github.com/fewest/fewest/solver/internal/pattern"
)

// A partition splits the goal's cells, without the blank's, into patterns.
type partition struct {
	homes []pattern.Set
	// looseness says how weak a bound to expect. Tiles that touch in the goal
	// get in each other's way, so it counts the touching pairs that each
	// pattern has fewer than the most compact of its size.
	looseness int
}

// openBlank is the looseness of a partition in which no pattern surrounds the
// blank's goal. One that does knows that the last move is its own.
const openBlank = 2

// mostEdges is the number of touching pairs in the most compact set of each size.
var mostEdges = [maxTiles + 1]int{0, 0, 1, 2, 4, 5, 7}

// setsByFirstCell lists the sets of cells that a partition may be made of.
type setsByFirstCell [MaxCells][]pattern.Set

// connectedSets lists the connected sets of up to this many cells.
func connectedSets(shape pattern.Shape, tiles int) (sets setsByFirstCell) {
	var level []pattern.Set
	for cell := range shape.All.Cells() {
		level = append(level, 1<<cell)
	}
	for range tiles {
		var next []pattern.Set
		for _, set := range level {
			sets[set.First()] = append(sets[set.First()], set)
			for cell := range (shape.Around(set) &^ set).Cells() {
				next = append(next, set|1<<cell)
			}
		}
		slices.Sort(next)
		level = slices.Compact(next)
	}
	return sets
}

// A partitioner lists the partitions for one cell of the blank. All their
// patterns but one have the full number of tiles.
type partitioner struct {
	shape pattern.Shape
	sets  *setsByFirstCell
	tiles int
	blank int

	loosest int
	found   []partition
}

// tightest returns the tightest partitions first: at least this many, if there are as many.
func tightest(shape pattern.Shape, sets *setsByFirstCell, tiles, blank, count int) []partition {
	p := partitioner{shape: shape, sets: sets, tiles: tiles, blank: blank}
	// No partition is looser than one of snakes, which lack two pairs each.
	const loosest = 2*maxPatterns + openBlank
	for p.loosest = 0; p.loosest <= loosest && len(p.found) < count; p.loosest++ {
		p.found = p.found[:0]
		p.cover(p.shape.All&^(1<<p.blank), make([]pattern.Set, 0, maxPatterns), 0)
	}
	slices.SortStableFunc(p.found, func(a, b partition) int { return cmp.Compare(a.looseness, b.looseness) })
	return p.found
}

func (p *partitioner) cover(rest pattern.Set, homes []pattern.Set, looseness int) {
	if rest == 0 {
		p.found = append(p.found, partition{slices.Clone(homes), looseness})
		return
	}
	neighbours := p.shape.Around(1 << p.blank)
	for _, home := range p.sets[rest.First()] {
		if home&^rest != 0 || home.Size() != p.tiles && home.Size() != rest.Size()%p.tiles {
			continue
		}
		total := looseness + mostEdges[home.Size()] - p.shape.Edges(home)
		if home.Has(neighbours.First()) && neighbours&^home != 0 {
			total += openBlank
		}
		if total <= p.loosest {
			p.cover(rest&^home, append(homes, home), total)
		}
	}
}

// A symmetry says where a turn or flip of the shape takes each cell.
type symmetry [MaxCells]uint8

// symmetries lists the shape's own, the identity first.
func symmetries(shape pattern.Shape) (all []symmetry) {
	for kind := range 8 {
		flipCols, flipRows, transpose := kind&1 != 0, kind&2 != 0, kind&4 != 0
		if transpose && shape.Rows != shape.Cols {
			break
		}
		var s symmetry
		for cell := range shape.All.Cells() {
			y, x := cell/shape.Cols, cell%shape.Cols
			if transpose {
				y, x = x, y
			}
			if flipRows {
				y = shape.Rows - 1 - y
			}
			if flipCols {
				x = shape.Cols - 1 - x
			}
			s[cell] = uint8(y*shape.Cols + x)
		}
		all = append(all, s)
	}
	return all
}

func (s *symmetry) apply(cells pattern.Set) (image pattern.Set) {
	for cell := range cells.Cells() {
		image |= 1 << s[cell]
	}
	return image
}
