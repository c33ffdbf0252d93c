package bfs

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/fewest/fewest/solver/internal/game"
)

// ErrMemory is the cause of giving up when the states outgrow the budget.
var ErrMemory = errors.New("the search outgrew its memory budget")

const (
	pageNodes = 1 << 10
	// maxNodes keeps a position within a link.
	maxNodes = 1 << 29
	// keptNodes is the most whose memory is held for the next search.
	keptNodes = 1 << 16
	// hugeNodes is the most whose memory may lie uncollected beside the next search's.
	hugeNodes = 1 << 19
)

// A link is the last step of a path: its parent's position, above three bits for the move.
type link uint32

func newLink(parent uint32, move game.Direction) link { return link(parent<<3 | uint32(move)) }

func (l link) parent() uint32       { return uint32(l >> 3) }
func (l link) move() game.Direction { return game.Direction(l & 7) }

type page[S comparable] struct {
	states [pageNodes]S
	links  [pageNodes]link
}

// A store holds every state met, in order: the queue, and the tree of paths.
// It grows by adding pages, so it copies nothing, leaves no garbage, and can
// use the whole of its budget.
type store[S comparable] struct {
	problem Problem[S]
	budget  *game.Budget
	// extraBytes is what a node costs outside the store.
	extraBytes int64

	pages []*page[S]
	index index
	// met counts the nodes, and room is how many fit before the pages or the index must grow.
	met, room uint32
	// warmed takes what is loaded only to have it in the cache.
	warmed struct {
		slots  uint32
		states [2]S
	}
}

func (s *store[S]) state(position uint32) *S {
	return &s.pages[position/pageNodes].states[position%pageNodes]
}

func (s *store[S]) link(position uint32) link {
	return s.pages[position/pageNodes].links[position%pageNodes]
}

// reset leaves start alone in the store.
func (s *store[S]) reset(p Problem[S], start S, budget *game.Budget) {
	if s.pages == nil {
		s.pages = append(s.pages, new(page[S]))
	}
	s.problem, s.budget, s.extraBytes = p, budget, 0
	s.index.reset(firstSlots)
	s.met, s.room = 1, s.index.room()
	s.pages[0].states[0], s.pages[0].links[0] = start, newLink(0, NoMove)
	s.index.add(p.Hash(start), 0)
}

func (s *store[S]) free() {
	huge := s.met > hugeNodes
	*s = store[S]{}
	if huge {
		runtime.GC()
	}
}

// find returns the position of a step's state. If it is new, it returns the free slot for it instead.
func (s *store[S]) find(step *Step[S]) (position, slot uint32, found bool) {
	for slot = step.Hash; ; slot++ {
		position, slot, found = s.index.probe(step.Hash, slot)
		if !found || *s.state(position) == step.State {
			return position, slot, found
		}
	}
}

// addAll adds the new states among those of the steps, each of which is from the matching parent.
func (s *store[S]) addAll(steps []Step[S], parents []uint32) error {
	if !s.index.cached() {
		s.warm(steps)
	}
	for i := range steps {
		if s.met == s.room {
			if err := s.grow(); err != nil {
				return err
			}
		}
		step := &steps[i]
		if _, slot, found := s.find(step); !found {
			page, at := s.pages[s.met/pageNodes], s.met%pageNodes
			page.states[at], page.links[at] = step.State, newLink(parents[i], step.Move)
			s.index.put(slot, step.Hash, s.met)
			s.met++
		}
	}
	return nil
}

// warm loads what find will need for the steps. A loop of nothing but loads has
// many of them under way at once, where find would wait for each in turn.
func (s *store[S]) warm(steps []Step[S]) {
	var slots uint32
	for i := range steps {
		slots += *s.index.slot(steps[i].Hash)
	}
	s.warmed.slots = slots
	var positions [4 * batch]uint32
	for i := range steps {
		positions[i], _, _ = s.index.probe(steps[i].Hash, steps[i].Hash)
	}
	for i, position := range positions[:len(steps)] {
		s.warmed.states[i%2] = *s.state(position)
	}
}

// grow makes room for more nodes.
func (s *store[S]) grow() error {
	pages, slots := s.met/pageNodes+1, s.index.size()
	if s.met == s.index.room() {
		slots = s.index.nextSize()
	}
	pageBytes := int64(unsafe.Sizeof(page[S]{})) + pageNodes*s.extraBytes
	if !s.budget.Allows(int64(pages)*pageBytes+int64(slots)*slotBytes) || s.met >= maxNodes {
		return ErrMemory
	}
	if int(pages) > len(s.pages) {
		s.pages = append(s.pages, new(page[S]))
	}
	if slots > s.index.size() {
		if err := s.reindex(slots); err != nil {
			return err
		}
	}
	s.room = min(pages*pageNodes, s.index.room())
	return nil
}

// reindex fills an index of this size from the nodes.
func (s *store[S]) reindex(slots uint32) error {
	s.index.reset(slots)
	var hashes [4 * batch]uint32
	for first := uint32(0); first < s.met; first += uint32(len(hashes)) {
		hashes := hashes[:min(s.met-first, uint32(len(hashes)))]
		for i := range hashes {
			hashes[i] = s.problem.Hash(*s.state(first + uint32(i)))
		}
		var slots uint32
		for _, hash := range hashes {
			slots += *s.index.slot(hash)
		}
		s.warmed.slots = slots
		for i, hash := range hashes {
			s.index.add(hash, first+uint32(i))
		}
		// Millions of nodes at once could overrun the time-out by seconds.
		if first > 0 && first%checkEvery == 0 {
			if err := s.budget.Check(); err != nil {
				return err
			}
		}
	}
	return nil
}
