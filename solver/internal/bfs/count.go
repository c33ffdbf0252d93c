package bfs

import (
	"slices"

	"github.com/fewest/fewest/solver/internal/game"
)

// waysBytes is what counting needs for each node.
const waysBytes = 8

// count fills an answer's Solutions and Best, from the nodes of a search that
// has found its first goal one move from the node last.
//
// That search has met every state that is no further than last. So the
// shortest ways on from a node are the sum of those from its successors one
// level down, which are known if the levels are taken from the end.
func (s *Search[S]) count(last uint32, answer *game.Answer) error {
	length := len(s.levels) - 1
	nodes := s.levels[length]
	s.ways = slices.Grow(s.ways[:0], int(nodes))[:nodes]
	clear(s.ways)
	answer.Best = slices.Grow(answer.Best[:0], length)[:length]

	for depth, onPath := length-1, last; depth >= 0; depth, onPath = depth-1, s.link(onPath).parent() {
		first, end := s.levels[depth], s.levels[depth+1]
		if end == nodes {
			first = last // the search has found no goal from those before it
		}
		for at := first; at < end; at++ {
			if err := s.tick(1); err != nil {
				return &game.GaveUpError{LowerBound: length, Cause: err}
			}
			if best := s.sumWays(at, end); at == onPath {
				answer.Best[depth] = best
			}
		}
	}
	answer.Solutions = s.ways[0]
	return nil
}

// sumWays counts the ways on from a node whose level has this end, and returns the moves that begin them.
func (s *Search[S]) sumWays(at, end uint32) (best game.DirectionSet) {
	for i := range s.expand(at, 0) {
		if ways := s.waysAfter(&s.steps[i], end); ways > 0 {
			s.ways[at] = min(s.ways[at]+ways, game.MostSolutions)
			best |= 1 << s.steps[i].Move
		}
	}
	return best
}

// waysAfter returns the number of shortest solutions that begin with a step from the level with this end.
func (s *Search[S]) waysAfter(step *Step[S], end uint32) int64 {
	if step.Goal {
		return 1
	}
	if int(end) == len(s.ways) { // the deepest level, from which only a goal is soon enough
		return 0
	}
	if next, _, _ := s.find(step); next >= end {
		return s.ways[next]
	}
	return 0
}
