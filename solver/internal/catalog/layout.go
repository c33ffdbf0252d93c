// Package catalog searches sliding puzzles of up to 25 cells with many
// partitions of the tiles into patterns.
//
// Every partition gives a lower bound, and which are best differs from board
// to board. So the tables hold a catalog of compact patterns, of which
// over a hundred partitions can be made, and each long search picks its own.
// Patterns that are turns or mirror images of each other share a table, and
// one catalog serves every goal of a shape.
//
// The choice of partitions changes only the time. Each bound is admissible, so
// none cuts a path to a solution, and paths are tried in alphabetical order.
package catalog

import (
	"slices"

	"github.com/fewest/fewest/solver/internal/pattern"
)

const (
	// MaxCells is the size of the largest board.
	MaxCells = 25
	// maxTiles is the size of the largest pattern. On 5x5 its table takes 32 MB,
	// and one of seven tiles would take 600.
	maxTiles = 6
	// maxPatterns is the most that a partition has.
	maxPatterns = 5
)

// A Size says how much a catalog holds.
type Size struct {
	Tiles  int // in a pattern
	Tables int // at most, unless it takes more to give every goal one partition
}

// The sizes in use. On 5x5 they take 19 MB and 956 MB.
var (
	Small = Size{Tiles: 5, Tables: 12}
	Large = Size{Tiles: 6, Tables: 30}
)

// A Layout says which tables a catalog has, and where their entries are.
type Layout struct {
	shape      pattern.Shape
	symmetries []symmetry
	rooms      roomIndex
	numbering  *numbering
	tables     []pattern.Table
	// offsets gives the first byte of each table.
	offsets map[goalRoom]int
	bytes   int
	// partitions lists, by the goal's blank, those that the tables can serve.
	// Of cells that are images of each other, only the first has any.
	partitions [MaxCells][]partition
	images     map[pattern.Room]image
}

// A goalRoom is the room that a table's costs lead to, and so identifies the table.
type goalRoom = pattern.Room

// An image is the table that serves a pattern, and the symmetry that takes the pattern there.
type image struct {
	goal     goalRoom
	symmetry int
}

// candidates is about the number of partitions for each goal that tables are chosen from.
const candidates = 600

// NewLayout lays out the catalog of a shape that has no more columns than rows.
func NewLayout(rows, cols int, size Size) *Layout {
	shape := pattern.NewShape(rows, cols)
	l := &Layout{shape: shape, symmetries: symmetries(shape), offsets: map[goalRoom]int{}, images: map[pattern.Room]image{}}
	l.numbering = newNumbering(shape.All.Size(), size.Tiles)
	var rooms [maxTiles + 1][]pattern.Room
	l.rooms, rooms = newRoomIndex(shape, size.Tiles)

	var blanks []int
	for blank := range shape.All.Cells() {
		if !slices.ContainsFunc(l.symmetries, func(s symmetry) bool { return int(s[blank]) < blank }) {
			blanks = append(blanks, blank)
		}
	}
	sets := connectedSets(shape, size.Tiles)
	if rows == 5 && cols == 5 && size == Large {
		for _, table := range fitted5x5 {
			l.add([]goalRoom{l.image(table.home, table.blank).goal}, &rooms)
		}
	} else {
		for _, blank := range blanks { // until the tables are chosen, these are the candidates
			l.partitions[blank] = tightest(shape, &sets, size.Tiles, blank, candidates)
		}
		l.chooseTables(blanks, size.Tables, &rooms)
	}
	for _, blank := range blanks {
		served := tightest(shape, l.served(sets, blank), size.Tiles, blank, maxPartitions)
		l.partitions[blank] = served[:min(len(served), maxPartitions)]
	}
	return l
}

// served returns those of some sets that have a table, for a goal with the blank in this cell.
func (l *Layout) served(sets setsByFirstCell, blank int) *setsByFirstCell {
	for cell := range sets {
		sets[cell] = slices.DeleteFunc(slices.Clone(sets[cell]), func(home pattern.Set) bool {
			return home.Has(blank) || !l.has(l.image(home, blank).goal)
		})
	}
	return &sets
}

func (l *Layout) has(goal goalRoom) bool {
	_, present := l.offsets[goal]
	return present
}

// chooseTables adds candidate partitions for each goal in turn until the tables are used
// up. Nearly all goals in use have the blank in a corner, so every other turn is theirs.
func (l *Layout) chooseTables(blanks []int, most int, rooms *[maxTiles + 1][]pattern.Room) {
	for _, blank := range blanks {
		if !slices.ContainsFunc(l.partitions[blank], func(p partition) bool { return len(l.missing(p, blank)) == 0 }) {
			l.add(l.nextTables(blank, maxPatterns), rooms)
		}
	}
	for before := 0; len(l.tables) > before; {
		before = len(l.tables)
		for _, blank := range blanks {
			l.add(l.nextTables(0, most-len(l.tables)), rooms)
			l.add(l.nextTables(blank, most-len(l.tables)), rooms)
		}
	}
}

// nextTables returns the tables, up to most, that add the tightest partition at the least cost.
func (l *Layout) nextTables(blank, most int) (best []goalRoom) {
	least := 0
	for _, p := range l.partitions[blank] {
		missing := l.missing(p, blank)
		if cost := p.looseness + len(missing); len(missing) > 0 && len(missing) <= most && (best == nil || cost < least) {
			best, least = missing, cost
		}
	}
	return best
}

// missing lists the tables that a partition needs and the layout lacks.
func (l *Layout) missing(p partition, blank int) (goals []goalRoom) {
	for _, home := range p.homes {
		goal := l.image(home, blank).goal
		if !l.has(goal) && !slices.Contains(goals, goal) {
			goals = append(goals, goal)
		}
	}
	return goals
}

// image returns the lowest of a pattern's images. It remembers them, so only
// NewLayout may ask for a new one.
func (l *Layout) image(home pattern.Set, blank int) image {
	key := pattern.Room{Taken: home, Region: 1 << blank}
	best, known := l.images[key]
	if known {
		return best
	}
	for i := range l.symmetries {
		s := &l.symmetries[i]
		taken := s.apply(home)
		goal := goalRoom{Taken: taken, Region: l.rooms.region(l.shape, taken, int(s[blank]))}
		if i == 0 || goal.Taken < best.goal.Taken || goal.Taken == best.goal.Taken && goal.Region < best.goal.Region {
			best = image{goal, i}
		}
	}
	l.images[key] = best
	return best
}

func (l *Layout) add(goals []goalRoom, rooms *[maxTiles + 1][]pattern.Room) {
	for _, goal := range goals {
		tiles := goal.Taken.Size()
		table := pattern.Table{
			Shape: l.shape, Rooms: rooms[tiles], Find: l.rooms.room, Home: goal.Taken, Blank: goal.Region.First(),
			Store: func(built, stored []byte) { l.renumber(tiles, built, stored) }, StoredBytes: l.tableBytes(tiles),
		}
		l.tables, l.offsets[goal] = append(l.tables, table), l.bytes
		l.bytes += table.StoredBytes
	}
}

// Bytes returns the size of the tables.
func (l *Layout) Bytes() int { return l.bytes }
