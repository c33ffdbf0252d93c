//go:build !purego

package pdb

import "golang.org/x/sys/cpu"

// vectorScratch is what the passes of expandAVX512 hand each other, by child.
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

func fastestKernel() kernel {
	if x := cpu.X86; x.HasAVX512F && x.HasAVX512VL && x.HasBMI2 {
		return expandAVX512
	}
	return expandPortably
}

// expandAVX512 looks every child up in both views at once. That is a fifth more
// lookups than sparing those that the first view cuts, but one wait for memory in place of two.
func expandAVX512(e *expander, first int) int {
	count := generateAVX512(e, first)
	if count == 0 {
		return 0
	}
	slideAVX512(e, &e.tables.tiles, first, count)
	for side := range e.views {
		locate(&e.vector.lookups[side], e.tables.rooms, &e.tables.data[0], count)
	}
	return admitAVX512(e, &e.tables.data[0], first, count)
}

// generateAVX512 writes the keys of the batch's moves, alphabetically last first, and counts them.
//
//go:noescape
func generateAVX512(e *expander, first int) int

// slideAVX512 makes each key's child as if its costs fell, and its lookups.
//
//go:noescape
func slideAVX512(e *expander, tiles *tileColumns, first, count int)

// locate adds its room's part to each entry, and starts to load it.
//
//go:noescape
func locate(l *lookups, rooms *[1 << 16]setRooms, data *byte, count int)

// admitAVX512 raises the costs that rise, puts the children that are still allowed on the stack, and counts them.
//
//go:noescape
func admitAVX512(e *expander, data *byte, first, count int) int
