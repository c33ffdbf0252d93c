package bfs

import (
	"slices"

	"github.com/fewest/fewest/solver/internal/game"
)

// count fills an answer's Solutions and Best, from the nodes of a search that
// has found a goal one move from the node last.
//
// That search has met every state that is no further than last. So the
// shortest ways on from a node are the sum of those from its successors one
// level down, which are known if the nodes are taken from the end.
func (s *Search[S]) count(p Problem[S], last uint32, budget *game.Budget, answer *game.Answer) error {
	deepest := s.nodes[last].depth
	end := last
	for end < s.met && s.nodes[end].depth == deepest {
		end++
	}
	s.ways = slices.Grow(s.ways[:0], int(s.met))[:s.met]
	clear(s.ways)
	answer.Best = slices.Grow(answer.Best[:0], int(deepest)+1)[:deepest+1]

	for at, onPath := end-1, last; at < end; at-- { // until it wraps around
		if at%checkEvery == checkEvery-1 {
			if err := budget.Check(); err != nil {
				return &game.GaveUpError{LowerBound: int(deepest) + 1, Cause: err}
			}
		}
		from := &s.nodes[at]
		if from.depth == deepest && at < last {
			continue // the search has found no goal from it
		}
		var best game.DirectionSet
		for i := range p.Expand(from.state, from.move, &s.steps) {
			if ways := s.waysAfter(from, &s.steps[i], deepest); ways > 0 {
				s.ways[at] = min(s.ways[at]+ways, game.MostSolutions)
				best |= 1 << s.steps[i].Move
			}
		}
		if at == onPath {
			answer.Best[from.depth], onPath = best, from.parent
		}
	}
	answer.Solutions = s.ways[0]
	return nil
}

// waysAfter returns the number of shortest solutions from a node that begin with a step.
func (s *Search[S]) waysAfter(from *node[S], step *Step[S], deepest uint32) int64 {
	if step.Goal {
		return 1
	}
	if from.depth == deepest {
		return 0
	}
	if _, next := s.find(step); s.nodes[next].depth > from.depth {
		return s.ways[next]
	}
	return 0
}

// find returns the slot and the position of a step's state. If it is new, the position is met.
func (s *Search[S]) find(step *Step[S]) (slot, position uint32) {
	slot, position = s.seen.probe(step.Hash, s.met)
	for position != s.met && s.nodes[position].state != step.State {
		slot, position = s.seen.probe(slot+1, s.met)
	}
	return slot, position
}
