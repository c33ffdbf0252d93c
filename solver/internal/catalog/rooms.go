package catalog

import "github.com/fewest/fewest/solver/internal/pattern"

// A roomIndex numbers the rooms of each padded set of cells, by the set's rank.
// The rooms of each size of set count from zero.
//
// A set has at most two: its largest free region, and all the others taken as
// one. Letting the blank jump between those others can only lower a cost, few
// sets have more than one of them, and a room is then one load away.
type roomIndex []setRooms

type setRooms struct {
	first   uint32      // the room of the largest region
	pockets pattern.Set // the free cells outside it, whose room is the next
}

// newRoomIndex indexes the sets of up to this many cells, and lists their rooms by size of set.
func newRoomIndex(shape pattern.Shape, tiles int) (index roomIndex, rooms [maxTiles + 1][]pattern.Room) {
	index = make(roomIndex, binomials[maxTiles-1][MaxCells+maxTiles-1])
	for size := 1; size <= tiles; size++ {
		for taken := pattern.Set(1)<<size - 1; taken <= shape.All; taken = nextOfSize(taken) {
			main, pockets := regions(shape, taken)
			index[rank(padded(taken))] = setRooms{uint32(len(rooms[size])), pockets}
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
func (r setRooms) room(blank uint32) uint32 { return r.first + uint32(r.pockets>>(blank%32)&1) }

// region returns the free cells of the room that holds the blank.
func (r roomIndex) region(shape pattern.Shape, taken pattern.Set, blank int) pattern.Set {
	pockets := r[rank(padded(taken))].pockets
	if pockets.Has(blank) {
		return pockets
	}
	return shape.All &^ taken &^ pockets
}
