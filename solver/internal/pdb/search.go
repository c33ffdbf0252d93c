package pdb

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
)

// A Search is one bound of IDA* on Tables, or a part of one. It keeps its
// memory between boards.
type Search struct {
	Poller *game.Poller

	*expander // made when first needed
	turn      [4]game.Direction
	root      [2]view

	// way is the last prefix that was followed, and waypoints has the node before
	// each of its moves and after the last. The next prefix mostly starts the same.
	way       string
	waypoints []node
	bound     int // of the waypoints
}

// Start prepares for a solvable board, and returns a length that no solution is
// under. A move spelled d is made in direction turn[d] on the tables' grid.
func (s *Search) Start(tables *Tables, board Board, turn [4]game.Direction) (int, error) {
	if s.expander == nil {
		s.expander = &expander{kernel: kernels[0]}
	}
	if s.tables != tables || s.turn != turn {
		s.turn, s.root = turn, [2]view{}
		s.orient(tables, turn)
	}
	if s.root[0].board != board {
		views, err := tables.views(board)
		if err != nil {
			return 0, err
		}
		s.root = views
	}
	s.waypoints = s.waypoints[:0]
	return s.estimate(), nil
}

func (s *Search) estimate() int { return max(s.root[0].estimate(), s.root[1].estimate()) }

// Within searches the paths that begin with prefix, and that pruner lets
// through, for the first solution of bound moves.
// If the board has a shorter solution, it may miss those of bound moves.
func (s *Search) Within(prefix string, bound int, pruner automaton.Automaton) (game.Outcome, error) {
	if bound > maxBound {
		return game.Outcome{Path: prefix}, fmt.Errorf("no board of %d cells needs %d moves", s.tables.grid.Cells(), bound)
	}
	if s.estimate() > bound {
		return game.Outcome{}, nil
	}
	if len(s.waypoints) == 0 || s.bound != bound || &s.pruner[0] != &pruner[0] {
		s.bound, s.pruner, s.way = bound, pruner, ""
		s.waypoints = append(s.waypoints[:0], newNode(&s.root, bound))
	}
	for {
		start, open := s.descend(prefix)
		if !open {
			return game.Outcome{}, nil
		}
		if len(prefix) == bound {
			return game.Outcome{Found: true, Path: prefix}, nil
		}
		s.plant(start)
		err := s.exhaust(bound - len(prefix))
		if s.size == 0 {
			return game.Outcome{}, nil
		}
		prefix = s.Front()
		if err != nil || len(prefix) == bound {
			return game.Outcome{Found: err == nil, Path: prefix}, err
		}
		// The trail has only the start of the solution. The rest is cheap to find again.
	}
}

// Front returns, during a poll, the path before which Within has searched everything.
func (s *Search) Front() string {
	top := s.node(s.size - 1)
	return s.way + top.trail().Spell(top.depth())
}

// descend returns the node that a prefix leads to, or false if the search would not get there.
func (s *Search) descend(prefix string) (_ node, open bool) {
	depth := 0
	for depth < min(len(prefix), len(s.way)) && prefix[depth] == s.way[depth] {
		depth++
	}
	for s.waypoints = s.waypoints[:depth+1]; depth < len(prefix); depth++ {
		s.plant(s.waypoints[depth])
		s.expand()
		child := slices.Index(s.stack[pathLow][:s.size], uint32(strings.IndexByte(game.Letters, prefix[depth])))
		if child < 0 {
			break
		}
		s.waypoints = append(s.waypoints, s.node(child))
	}
	s.way = prefix[:depth]
	return s.waypoints[depth], depth == len(prefix)
}

// exhaust expands the stack until it is empty, or the node on top is this deep and so a solution.
//
// It is a depth-first search that takes several nodes off its stack at once.
// Their children go back in the same order, so the node on top is always both
// the deepest and the alphabetically first.
func (s *Search) exhaust(depth int) error {
	for s.size > 0 && cursor(s.stack[cursorField][s.size-1]).depth() < depth {
		if s.Poller.Due() {
			if err := s.Poller.Ask(); err != nil {
				return err
			}
		}
		s.Poller.Nodes += s.expand()
	}
	return nil
}
