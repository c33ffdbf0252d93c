// Package bfs is the one breadth-first search, generic over a state.
//
// It is exact because it meets every state that k moves can reach before any
// that needs more, and tells states apart by comparing them whole: a hash only
// says where to look. Each level is expanded in the alphabetical order of its
// paths, so the first path to a state is the first in that order too. A search
// that stops while it expands level k has ruled out solutions of up to k moves.
package bfs

import (
	"errors"
	"iter"
	"slices"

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

const (
	// batch is the number of nodes expanded together. In a large search each
	// step misses the cache, and the processor overlaps the misses of a batch.
	batch = 32
	// checkEvery is the number of nodes between two looks at the budget.
	checkEvery = 1 << 11
)

// A Search holds the memory of one search at a time. Its zero value is ready.
type Search[S comparable] struct {
	store[S]
	// levels has the position of the first node of each depth, and last the end of the level at hand.
	levels []uint32
	// expanded counts the nodes of this search, and unchecked those since the last look at the budget.
	expanded  int64
	unchecked int

	// steps leads on from the batch at hand, each from the matching one of parents.
	steps   [4 * batch]Step[S]
	parents [4 * batch]uint32

	ways []int64 // by node: its shortest ways to a goal, once they are counted
}

// Solve answers a task with the alphabetically first shortest path to a goal,
// and analyzes it if asked. It fails with game.ErrUnsolvable if it has met every state,
// and otherwise with game.ErrOverLimit or a *game.GaveUpError.
func (s *Search[S]) Solve(p Problem[S], start S, t *game.Task, budget *game.Budget, answer *game.Answer) error {
	defer s.release()
	s.begin(p, start, budget)
	if t.Analyze {
		s.extraBytes = waysBytes
	}
	goal, err := s.run(t.MaxMoves)
	answer.Nodes += s.expanded
	if err != nil {
		return err
	}
	if t.Analyze {
		err = s.count(goal.parent(), answer)
	}
	// A best effort whose count gives up still has its solution.
	if err == nil || t.BestEffort {
		answer.Moves = s.appendPath(answer.Moves, goal)
	}
	return err
}

// Explore visits every state of a problem that has no goal, and returns them,
// the nearest to start first. They are valid until the next search.
func (s *Search[S]) Explore(p Problem[S], start S, budget *game.Budget) (iter.Seq[S], error) {
	s.begin(p, start, budget)
	if _, err := s.run(game.Unlimited); !errors.Is(err, game.ErrUnsolvable) {
		return nil, err
	}
	return func(yield func(S) bool) {
		for position := range s.met {
			if !yield(*s.state(position)) {
				return
			}
		}
	}, nil
}

func (s *Search[S]) begin(p Problem[S], start S, budget *game.Budget) {
	s.reset(p, start, budget)
	s.levels, s.expanded, s.unchecked = append(s.levels[:0], 0), 0, 0
}

// release drops the memory of a large search.
func (s *Search[S]) release() {
	if s.met > keptNodes {
		s.ways = nil
		s.free()
	}
}

// run returns the link to the first goal.
func (s *Search[S]) run(maxDepth int) (link, error) {
	for head := uint32(0); head < s.met; {
		depth, end := len(s.levels), s.met
		if depth > maxDepth {
			return 0, game.ErrOverLimit
		}
		s.levels = append(s.levels, end)
		for ; head < end; head = min(head+batch, end) {
			last := min(head+batch, end)
			steps := 0
			for parent := head; parent < last; parent++ {
				steps = s.expand(parent, steps)
			}
			s.expanded += int64(last - head)
			if goal, found := s.goalAmong(steps); found {
				return goal, nil
			}
			err := s.addAll(s.steps[:steps], s.parents[:steps])
			if err == nil {
				err = s.tick(int(last - head))
			}
			if err != nil {
				return 0, &game.GaveUpError{LowerBound: depth, Cause: err}
			}
		}
	}
	return 0, game.ErrUnsolvable
}

// expand puts a node's steps behind this many of the batch, and returns the new number.
func (s *Search[S]) expand(parent uint32, steps int) int {
	*(*[4]uint32)(s.parents[steps:]) = [4]uint32{parent, parent, parent, parent}
	return steps + s.problem.Expand(*s.state(parent), s.link(parent).move(), (*[4]Step[S])(s.steps[steps:]))
}

// goalAmong returns the link to the first goal among this many steps of the batch.
func (s *Search[S]) goalAmong(steps int) (goal link, found bool) {
	for i := range s.steps[:steps] {
		if step := &s.steps[i]; step.Goal {
			return newLink(s.parents[i], step.Move), true
		}
	}
	return 0, false
}

// tick counts some nodes, and now and then returns why the search must stop.
func (s *Search[S]) tick(nodes int) error {
	s.unchecked += nodes
	if s.unchecked < checkEvery {
		return nil
	}
	s.unchecked = 0
	return s.budget.Check()
}

// appendPath spells the path that ends in a link.
func (s *Search[S]) appendPath(moves []byte, last link) []byte {
	first := len(moves)
	for at := last; at.move() != NoMove; at = s.link(at.parent()) {
		moves = append(moves, game.Letters[at.move()])
	}
	slices.Reverse(moves[first:])
	return moves
}
