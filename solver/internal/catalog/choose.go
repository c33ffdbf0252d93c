package catalog

import "slices"

// A vote says which partitions fail to cut some nodes.
type vote struct {
	allowing partitionSet
	nodes    float64
}

// choose adds, layer by layer, the partition that leaves the fewest nodes uncut.
func choose(g *goal, votes []vote) (chosen selection, nodes float64) {
	chosen, nodes = complete(g, selection{}, votes)
	// The first layers were picked without knowing the later ones. For a large
	// bound it pays to pick each again, beside the other three.
	const worthRepicking = 1e8
	for i := 0; i < len(chosen.picks) && nodes > worthRepicking; i++ {
		others := slices.Delete(slices.Clone(chosen.picks), i, i+1)
		if other, left := complete(g, g.selectionOf(others), votes); left < nodes {
			chosen, nodes = g.selectionOf(slices.Insert(others, i, other.picks[len(others):]...)), left
		}
	}
	return chosen, nodes
}

// complete adds the best layers to a selection until it can hold no more, and returns the nodes that it leaves uncut.
func complete(g *goal, chosen selection, votes []vote) (_ selection, nodes float64) {
	votes = slices.Clone(votes)
	for {
		best, cutting := chosen, chosen.set()
		votes = slices.DeleteFunc(votes, func(v vote) bool { return v.cutBy(cutting) != 0 })
		nodes = uncut(votes, cutting)
		for layer := range g.partitions {
			if next, fits := chosen.with(g, layer); fits {
				if left := uncut(votes, next.set()); len(best.layers) == len(chosen.layers) || left < nodes {
					best, nodes = next, left
				}
			}
		}
		if len(best.layers) == len(chosen.layers) {
			return chosen, nodes
		}
		chosen = best
	}
}

// set returns the partitions that a selection follows.
func (s selection) set() (set partitionSet) {
	for _, i := range s.partitions {
		set[i/64] |= 1 << (i % 64)
	}
	return set
}

// cutBy is zero if every partition of the set allows the vote's nodes.
func (v *vote) cutBy(set partitionSet) (cutting uint64) {
	for i, word := range set {
		cutting |= word &^ v.allowing[i]
	}
	return cutting
}

func uncut(votes []vote, set partitionSet) (nodes float64) {
	for i := range votes {
		nodes += votes[i].nodes * float64(bit(votes[i].cutBy(set) == 0))
	}
	return nodes
}
