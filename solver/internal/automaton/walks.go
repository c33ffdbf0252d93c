package automaton

import "github.com/fewest/fewest/solver/internal/game"

// span is the side of the largest rectangle that a walk may cover.
const span = 4

// A walk is a sequence of moves that is not redundant, and its effect.
//
// The effect is kept on a 4x4 torus, four bits a cell. No two cells of one
// rectangle meet there, so walks within it compare as they would on a board.
type walk struct {
	tiles uint64
	y, x  int8
	box   box

	// These are positions in the list of walks.
	parent, suffix int32 // the walk without its last move, and without its first
	twin           int32 // an earlier walk with the same tiles, or unknown
	next           [4]int32

	length           uint8
	leadsToRedundant bool
}

// What a move can lead to, other than a walk.
const (
	unknown   int32 = -1 // too long or too wide, or a suffix of it is no walk
	redundant int32 = -2
)

type box struct{ top, bottom, left, right int8 }

func (b box) holds(c box) bool {
	return b.top <= c.top && c.bottom <= b.bottom && b.left <= c.left && c.right <= b.right
}

// shift returns where the blank's cell starts in tiles. Row -1 is row 3 of the torus.
func (w *walk) shift() int8 { return 4 * (w.y&3*4 + w.x&3) }

// then returns the effect of one more move, and whether it fits the span.
func (w *walk) then(d game.Direction) (walk, bool) {
	next := walk{y: w.y + [...]int8{1, 0, 0, -1}[d], x: w.x + [...]int8{0, -1, 1, 0}[d], length: w.length + 1}
	// The blank is 0, so two exclusive ors take the tile out of its cell and put it into the blank's.
	tile := w.tiles >> next.shift() & 15
	next.tiles = w.tiles ^ tile<<next.shift() ^ tile<<w.shift()
	b := box{min(w.box.top, next.y), max(w.box.bottom, next.y), min(w.box.left, next.x), max(w.box.right, next.x)}
	next.box = b
	return next, b.bottom-b.top < span && b.right-b.left < span
}

// explore lists the walks of up to this many moves by length and then by
// alphabet, so that of two with the same effect the better comes first.
func explore(length int, strict bool) []walk {
	const solved = 0xFEDCBA9876543210
	nowhere := [4]int32{unknown, unknown, unknown, unknown}
	// A search waits for this, and growing the list and the map would double the time.
	capacity := 50 << length // 12 moves make up to 194,029 walks, and 14 make 804,001
	walks := append(make([]walk, 0, capacity), walk{tiles: solved, twin: unknown, next: nowhere})
	latest := make(map[uint64]int32, capacity)
	latest[solved] = 0
	for at := int32(0); int(at) < len(walks) && int(walks[at].length) < length; at++ {
		for d := range game.Direction(4) {
			w, fits := walks[at].then(d)
			w.parent, w.twin, w.next = at, unknown, nowhere
			if at > 0 {
				w.suffix = walks[walks[at].suffix].next[d]
			}
			if !fits || w.suffix < 0 {
				continue
			}
			if twin, found := latest[w.tiles]; found {
				w.twin = twin
			}
			if !w.beaten(walks, strict) {
				walks[at].next[d], latest[w.tiles] = int32(len(walks)), int32(len(walks))
				walks = append(walks, w)
				continue
			}
			walks[at].next[d] = redundant
			for prefix := &walks[at]; !prefix.leadsToRedundant; prefix = &walks[prefix.parent] {
				prefix.leadsToRedundant = true
			}
		}
	}
	return walks
}

// beaten reports whether an earlier walk has the same effect within w's rectangle.
// If strict, only a shorter one counts.
func (w *walk) beaten(walks []walk, strict bool) bool {
	for at := w.twin; at != unknown; at = walks[at].twin {
		if w.box.holds(walks[at].box) && (!strict || walks[at].length < w.length) {
			return true
		}
	}
	return false
}
