package pattern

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

// A builder searches one pattern breadth first, backwards from the goal.
//
// A state takes bits here, not a node as in package bfs: each room has a
// bitmap over the orders, and a level is expanded a room at a time.
type builder struct {
	*Table
	words int // a room
	data  []byte
	// seen marks the states of past levels. arrived marks those that a move has
	// just reached. A move changes the chessboard colour of one taken cell, so a
	// room is either read or written in a level, and one bitmap serves for both.
	seen, arrived []uint64
	inboxes       []inbox
	reordered     [MaxTiles][MaxTiles][]uint16
}

// An inbox guards one room's part of arrived.
type inbox struct {
	sync.Mutex
	depth int // of the states that arrived last
}

func (t *Table) build(ctx context.Context, data []byte, threads int, found func(entries int)) error {
	// Memory from the system goes back at once, without waiting for the collector.
	words := t.Bytes() / 8
	scratch, err := mmap.MapRegion(nil, 2*words*8, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return fmt.Errorf("reserve memory to build tables: %w", err)
	}
	defer scratch.Unmap() //nolint:errcheck // fails only for a region that is not mapped
	bitmaps := unsafe.Slice((*uint64)(unsafe.Pointer(&scratch[0])), 2*words)

	b := &builder{
		Table: t, words: Words(t.Home.Size()), data: data, seen: bitmaps[:words], arrived: bitmaps[words:],
		inboxes: make([]inbox, len(t.Rooms)), reordered: Reorderings(t.Home.Size(), t.Shape.Cols-1),
	}
	for i := range b.inboxes {
		b.inboxes[i].depth = -1
	}
	goal := t.Find(t.Home, t.Blank)
	b.arrived[goal*b.words], b.inboxes[goal].depth = 1, 0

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
			orders := make([]uint16, b.words*64)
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
	return of[room*b.words:][:b.words]
}

// expandRoom records a room's new states and passes them to its neighbours.
func (b *builder) expandRoom(id, depth int, buffer []uint16) int {
	fresh, room := b.bitmap(b.arrived, id), b.Rooms[id]
	orders := b.record(id, depth, buffer)
	for blanks := room.Region; blanks != 0 && len(orders) > 0; blanks &= blanks - 1 {
		blank := blanks.First()
		for tiles := b.Shape.Around(1<<blank) & room.Taken; tiles != 0; tiles &= tiles - 1 {
			from := tiles.First()
			taken := room.Taken ^ (1<<from | 1<<blank)
			target := b.Find(taken, from)

			b.inboxes[target].Lock()
			b.inboxes[target].depth = depth + 1
			deliver(b.bitmap(b.arrived, target), fresh, orders, b.reordered[room.Taken.Before(from)][taken.Before(blank)])
			b.inboxes[target].Unlock()
		}
	}
	return len(orders)
}

// record drops the arrivals that were seen before, writes the entries of the
// rest, and lists their orders. What stays in arrived is seen from now on, so
// nothing needs to clear it.
func (b *builder) record(id, depth int, buffer []uint16) []uint16 {
	arrived, seen := b.bitmap(b.arrived, id), b.bitmap(b.seen, id)
	entries, n := b.data[id*len(seen)*8:], 0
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
