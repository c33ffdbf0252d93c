//go:build !purego

package catalog

import "github.com/fewest/fewest/solver/internal/vector"

// kernels are the steps of columns.expand, for one set of instructions. The steps
// findTiles, move, charge and finish work on the children that columns.runs lists.
type kernels struct {
	lanes int
	// list gives a key, as yet without its tile, to each move of the parents that repeats
	// no earlier path. It counts those children, and the parents that are not cut.
	list func(e *columns) (children, parents int)
	// findTiles adds the tile to each key.
	findTiles func(e *columns)
	// move gives the children their placements in a layer. It lists the lookups of those that change, from this position on.
	move func(e *columns, l *columnLayer, from int)
	// look does the lookups from one position to another, which are whole vectors apart. It
	// numbers their entries as numbering.number does, reads them, and puts tagCost in the tags.
	look func(e *columns, from, to int)
	// charge works out the children's costs and slack from the lookups of this many
	// layers. Each layer's lookups start stride positions after those of the layer before.
	charge func(e *columns, layers, stride int)
	// sift keeps the keys and tags of those of this many children that are not cut, and counts them.
	sift func(e *columns, count int) int
	// finish gives the children their place, path and board.
	finish func(e *columns)
}

var (
	avx512 = kernels{16, listAVX512, findTilesAVX512, moveAVX512, lookAVX512, chargeAVX512, siftAVX512, finishAVX512}
	avx2   = kernels{8, listAVX2, findTilesAVX2, moveAVX2, lookAVX2, chargeAVX2, siftAVX2, finishAVX2}
)

func vectorExpanders() (makers []func(*course) expander) {
	if vector.HasAVX512 {
		makers = append(makers, avx512.newExpander)
	}
	if vector.HasAVX2 {
		makers = append(makers, avx2.newExpander)
	}
	return makers
}

func (k *kernels) newExpander(c *course) expander {
	batches := new([2]batch)
	return &columns{course: c, kernels: k, parents: &batches[0], children: &batches[1]}
}

func listAVX512(e *columns) (children, parents int)
func findTilesAVX512(e *columns)
func moveAVX512(e *columns, l *columnLayer, from int)
func lookAVX512(e *columns, from, to int)
func chargeAVX512(e *columns, layers, stride int)
func siftAVX512(e *columns, count int) int
func finishAVX512(e *columns)

func listAVX2(e *columns) (children, parents int)
func findTilesAVX2(e *columns)
func moveAVX2(e *columns, l *columnLayer, from int)
func lookAVX2(e *columns, from, to int)
func chargeAVX2(e *columns, layers, stride int)
func siftAVX2(e *columns, count int) int
func finishAVX2(e *columns)

// packings is how the assembly reaches another package's table.
var packings = &vector.Packings //nolint:unused // the assembly reads it
