// Package bfs is the one breadth-first search, generic over a state.
package bfs

import (
	"errors"
	"iter"
	"slices"
	"unsafe"

	"github.com/fewest/fewest/solver/internal/game"
)

// A Problem is a graph whose edges are moves.
type Problem[S comparable] interface {
	// Hash spreads states evenly over all 32 bits.
	Hash(state S) uint32
	// Expand fills steps with the useful moves from state, in the order of
	// their Direction, and returns how many there are. last is the move that
	// first reached state, or NoMove.
	Expand(state S, last game.Direction, steps *[4]Step[S]) int
}

// NoMove stands for the move that reached the start.
const NoMove game.Direction = 4

// A Step is one move and where it leads.
type Step[S comparable] struct {
	State S
	Hash  uint32 // Problem.Hash of State, given here to save an indirect call
	Move  game.Direction
	Goal  bool // the move solves the problem; State is then unused
}

// ErrMemory is the cause of giving up when the states outgrow the budget.
var ErrMemory = errors.New("the search outgrew its memory budget")

const (
	// checkEvery is the number of states between two looks at the budget.
	checkEvery = 1 << 12
	// keptNodes is the most states whose memory is held for the next search.
	keptNodes = 1 << 16
)

type node[S comparable] struct {
	state  S
	hash   uint32
	parent uint32
	move   game.Direction
}

// A Search holds the memory of one search at a time. Its zero value is ready.
type Search[S comparable] struct {
	// nodes is every state met, in order: the queue, and the tree of paths.
	nodes []node[S]
	// levels[d] is the index of the first node at depth d.
	levels []int
	seen   index
	steps  [4]Step[S]
}

// Solve appends the alphabetically first shortest path to a goal, of at most
// maxDepth moves. It fails with game.ErrUnsolvable if it has met every state,
// and otherwise with game.ErrOverLimit or a *game.GaveUp.
//
// Each level is expanded in the alphabetical order of its paths, so the first
// path to reach any state is the first in that order too.
func (s *Search[S]) Solve(p Problem[S], start S, maxDepth int, budget *game.Budget, moves []byte) ([]byte, error) {
	parent, last, err := s.run(p, start, maxDepth, budget)
	if err == nil {
		moves = append(s.appendPath(moves, parent), game.Letters[last])
	}
	if cap(s.nodes) > keptNodes {
		*s = Search[S]{}
	}
	return moves, err
}

// Explore visits every state of a problem that has no goal, and returns them
// with their distances from start. They are valid until the next search.
func (s *Search[S]) Explore(p Problem[S], start S, budget *game.Budget) (iter.Seq2[S, int], error) {
	if _, _, err := s.run(p, start, game.Unlimited, budget); !errors.Is(err, game.ErrUnsolvable) {
		return nil, err
	}
	return func(yield func(S, int) bool) {
		depth := 0
		for i := range s.nodes {
			if depth+1 < len(s.levels) && i == s.levels[depth+1] {
				depth++
			}
			if !yield(s.nodes[i].state, depth) {
				return
			}
		}
	}, nil
}

// run returns the node from which a goal is one move away, and that move.
func (s *Search[S]) run(p Problem[S], start S, maxDepth int, budget *game.Budget) (int, game.Direction, error) {
	s.seen.reset(len(s.nodes))
	s.nodes, s.levels = s.nodes[:0], s.levels[:0]
	s.visit(&Step[S]{State: start, Hash: p.Hash(start), Move: NoMove}, 0)

	for head, levelEnd := 0, 0; head < len(s.nodes); head++ {
		if head == levelEnd {
			if len(s.levels) == maxDepth {
				return 0, 0, game.ErrOverLimit
			}
			s.levels, levelEnd = append(s.levels, head), len(s.nodes)
		}
		if head%checkEvery == checkEvery-1 {
			if err := s.afford(budget); err != nil {
				return 0, 0, &game.GaveUp{LowerBound: len(s.levels), Cause: err}
			}
		}
		for i := range p.Expand(s.nodes[head].state, s.nodes[head].move, &s.steps) {
			step := &s.steps[i]
			if step.Goal {
				return head, step.Move, nil
			}
			s.visit(step, head)
		}
	}
	return 0, 0, game.ErrUnsolvable
}

// visit queues the step's state unless it was met before.
func (s *Search[S]) visit(step *Step[S], parent int) {
	slot, at, taken := s.seen.probe(step.Hash)
	for taken {
		if s.nodes[at].state == step.State {
			return
		}
		slot, at, taken = s.seen.probe(slot + 1)
	}
	s.seen.put(slot, len(s.nodes))
	s.nodes = append(s.nodes, node[S]{step.State, step.Hash, uint32(parent), step.Move})
	if s.seen.crowded(len(s.nodes)) {
		s.reindex()
	}
}

func (s *Search[S]) reindex() {
	s.seen.grow(len(s.nodes))
	for at := range s.nodes {
		slot, _, taken := s.seen.probe(s.nodes[at].hash)
		for taken {
			slot, _, taken = s.seen.probe(slot + 1)
		}
		s.seen.put(slot, at)
	}
}

// afford checks the budget. A state costs its node twice and a quarter, since
// the old queue lives while append copies it, and up to ten slots of the index.
func (s *Search[S]) afford(budget *game.Budget) error {
	const perSlot = 4
	perState := int64(unsafe.Sizeof(node[S]{}))*9/4 + 10*perSlot
	if int64(len(s.nodes))*perState > budget.Memory || len(s.nodes) > maxNodes {
		return ErrMemory
	}
	return budget.Check()
}

func (s *Search[S]) appendPath(moves []byte, at int) []byte {
	first := len(moves)
	for ; at != 0; at = int(s.nodes[at].parent) {
		moves = append(moves, game.Letters[s.nodes[at].move])
	}
	slices.Reverse(moves[first:])
	return moves
}
