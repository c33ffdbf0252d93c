//go:build !purego

package catalog

import "github.com/fewest/fewest/solver/internal/vector"

func vectorKernels() (sets []kernelSet) {
	if vector.HasAVX512 {
		sets = append(sets, kernelSet{generateAVX512, admitAVX512, fillAVX512})
	}
	if vector.HasAVX2 {
		sets = append(sets, kernelSet{generateAVX2, admitAVX2, fillAVX2})
	}
	return sets
}

// A column has one field of every child, and room for a vector past the last.
//
//nolint:unused // see vectorScratch
type column [maxChildren + 16]uint32

// vectorScratch is the children of the vector kernels.
//
//nolint:unused // the assembly reads the fields
type vectorScratch struct {
	key       column
	low, high column // the halves of the slack
	risen     column // a bit for each slot whose cost has risen

	// The passes of admit hand these on. Only AVX2 uses the second line.
	words, orders, blanks     column
	patterns, firsts, strides column
}

// A vectorLayer has a layer's lookups as each set of instructions can best index them.
type vectorLayer struct {
	wide   wideLayer
	narrow narrowLayer
}

// A wideLayer is indexed by tile, since AVX-512 picks among 32 numbers in one instruction.
type wideLayer struct {
	slot, shift   [32]uint32
	frame         [32]uint32 // 4×symmetry
	first, stride [32]uint32
	low, high     [32]uint32 // the halves of the lanes
}

// A narrowLayer goes from a tile to its pattern first, since AVX2 picks among only 8 numbers.
type narrowLayer struct {
	// tiles has each tile's shift above three bits that number its pattern.
	tiles                          [32]uint8
	slot, first, stride, low, high [8]uint32
	// steps has what each move adds to a tile's cell, the last move first.
	steps [8][4]int8
}

// describe copies a tile's lookups to the vector forms. Its pattern has this number in the layer.
func (l *layer) describe(tile, number, symmetry int) {
	look, w, n := l.lookup(childKey(tile)), &l.vector.wide, &l.vector.narrow
	slot, low, high := uint32(look.slot), uint32(look.lanes), uint32(look.lanes>>32)
	w.slot[tile], w.shift[tile], w.frame[tile] = slot, uint32(look.shift), uint32(4*symmetry)
	w.first[tile], w.stride[tile], w.low[tile], w.high[tile] = look.first, look.stride, low, high

	n.tiles[tile], n.slot[number] = look.shift<<3|uint8(number), slot
	n.first[number], n.stride[number], n.low[number], n.high[number] = look.first, look.stride, low, high
	for move := range 4 {
		n.steps[number][3-move] = int8(int32(l.lookup(childKey(move<<5|tile)).step) >> look.shift)
	}
}

//go:noescape
func generateAVX512(e *expander) int

//go:noescape
func admitAVX512(e *expander, l *layer, count int) int

//go:noescape
func fillAVX512(e *expander, positions []uint32)

//go:noescape
func generateAVX2(e *expander) int

//go:noescape
func admitAVX2(e *expander, l *layer, count int) int

//go:noescape
func fillAVX2(e *expander, positions []uint32)

// packings is how the assembly reaches another package's table.
var packings = &vector.Packings //nolint:unused // the assembly reads it
