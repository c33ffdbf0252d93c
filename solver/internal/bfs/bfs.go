// Package bfs is the one breadth-first search, generic over a state.
package bfs

import (
	"errors"
	"iter"
	"runtime"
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
	// first reached state, or NoMove. A step may lead back to state. A move
	// may be left out only if fewer moves do the same, or counts would be short.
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
	// hugeNodes is the most whose memory may lie uncollected beside the next search's.
	hugeNodes = 1 << 19
)

type node[S comparable] struct {
	state         S
	parent, depth uint32
	move          game.Direction
}

// A Search holds the memory of one search at a time. Its zero value is ready.
type Search[S comparable] struct {
	// nodes[:met] is every state met, in order: the queue, and the tree of paths.
	nodes []node[S]
	met   uint32
	seen  index
	steps [4]Step[S]
	ways  []int64 // by node: its shortest ways to a goal, once they are counted
}

// Solve answers a task with the alphabetically first shortest path to a goal,
// and analyzes it if asked. It fails with game.ErrUnsolvable if it has met every state,
// and otherwise with game.ErrOverLimit or a *game.GaveUpError.
//
// Each level is expanded in the alphabetical order of its paths, so the first
// path to reach any state is the first in that order too.
func (s *Search[S]) Solve(p Problem[S], start S, t *game.Task, budget *game.Budget, answer *game.Answer) error {
	parent, last, err := s.run(p, start, t.MaxMoves, budget)
	if err == nil && t.Analyze {
		// A count that gives up still has its solution.
		err = s.count(p, parent, budget, answer)
		if err != nil && t.BestEffort {
			answer.Moves = append(s.appendPath(answer.Moves, parent), game.Letters[last])
		}
	}
	if err == nil {
		answer.Moves = append(s.appendPath(answer.Moves, parent), game.Letters[last])
	}
	s.release()
	return err
}

// release drops the memory of a large search.
func (s *Search[S]) release() {
	if room := cap(s.nodes); room > keptNodes {
		if *s = (Search[S]{}); room > hugeNodes {
			runtime.GC()
		}
	}
}

// Explore visits every state of a problem that has no goal, and returns them,
// the nearest to start first. They are valid until the next search.
func (s *Search[S]) Explore(p Problem[S], start S, budget *game.Budget) (iter.Seq[S], error) {
	if _, _, err := s.run(p, start, game.Unlimited, budget); !errors.Is(err, game.ErrUnsolvable) {
		return nil, err
	}
	return func(yield func(S) bool) {
		for _, n := range s.nodes[:s.met] {
			if !yield(n.state) {
				return
			}
		}
	}, nil
}

// run returns the node from which a goal is one move away, and that move.
func (s *Search[S]) run(p Problem[S], start S, maxDepth int, budget *game.Budget) (uint32, game.Direction, error) {
	s.begin(p, start)
	for head := uint32(0); head < s.met; head++ {
		from := &s.nodes[head]
		depth := from.depth + 1
		if int(depth) > maxDepth {
			return 0, 0, game.ErrOverLimit
		}
		if head%checkEvery == checkEvery-1 {
			if err := budget.Check(); err != nil {
				return 0, 0, &game.GaveUpError{LowerBound: int(depth), Cause: err}
			}
		}
		steps := s.steps[:p.Expand(from.state, from.move, &s.steps)]
		nodes, met := s.nodes, s.met
		for i := range steps {
			step := &steps[i]
			if step.Goal {
				return head, step.Move, nil
			}
			// Whether a state is new is a coin toss, so nothing branches on it. It
			// is queued on trial, where the search for it ends if it is new.
			trial := &nodes[met]
			trial.state, trial.parent, trial.depth, trial.move = step.State, head, depth, step.Move
			slot, at := s.seen.probe(step.Hash, met)
			for nodes[at].state != step.State {
				slot, at = s.seen.probe(slot+1, met)
			}
			s.seen.put(slot, at)
			met += (met - at - 1) >> 31
			s.met = met
		}
		if int(met)+len(s.steps) > len(nodes) {
			if err := s.grow(p, budget); err != nil {
				return 0, 0, &game.GaveUpError{LowerBound: int(depth), Cause: err}
			}
		}
	}
	return 0, 0, game.ErrUnsolvable
}

func (s *Search[S]) begin(p Problem[S], start S) {
	s.resize(firstSlots)
	s.nodes[0], s.met = node[S]{state: start, move: NoMove}, 1
	s.enter(p, 0)
}

// resize empties the index, and allows for as many nodes as keep it half empty.
// It may drop the nodes.
func (s *Search[S]) resize(slots int) {
	s.seen.reset(s.met, slots)
	if room := slots / 2; room > cap(s.nodes) {
		s.nodes = make([]node[S], room)
	}
	s.nodes = s.nodes[:slots/2]
}

// enter adds a node to an index that holds those before it.
func (s *Search[S]) enter(p Problem[S], position uint32) {
	slot, at := s.seen.probe(p.Hash(s.nodes[position].state), position)
	for at != position {
		slot, at = s.seen.probe(slot+1, position)
	}
	s.seen.put(slot, position)
}

// grow doubles the room for nodes. All the smaller rooms may not be collected
// yet, so it needs four times what the search has now.
func (s *Search[S]) grow(p Problem[S], budget *game.Budget) error {
	const twoSlots = 8
	old, room := s.nodes, len(s.nodes)
	if 4*int64(room)*int64(unsafe.Sizeof(node[S]{})+twoSlots) > budget.Memory || room >= maxNodes {
		return ErrMemory
	}
	s.resize(4 * room)
	// Copying a gigabyte at once could overrun the time-out by seconds.
	for position := range s.met {
		s.nodes[position] = old[position]
		if s.enter(p, position); position%checkEvery == checkEvery-1 {
			if err := budget.Check(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Search[S]) appendPath(moves []byte, at uint32) []byte {
	first := len(moves)
	for ; at != 0; at = s.nodes[at].parent {
		moves = append(moves, game.Letters[s.nodes[at].move])
	}
	slices.Reverse(moves[first:])
	return moves
}
