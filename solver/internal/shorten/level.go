package shorten

import (
	"math"
	"unsafe"
)

// A node is a board in the beam, with the scores of its moves.
type node struct {
	hash     uint64
	score    int32
	distance uint16 // Manhattan
	blank    uint8
	changes  [4]int16 // what each move adds to the score, or barred
}

// barred marks a move that is not worth making.
const barred = math.MaxInt16

// blockNodes is the size of a block. Expanding one takes some 50 µs.
const blockNodes = 512

// A block is a run of a level's nodes. Levels are made of blocks so that the
// next can take over the memory of this one as it goes.
type block struct {
	nodes   []node
	squares []square
	stride  int
}

func newBlock(cells int) *block {
	return &block{
		nodes:   make([]node, 0, blockNodes),
		squares: make([]square, blockNodes*(cells+1)+len(squares{})),
		stride:  cells + 1,
	}
}

// nodeBytes returns the memory of a node and its board.
func nodeBytes(cells int) int {
	return int(unsafe.Sizeof(node{})) + (cells+1)*int(unsafe.Sizeof(square{}))
}

func (b *block) board(i int) *squares { return (*squares)(b.squares[i*b.stride:]) }

// A level is the nodes at one depth.
type level struct {
	blocks    []*block
	size      int
	distances int                           // the sum of the nodes' Manhattan distances
	nearest   struct{ index, distance int } // the node of least Manhattan distance
	moves     histogram
}

// A histogram counts the moves from a level by their scores, so that the best
// can be picked without sorting.
type histogram struct {
	base   int32 // the least score of the first bucket
	counts [buckets]int32
}

// The buckets span 64 moves, and the first and last take any score beyond.
const (
	buckets     = 1024
	bucketWidth = oneMove / 16
)

// reset empties the histogram, for scores near this one.
func (h *histogram) reset(score int32) { *h = histogram{base: score - buckets/2*bucketWidth} }

func (h *histogram) bucket(score int32) int32 {
	return min(int32(uint32(max(score-h.base, 0))/bucketWidth), buckets-1)
}

// A cut admits the best moves of a histogram: all before a bucket, and some in it.
type cut struct{ bucket, ties int32 }

func (h *histogram) cut(width int) cut {
	left := int32(width)
	for bucket, count := range &h.counts {
		if count >= left {
			return cut{int32(bucket), left}
		}
		left -= count
	}
	return cut{buckets - 1, left}
}
