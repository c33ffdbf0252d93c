package sokoban

import (
	"math/bits"
	"runtime"
	"unsafe"

	"github.com/fewest/fewest/solver/internal/bfs"
	"github.com/fewest/fewest/solver/internal/game"
)

const (
	firstSlots = 1 << 13
	// slotsPerLayout keeps the slots sparse, so that a second probe is rare.
	slotsPerLayout = 4
	// checkEvery is the number of blocks between two looks at the budget.
	checkEvery = 256
	// keptBytes is the most memory that is held for the next search.
	keptBytes = 8 << 20
	// hugeBytes is the most memory that may lie uncollected beside what is in use.
	hugeBytes = 16 << 20
)

// A layout is one placing of the boxes.
type layout struct {
	boxes  set
	met    [2]set    // by side: the player's cells
	newest [2]uint32 // by side: the index of its last wave, or 0
}

// A wave is the player's cells that one side first met in one layout at one depth.
type wave struct {
	cells    set
	layout   uint32
	previous uint32 // the index of that layout's wave before this one, or 0
}

// A history is all that one side has met.
type history struct {
	waves  []wave   // in order of depth, after an unused one
	depths []uint32 // the index of each depth's first wave
}

func (h *history) depth() int { return len(h.depths) - 1 }

// newest returns the waves of the greatest depth.
func (h *history) newest() []wave { return h.waves[h.depths[h.depth()]:] }

// cellsAt returns the player's cells that were first met at this depth, in the layout whose last wave has this index.
func (h *history) cellsAt(at uint32, depth int) set {
	for depth < h.depth() && at >= h.depths[depth+1] {
		at = h.waves[at].previous
	}
	if at < h.depths[depth] {
		return 0
	}
	return h.waves[at].cells
}

// A table holds the positions that the two sides have met.
type table struct {
	sides [2]history
	// layouts begins with one that stands for any that is absent.
	layouts []layout
	// slots is a hash table of indexes of layouts, with linear probing.
	slots []uint32

	budget *game.Budget
	blocks int
}

// reset leaves each side with only the position that it starts from.
func (t *table) reset(budget *game.Budget, start, goal position) {
	if t.slots == nil {
		t.slots, t.layouts = make([]uint32, firstSlots), make([]layout, 0, block)
		t.sides[forward].waves, t.sides[backward].waves = make([]wave, 1, block), make([]wave, 1, block)
	}
	t.budget, t.blocks, t.layouts, t.slots = budget, 0, t.layouts[:1], t.slots[:firstSlots]
	clear(t.slots)
	for from, p := range [2]position{start, goal} {
		s := &t.sides[from]
		s.waves, s.depths = s.waves[:1], append(s.depths[:0], 1)
		t.add(side(from), []position{p})
	}
}

// release drops the memory of a large search.
func (t *table) release() {
	if used := t.bytes(); used > keptBytes {
		*t = table{}
		collect(used)
	}
}

// collect frees what has just been dropped, if it is much.
func collect(dropped int64) {
	if dropped > hugeBytes {
		runtime.GC()
	}
}

func bytesOf[T any](s []T) int64 { return int64(cap(s)) * int64(unsafe.Sizeof(s[0])) }

func (t *table) bytes() int64 {
	return bytesOf(t.layouts) + bytesOf(t.slots) + bytesOf(t.sides[forward].waves) + bytesOf(t.sides[backward].waves)
}

// grow gives a slice of the table room for so many more, if the budget holds both it and its copy.
func grow[T any](t *table, s *[]T, more int) error {
	if len(*s)+more <= cap(*s) {
		return nil
	}
	size, old := max(len(*s)+more, cap(*s)+cap(*s)/2), bytesOf(*s)
	if !t.budget.Allows(t.bytes()+int64(size)*int64(unsafe.Sizeof((*s)[0]))) || size >= 1<<31 {
		return bfs.ErrMemory
	}
	*s = append(make([]T, 0, size), *s...)
	collect(old)
	return nil
}

// reserve makes room for the waves and layouts of a block, or returns why the search must stop.
func (t *table) reserve(from side, waves, layouts int) error {
	if err := t.tick(); err != nil {
		return err
	}
	if err := grow(t, &t.sides[from].waves, waves); err != nil {
		return err
	}
	if err := grow(t, &t.layouts, layouts); err != nil {
		return err
	}
	if needed := (len(t.layouts) + layouts) * slotsPerLayout; needed > len(t.slots) {
		return t.reindex(1 << bits.Len(uint(needed)))
	}
	return nil
}

// tick counts a block, and now and then returns why the search must stop.
func (t *table) tick() error {
	if t.blocks++; t.blocks%checkEvery != 0 {
		return nil
	}
	return t.budget.Check()
}

// reindex fills this many slots from the layouts.
func (t *table) reindex(slots int) error {
	t.slots = t.slots[:0]
	if err := grow(t, &t.slots, slots); err != nil {
		return err
	}
	t.slots = t.slots[:slots]
	clear(t.slots)
	for i := 1; i < len(t.layouts); i++ {
		*find(t.slots, t.layouts, t.layouts[i].boxes) = uint32(i)
		if i%block == 0 {
			if err := t.tick(); err != nil {
				return err
			}
		}
	}
	return nil
}

// find returns the slot that has the index of a layout, or else the free one for it.
func find(slots []uint32, layouts []layout, boxes set) *uint32 {
	// A free slot points to the first layout, so one comparison ends the loop either way.
	layouts[0].boxes = boxes
	for at := bfs.Mix(boxes); ; at++ {
		if slot := &slots[int(at)&(len(slots)-1)]; layouts[*slot].boxes == boxes {
			return slot
		}
	}
}

// add enters positions at a side's greatest depth, unless it has met them. It returns
// the player's cells among them that the other side has met. There must be room for all.
//
// Whether a layout, a cell or a wave is new cannot be predicted, so it chooses with masks and has no branch.
func (t *table) add(from side, positions []position) (common set) {
	from &= 1
	s := &t.sides[from]
	slots, layouts, waves := t.slots, t.layouts[:cap(t.layouts)], s.waves[:cap(s.waves)]
	nextLayout, nextWave, firstWave := uint32(len(t.layouts)), uint32(len(s.waves)), s.depths[s.depth()]
	for _, p := range positions {
		slot := find(slots, layouts, p.boxes)
		layouts[nextLayout] = layout{boxes: p.boxes}
		absent := 1 - oneIf(set(*slot))
		*slot |= nextLayout & -absent
		nextLayout += absent

		l := &layouts[*slot]
		cells := p.player &^ l.met[from]
		l.met[from] |= cells
		common |= cells & l.met[from^1]

		newest := l.newest[from]
		waves[nextWave] = wave{0, *slot, newest}
		starts := oneIf(cells) & ((newest - firstWave) >> 31)
		newest += (nextWave - newest) & -starts
		waves[newest].cells |= cells
		l.newest[from] = newest
		nextWave += starts
	}
	t.layouts, s.waves = layouts[:nextLayout], waves[:nextWave]
	return common
}
