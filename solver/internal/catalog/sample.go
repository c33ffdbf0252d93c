package catalog

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/fewest/fewest/solver/internal/automaton"
)

// Tune picks the partitions that suit the board at a bound that is likely to
// take this many nodes, and says about how many they leave to search.
//
// It judges by a sample of the search tree: it goes down level by level with
// every partition of the catalog, and keeps some nodes of each level at
// random. A node that is kept stands for those that are not (Knuth, 1975).
func (s *Search) Tune(bound int, likely float64) (picks []int, nodes float64, err error) {
	// Choosing makes a search about three times shorter, and a wider sample adds
	// little to that. This width keeps its cost to a tenth, and less as bounds grow.
	// The widest still leaves a whole plan within the second or so that a proof allows for it.
	const narrowest, widest = 16, 2000
	width := int(min(widest, max(narrowest, math.Sqrt(likely)/50)))
	m := newSampler(s)
	level, err := m.root(bound)
	for depth := 0; depth < bound && len(level) > 0 && err == nil; depth++ {
		level, err = m.expand(m.thin(level, width))
	}
	if err != nil {
		return nil, 0, err
	}
	chosen, nodes := choose(s.goal, m.votes)
	return chosen.picks, nodes, nil
}

// nodesPerSample is about how many nodes a search expands in the time of one sample.
const nodesPerSample = 256

// slacks has a lane for every partition of a goal.
type slacks [maxPartitions / lanes]slack

// A partitionSet has a bit for every partition of a goal.
type partitionSet [maxPartitions / 64]uint64

// allowing returns the partitions that allow at least this many detours.
func (s *slacks) allowing(detours int) (set partitionSet) {
	const ones, gather = 0x0101010101010101, 0x0102040810204080
	for i, word := range s {
		// Or-ing in the top bits first keeps the subtraction from borrowing across
		// bytes. The product then moves the low bit of byte k to bit 56+k. For one
		// detour, 0x82_80_7F leaves the top bits 0x80_00_00, which gather to 100.
		allowed := word & ((word | allowedAll) - slack(detours)*ones) & allowedAll
		set[i/8] |= uint64(allowed>>7) * gather >> 56 << (i % 8 * 8)
	}
	return set
}

// A sample is a node of the search tree that stands for weight of them.
type sample struct {
	position
	placements []placement // by pattern
	slacks     slacks
	weight     float64
	promise    float64
}

type sampler struct {
	*Search
	patternsOf [MaxCells][]int // by tile
	lanes      []slacks        // by pattern: a 1 for each partition that has it
	random     *rand.Rand
	votes      []vote
	spare      []*sample
	entries    []uint32
}

func newSampler(s *Search) *sampler {
	m := &sampler{Search: s, lanes: make([]slacks, len(s.goal.patterns)), random: rand.New(rand.NewPCG(1, 1))}
	for p := range s.goal.patterns {
		for tile := range s.goal.patterns[p].home.Cells() {
			m.patternsOf[tile] = append(m.patternsOf[tile], p)
		}
	}
	for i, patterns := range s.goal.partitions {
		for _, p := range patterns {
			m.lanes[p][i/lanes] |= 1 << (i % lanes * 8)
		}
	}
	return m
}

func (m *sampler) root(bound int) ([]*sample, error) {
	root := &sample{position: m.position(), weight: 1, promise: 1}
	costs := make([]int, len(m.goal.patterns))
	for p := range costs {
		at, cost, err := m.tables.place(&m.goal.patterns[p], &m.board, int(root.blank))
		if err != nil {
			return nil, err
		}
		root.placements, costs[p] = append(root.placements, at), cost
	}
	for i, patterns := range m.goal.partitions {
		estimate := 0
		for _, p := range patterns {
			estimate += costs[p]
		}
		allowed, err := detours(bound, estimate)
		if err != nil {
			return nil, err
		}
		root.slacks[i/lanes] |= allowed << (i % lanes * 8)
	}
	m.votes = append(m.votes, vote{root.slacks.allowing(0), 1})
	return []*sample{root}, nil
}

// thin keeps about width samples, each with a chance in proportion to the search below it.
func (m *sampler) thin(level []*sample, width int) []*sample {
	var total float64
	for _, s := range level {
		total += s.weight * s.promise
	}
	// One random offset for all spreads the picks evenly over the level.
	due := m.random.Float64()
	return slices.DeleteFunc(level, func(s *sample) bool {
		chance := min(1, float64(width)*s.weight*s.promise/total)
		due -= chance
		if due >= 0 {
			m.spare = append(m.spare, s)
			return true
		}
		due, s.weight = due+1, s.weight/chance
		return false
	})
}

func (m *sampler) expand(level []*sample) (next []*sample, err error) {
	for _, parent := range level {
		for move, state := range automaton.Long()[parent.state] {
			if m.movable[move]>>parent.blank&1 == 0 || state == automaton.Redundant {
				continue
			}
			child := m.slide(parent, move)
			child.state, child.promise = state, m.promise(&child.slacks)
			if child.promise == 0 {
				m.spare = append(m.spare, child)
				continue
			}
			next, m.votes = append(next, child), append(m.votes, vote{child.slacks.allowing(0), child.weight})
		}
		m.spare = append(m.spare, parent)
		m.Poller.Nodes += nodesPerSample
		if m.Poller.Due() {
			if err := m.Poller.Ask(); err != nil {
				return nil, err
			}
		}
	}
	return next, nil
}

func (m *sampler) slide(parent *sample, move int) *sample {
	if len(m.spare) == 0 {
		m.spare = append(m.spare, new(sample))
	}
	child := m.spare[len(m.spare)-1]
	m.spare = m.spare[:len(m.spare)-1]
	child.placements = append(child.placements[:0], parent.placements...)
	child.position, child.slacks, child.weight = parent.position, parent.slacks, parent.weight

	child.blank = parent.blank - uint8(m.steps[move])
	tile := parent.tiles[child.blank]
	child.tiles[parent.blank] = tile

	// As in a search, the loads come together so that their misses overlap.
	m.entries = m.entries[:0]
	for _, p := range m.patternsOf[tile] {
		placed := &m.goal.patterns[p]
		child.placements[p] += m.steps[4*placed.symmetry+move] << placed.shifts[tile]
		m.entries = append(m.entries, placed.first+m.tables.numbering.number(child.placements[p]))
	}
	for i, number := range m.entries {
		m.entries[i] = entryAt(m.tables.data, number)
	}
	for i, p := range m.patternsOf[tile] {
		at, blank := child.placements[p], parent.placements[p].cell(m.goal.patterns[p].shifts[tile])
		rises := at.rises(m.tables.costBit(m.entries[i], at, blank))
		child.placements[p] += placement(2*rises-1) * costUnit
		if rises == 1 {
			for i, in := range &m.lanes[p] {
				child.slacks[i] -= in
			}
		}
	}
	return child
}

// promise guesses the size of the search below a node if a few partitions were
// picked at random: each detour that all of them allow multiplies it.
func (m *sampler) promise(s *slacks) (size float64) {
	const growth = 5
	for detours, factor := 0, 1.0; detours < noDetour; detours, factor = detours+1, factor*growth {
		count := 0
		for _, word := range s.allowing(detours) {
			count += bits.OnesCount64(word)
		}
		if count == 0 {
			break
		}
		share := float64(count) / float64(len(m.goal.partitions))
		size += factor * share * share * share
	}
	return size
}
