package catalog

import (
	"slices"
	"sync"

	"github.com/fewest/fewest/solver/internal/pattern"
)

// Tables is a Layout with its entries. Any number of searches may share it.
type Tables struct {
	*Layout
	data  []byte
	goals [MaxCells]func() *goal // by the blank's cell
}

// An entry has two bits for one placement of one pattern.
const (
	// costBit is bit 1 of the pattern's cost, with the blank in the largest region of free cells.
	costBit = 1
	// pocketBit says that costBit must be flipped if the blank is in a pocket. Only about
	// one lookup in seven meets it. Such a lookup is a doubt, and has to find out where the blank is.
	pocketBit = 2

	entryBits      = 2
	entriesPerByte = 8 / entryBits
	// Each table starts at a multiple of tableAlignment entries.
	tableAlignment = 512
)

// entryAt returns the entry with this number, counted through all tables. The bits above it are those of others.
func entryAt(data []byte, number uint32) uint32 {
	return uint32(data[number/entriesPerByte]) >> (number % entriesPerByte * entryBits)
}

// With returns the tables whose entries Build wrote to data.
func (l *Layout) With(data []byte) *Tables {
	t := &Tables{Layout: l, data: data}
	for blank := range l.shape.All.Cells() {
		t.goals[blank] = sync.OnceValue(func() *goal { return l.newGoal(blank) })
	}
	return t
}

// A Board gives, for each cell, the cell that its tile or blank has in the
// goal. That cell is the tile's name.
type Board [MaxCells]uint8

// maxPartitions is the most that a search chooses among.
const maxPartitions = 192

// A goal is the part of the catalog that serves one cell of the blank.
type goal struct {
	blank      int
	patterns   []goalPattern
	partitions [][]int // the patterns of each, the tightest partition first
	usual      selection
}

// A goalPattern is a group of tiles, and how to look it up.
type goalPattern struct {
	home pattern.Set
	image
	// shifts says where each tile's cell starts in a placement.
	shifts [MaxCells]uint32
	first  uint32 // the number of the table's first entry
}

func (l *Layout) newGoal(blank int) *goal {
	g := &goal{blank: blank}
	for _, p := range l.partitions[blank] {
		var patterns []int
		for _, home := range p.homes {
			index := slices.IndexFunc(g.patterns, func(p goalPattern) bool { return p.home == home })
			if index < 0 {
				index, g.patterns = len(g.patterns), append(g.patterns, l.newGoalPattern(home, blank))
			}
			patterns = append(patterns, index)
		}
		g.partitions = append(g.partitions, patterns)
	}
	g.usual = g.usualSelection()
	return g
}

func (l *Layout) newGoalPattern(home pattern.Set, blank int) goalPattern {
	p := goalPattern{home: home, image: l.image(home, blank)}
	p.first = uint32(l.offsets[p.goal]) * entriesPerByte
	for tile := range home.Cells() {
		p.shifts[tile] = cellBits * uint32(p.goal.Taken.Before(int(l.symmetries[p.symmetry][tile])))
	}
	return p
}

// entry returns the entry of a placement.
func (t *Tables) entry(p *goalPattern, at placement) uint32 {
	return entryAt(t.data, p.first+t.numbering.number(at))
}

// costBit returns bit 1 of a placement's cost, given its entry and the blank's cell.
func (t *Tables) costBit(entry uint32, at placement, blank uint32) uint32 {
	if entry&pocketBit != 0 {
		entry ^= t.rooms.inPocket(at, blank)
	}
	return entry & costBit
}

// place returns where a pattern is on a board that has its blank in this cell, and its cost.
func (t *Tables) place(p *goalPattern, board *Board, blank int) (at placement, cost int, err error) {
	image := &t.symmetries[p.symmetry]
	for cell := range t.shape.All.Cells() {
		if tile := board[cell]; p.home.Has(int(tile)) {
			at |= placement(image[cell]) << p.shifts[tile]
		}
	}
	at, blank = at.withMissing(p.home.Size()), int(image[blank])
	parity := t.shape.Colour(at.taken()&t.shape.All) ^ t.shape.Colour(p.goal.Taken)
	at += placement(t.costBit(t.entry(p, at), at, uint32(blank))<<1|uint32(parity)) * costUnit
	cost, err = t.walkHome(p, at, blank)
	return at, cost, err
}

// walkHome finds a pattern's whole cost by always moving to a cheaper neighbour.
func (t *Tables) walkHome(p *goalPattern, at placement, blank int) (int, error) {
	for cost, moved := 0, true; moved && cost < 256; cost++ {
		taken := at.taken() & t.shape.All
		region := t.rooms.region(t.shape, taken, blank)
		if p.goal == (goalRoom{Taken: taken, Region: region}) && at.isInOrder() {
			return cost, nil
		}
		at, blank, moved = t.cheaper(p, at, region)
	}
	return 0, pattern.ErrDamaged
}

// cheaper makes a move into the blank's region that lowers the cost, if there is one.
func (t *Tables) cheaper(p *goalPattern, at placement, region pattern.Set) (_ placement, blank int, ok bool) {
	for tile := range p.home.Cells() {
		from := at.cell(p.shifts[tile])
		for to := range (t.shape.Around(1<<from) & region).Cells() {
			next := at + placement(to-int(from))<<p.shifts[tile]
			if at.rises(t.costBit(t.entry(p, next), next, from)) == 0 {
				return next - costUnit, int(from), true
			}
		}
	}
	return at, 0, false
}
