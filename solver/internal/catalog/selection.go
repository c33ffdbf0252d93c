package catalog

import (
	"errors"
	"slices"
)

// A slack holds, in each byte, 128 plus the number of detours that one
// partition still allows: half of what its estimate is under the moves left.
// A move that lowers the estimate keeps it, and one that raises it takes 1, so
// a path is cut when a byte's top bit goes: 0x81_80 less 0x01_01 is 0x80_7F.
type slack uint64

const (
	lanes      = 8 // partitions in a slack
	noDetour   = 0x80
	allowedAll = slack(0x8080808080808080)
)

// allows reports whether no partition cuts the path.
func (s slack) allows() bool { return ^s&allowedAll == 0 }

var errTooDeep = errors.New("the bound is too far above the board's estimate to search")

// detours returns a lane of a slack.
func detours(left, estimate int) (slack, error) {
	if left-estimate >= 2*noDetour {
		return 0, errTooDeep
	}
	return slack(max(0, noDetour+(left-estimate)>>1)), nil
}

const (
	// maxLayers is the most lookups that a move takes. Three search as fast on
	// easy boards, with a fifth more nodes.
	maxLayers = 4
	// slots is the most patterns that a node follows.
	slots = 16
)

// A selection is the partitions that one search uses.
//
// Each layer is a partition, and so has one pattern for a move to change. The
// patterns of different layers often make up further partitions, and those
// are followed at no cost.
type selection struct {
	picks      []int   // the partition of each layer
	layers     [][]int // the patterns of each
	patterns   []int   // those of all layers, by slot
	partitions []int   // by lane
}

// with returns the selection with one more layer, or false if a node cannot hold it.
func (s selection) with(g *goal, layer int) (selection, bool) {
	next := selection{
		append(slices.Clip(s.picks), layer), append(slices.Clip(s.layers), g.partitions[layer]),
		slices.Clip(s.patterns), slices.Clip(s.partitions),
	}
	for _, p := range g.partitions[layer] {
		if !slices.Contains(next.patterns, p) {
			next.patterns = append(next.patterns, p)
		}
	}
	if len(next.layers) > maxLayers || len(next.patterns) > slots || len(next.patterns) == len(s.patterns) || len(s.partitions) == lanes {
		return s, false
	}
	next.partitions = append(next.partitions, layer)
	for i, patterns := range g.partitions {
		followed := !slices.ContainsFunc(patterns, func(p int) bool { return !slices.Contains(next.patterns, p) })
		// Each layer still to come needs a lane of its own.
		if followed && !slices.Contains(next.partitions, i) && len(next.partitions)+maxLayers-len(next.layers) < lanes {
			next.partitions = append(next.partitions, i)
		}
	}
	return next, true
}

func (g *goal) selectionOf(picks []int) (s selection) {
	for _, pick := range picks {
		if pick >= 0 && pick < len(g.partitions) {
			s, _ = s.with(g, pick)
		}
	}
	if len(s.picks) == 0 {
		return g.usual
	}
	return s
}

// usualSelection returns the selection for a board that nothing is known of: tight
// partitions that have little in common.
func (g *goal) usualSelection() (s selection) {
	for shared := range maxPatterns {
		for i, patterns := range g.partitions {
			known := slices.DeleteFunc(slices.Clone(patterns), func(p int) bool { return !slices.Contains(s.patterns, p) })
			if len(known) <= shared {
				s, _ = s.with(g, i)
			}
		}
	}
	return s
}

// A layerPattern is one pattern of one layer.
type layerPattern struct {
	*goalPattern
	slot int
	// lanes has a 1 for each partition that a rise of the pattern's cost is charged to.
	// A pattern that several layers have is charged only in the first.
	lanes slack
}

// layerPatterns describes the patterns of each layer.
func (s selection) layerPatterns(g *goal) [][]layerPattern {
	layers, charged := make([][]layerPattern, len(s.layers)), 0
	for i, patterns := range s.layers {
		for _, index := range patterns {
			p := layerPattern{goalPattern: &g.patterns[index], slot: slices.Index(s.patterns, index)}
			if p.slot == charged {
				p.lanes, charged = s.lanesOf(g, index), charged+1
			}
			layers[i] = append(layers[i], p)
		}
	}
	return layers
}

// lanesOf returns a slack that has a 1 for each partition with this pattern.
func (s selection) lanesOf(g *goal, pattern int) (in slack) {
	for lane, partition := range s.partitions {
		if slices.Contains(g.partitions[partition], pattern) {
			in |= 1 << (8 * lane)
		}
	}
	return in
}
