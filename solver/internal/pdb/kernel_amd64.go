//go:build !purego

package pdb

import "github.com/fewest/fewest/solver/internal/vector"

// vectorScratch is what the passes of a vector kernel hand each other, by child.
//
//nolint:unused // the assembly reads the fields
type vectorScratch struct {
	lookups [2]lookups
	// keys has the parent's number in the batch in five bits, the move in the next two, and the pruner's state in the high half.
	keys [childRoom]uint32
}

// lookups has what it takes to read one view's entry, and to act on it.
//
//nolint:unused // as above
type lookups struct {
	taken, roomShift, stride [childRoom]uint32
	// entry lacks its room's part until that is looked up.
	entry [childRoom]uint32
	// costShift is where the moved pattern's cost is.
	costShift [childRoom]uint32
}

// packings is how the assembly reaches another package's table.
var packings = &vector.Packings //nolint:unused // the assembly reads it

func vectorKernels() (kernels []kernel) {
	if vector.HasAVX512 {
		kernels = append(kernels, passes{generateAVX512, slideAVX512, admitAVX512}.expand)
	}
	if vector.HasAVX2 {
		kernels = append(kernels, passes{generateAVX2, slideAVX2, admitAVX2}.expand)
	}
	return kernels
}

// passes are the loops of a vector kernel, in one set of instructions.
type passes struct {
	// generate writes the keys of the batch's moves, alphabetically last first, and counts them.
	generate func(e *expander, first int) int
	// slide makes each key's child as if its costs fell, and its lookups.
	slide func(e *expander, tiles *tileColumns, first, count int)
	// admit raises the costs that rise, puts the children that are still allowed on the stack, and counts them.
	admit func(e *expander, data *byte, first, count int) int
}

// expand looks every child up in both views at once. That is a fifth more lookups
// than sparing those that the first view cuts, but one wait for memory in place of two.
func (p passes) expand(e *expander, first int) int {
	count := p.generate(e, first)
	if count == 0 {
		return 0
	}
	p.slide(e, &e.tables.tiles, first, count)
	for side := range e.views {
		locate(&e.vector.lookups[side], e.tables.rooms, &e.tables.data[0], count)
	}
	return p.admit(e, &e.tables.data[0], first, count)
}

// locate adds its room's part to each entry, and starts to load it.
//
//go:noescape
func locate(l *lookups, rooms *[1 << 16]setRooms, data *byte, count int)

//go:noescape
func generateAVX512(e *expander, first int) int

//go:noescape
func slideAVX512(e *expander, tiles *tileColumns, first, count int)

//go:noescape
func admitAVX512(e *expander, data *byte, first, count int) int

//go:noescape
func generateAVX2(e *expander, first int) int

//go:noescape
func slideAVX2(e *expander, tiles *tileColumns, first, count int)

//go:noescape
func admitAVX2(e *expander, data *byte, first, count int) int
