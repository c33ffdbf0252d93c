package catalog

import "github.com/fewest/fewest/solver/internal/pattern"

// A roomIndex describes the rooms of each padded set of cells, by the set's rank.
//
// A set has at most two: its largest free region, and its pockets, which are all
// the others taken as one. Letting the blank jump between pockets can only lower a
// cost, few sets have more than one, and an entry then needs only one bit for them.
type roomIndex struct {
	pockets []pattern.Set
	// first numbers the room of the largest region, from zero for each size of set. The pockets' room is the next.
	first []uint32
}

// newRoomIndex indexes the sets of up to this many cells, and lists their rooms by size of set.
func newRoomIndex(shape pattern.Shape, tiles int) (index roomIndex, rooms [maxTiles + 1][]pattern.Room) {
	sets := binomials[maxTiles-1][MaxCells+maxTiles-1]
	index = roomIndex{make([]pattern.Set, sets), make([]uint32, sets)}
	for size := 1; size <= tiles; size++ {
		rooms[size] = make([]pattern.Room, 0, 2*binomials[size-1][shape.All.Size()])
		for taken := pattern.Set(1)<<size - 1; taken <= shape.All; taken = nextOfSize(taken) {
			main, pockets := regions(shape, taken)
			set := rank(padded(taken))
			index.pockets[set], index.first[set] = pockets, uint32(len(rooms[size]))
			rooms[size] = append(rooms[size], pattern.Room{Taken: taken, Region: main})
			if pockets != 0 {
				rooms[size] = append(rooms[size], pattern.Room{Taken: taken, Region: pockets})
			}
		}
	}
	return index, rooms
}

// nextOfSize returns the next higher set of as many cells. Of the lowest run of
// cells, one moves up and the others go back to the start: 10110 becomes 11001.
func nextOfSize(cells pattern.Set) pattern.Set {
	raised := cells + cells&-cells
	return raised | (cells&^raised)>>(cells.First()+1)
}

// regions splits the free cells into the largest region and the rest.
func regions(shape pattern.Shape, taken pattern.Set) (main, pockets pattern.Set) {
	for free := shape.All &^ taken; free.Size() > main.Size(); {
		region := shape.Region(taken, free.First())
		free &^= region
		if region.Size() > main.Size() {
			main = region
		}
	}
	return main, shape.All &^ taken &^ main
}

// room returns the number of the room that holds the blank.
func (r *roomIndex) room(taken pattern.Set, blank int) int {
	set := rank(padded(taken))
	return int(r.first[set] + bit(r.pockets[set].Has(blank)))
}

// inPocket reports, as 1 or 0, whether the blank is in a pocket of a placement.
func (r *roomIndex) inPocket(at placement, blank uint32) uint32 {
	return uint32(r.pockets[rank(at.taken())]) >> (blank % 32) & 1
}

// region returns the free cells of the room that holds the blank.
func (r *roomIndex) region(shape pattern.Shape, taken pattern.Set, blank int) pattern.Set {
	pockets := r.pockets[rank(padded(taken))]
	if pockets.Has(blank) {
		return pockets
	}
	return shape.All &^ taken &^ pockets
}
