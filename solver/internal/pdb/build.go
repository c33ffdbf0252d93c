package pdb

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/bits"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// BuildBytes returns the memory that Build needs, the tables included.
func (l *Layout) BuildBytes() int64 {
	largest := 0
	for _, p := range l.patterns {
		largest = max(largest, len(p.rooms)*p.words*8)
	}
	return int64(l.bytes + 2*largest)
}

// Build fills data, which is Bytes long and zero, on this many threads. It
// calls progress with the share done.
func (l *Layout) Build(ctx context.Context, data []byte, threads int, progress func(done float64)) error {
	var total, done int
	for _, p := range l.patterns {
		total += len(p.rooms) * factorial(p.home.size())
	}
	for i := range l.patterns {
		err := l.buildPattern(ctx, &l.patterns[i], data, threads, func(entries int) {
			done += entries
			progress(float64(done) / float64(total))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A builder searches one pattern breadth first, backwards from the goal.
//
// A state takes bits here, not a node as in package bfs: each room has a
// bitmap over the orders, and a level is expanded a room at a time.
type builder struct {
	*Layout
	pattern *pattern
	entries []byte
	// seen marks the states of past levels. arrived marks those that a move has
	// just reached. A move changes the chessboard colour of one taken cell, so a
	// room is either read or written in a level, and one bitmap serves for both.
	seen, arrived []uint64
	inboxes       []inbox
	// reordered[i][j] gives each order after its i-th tile has become the j-th.
	reordered [8][8][]uint16
}

// An inbox guards one room's part of arrived.
type inbox struct {
	sync.Mutex
	depth int // of the states that arrived last
}

func (l *Layout) buildPattern(ctx context.Context, p *pattern, data []byte, threads int, found func(int)) error {
	// Memory from the system goes back at once, without waiting for the collector.
	words := len(p.rooms) * p.words
	scratch, err := mmap.MapRegion(nil, 2*words*8, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return fmt.Errorf("reserve memory to build tables: %w", err)
	}
	defer scratch.Unmap() //nolint:errcheck // fails only for a region that is not mapped
	bitmaps := unsafe.Slice((*uint64)(unsafe.Pointer(&scratch[0])), 2*words)

	b := &builder{
		Layout: l, pattern: p, entries: data[p.first/8:], seen: bitmaps[:words], arrived: bitmaps[words:],
		inboxes: make([]inbox, len(p.rooms)), reordered: reorderings(p.home.size(), l.grid.Cols-1),
	}
	for i := range b.inboxes {
		b.inboxes[i].depth = -1
	}
	goal := int(l.roomOf[p.home][l.grid.Blank])
	b.arrived[goal*p.words], b.inboxes[goal].depth = 1, 0

	for depth := 0; ; depth++ {
		states := b.expandLevel(ctx, depth, threads)
		if states == 0 || ctx.Err() != nil {
			return ctx.Err()
		}
		found(states)
	}
}

func (b *builder) expandLevel(ctx context.Context, depth, threads int) int {
	var rooms []int
	for id := range b.inboxes {
		if b.inboxes[id].depth == depth {
			rooms = append(rooms, id)
		}
	}
	// Each thread takes runs of rooms, because neighbours share their targets.
	const run = 64
	var taken, states atomic.Int64
	var group sync.WaitGroup
	for range min(threads, len(rooms)/run+1) {
		group.Go(func() {
			orders := make([]uint16, b.pattern.words*64)
			for ctx.Err() == nil {
				first := int(taken.Add(run)) - run
				if first >= len(rooms) {
					return
				}
				for _, id := range rooms[first:min(first+run, len(rooms))] {
					states.Add(int64(b.expandRoom(id, depth, orders)))
				}
			}
		})
	}
	group.Wait()
	return int(states.Load())
}

func (b *builder) bitmap(of []uint64, room int) []uint64 {
	return of[room*b.pattern.words:][:b.pattern.words]
}

// expandRoom records a room's new states and passes them to its neighbours.
func (b *builder) expandRoom(id, depth int, buffer []uint16) int {
	fresh, room := b.bitmap(b.arrived, id), b.pattern.rooms[id]
	orders := b.settle(id, depth, buffer)
	for blanks := room.region; blanks != 0 && len(orders) > 0; blanks &= blanks - 1 {
		blank := blanks.first()
		for tiles := b.grid.around(1<<blank) & room.taken; tiles != 0; tiles &= tiles - 1 {
			from := tiles.first()
			taken := room.taken ^ (1<<from | 1<<blank)
			target := int(b.roomOf[taken][from])

			b.inboxes[target].Lock()
			b.inboxes[target].depth = depth + 1
			deliver(b.bitmap(b.arrived, target), fresh, orders, b.reordered[room.taken.before(from)][taken.before(blank)])
			b.inboxes[target].Unlock()
		}
	}
	return len(orders)
}

// settle drops the arrivals that were seen before, writes the entries of the
// rest, and lists their orders. What stays in arrived is seen from now on, so
// nothing needs to clear it.
func (b *builder) settle(id, depth int, buffer []uint16) []uint16 {
	arrived, seen := b.bitmap(b.arrived, id), b.bitmap(b.seen, id)
	entries, n := b.entries[id*len(seen)*8:], 0
	for i := range arrived {
		fresh := arrived[i] &^ seen[i]
		arrived[i] = fresh
		if fresh == 0 {
			continue
		}
		seen[i] |= fresh
		if depth&2 != 0 {
			binary.LittleEndian.PutUint64(entries[i*8:], binary.LittleEndian.Uint64(entries[i*8:])|fresh)
		}
		for ; fresh != 0; fresh &= fresh - 1 {
			buffer[n] = uint16(i*64 + bits.TrailingZeros64(fresh))
			n++
		}
	}
	return buffer[:n]
}

// deliver adds a room's fresh states, given both as a bitmap and as a list, to
// a neighbour's bitmap. reordered is nil if the move keeps the order.
func deliver(into, fresh []uint64, orders, reordered []uint16) {
	if reordered == nil {
		for i, word := range fresh[:len(into)] {
			into[i] |= word
		}
		return
	}
	for _, order := range orders {
		order = reordered[order]
		into[order/64] |= 1 << (order % 64)
	}
}

// reorderings tabulates every move of one tile past at most reach others.
func reorderings(tiles, reach int) (tables [8][8][]uint16) {
	orders := factorial(tiles)
	var weight [8]int
	for tile := range weight {
		weight[tile] = factorial(tile)
	}
	for order := range orders {
		sequence := sequenceOf(order, tiles)
		for i, tile := range sequence[:tiles] {
			for _, step := range [...]int{-1, 1} {
				next := order
				for j := i + step; j >= max(0, i-reach) && j <= min(tiles-1, i+reach); j += step {
					if other := sequence[j]; other > tile {
						next += step * weight[other]
					} else {
						next -= step * weight[tile]
					}
					if order == 0 {
						tables[i][j] = make([]uint16, orders)
					}
					tables[i][j][order] = uint16(next)
				}
			}
		}
	}
	return tables
}

// sequenceOf returns the permutation that an order numbers. See placement.
func sequenceOf(order, tiles int) (sequence [8]uint8) {
	for tile := range tiles {
		at := tile - order%(tile+1)
		order /= tile + 1
		copy(sequence[at+1:], sequence[at:tile])
		sequence[at] = uint8(tile)
	}
	return sequence
}
