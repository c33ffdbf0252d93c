package catalog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fewest/fewest/solver/internal/game"
)

// A Search is one bound of IDA* on Tables, or a part of one. It keeps its
// memory between boards.
type Search struct {
	// Poll is called after about every game.PollEvery nodes, and stops the
	// search by returning an error.
	Poll func() error

	tables *Tables
	goal   *goal
	board  Board

	selection selection
	// root is the board's node but for its slack, and estimates has its estimate by lane.
	root      node
	estimates []int

	expander
	unpolled int
}

// Start prepares for a solvable board, and returns a length that no solution is
// under. Every solution has its parity. Of the cells that are images of each
// other, the goal's blank must be in the first. A move spelled d is made in
// direction turn[d].
func (s *Search) Start(tables *Tables, board Board, blank int, turn [4]game.Direction) (int, error) {
	s.tables, s.goal, s.board = tables, tables.goals[blank](), board
	s.orient(tables, turn)
	if err := s.use(s.goal.usual); err != nil {
		return 0, err
	}
	return slices.Max(s.estimates), nil
}

func (s *Search) use(chosen selection) error {
	s.selection = chosen
	s.follow(s.goal, chosen)
	s.root = node{position: s.position()}
	s.estimates = make([]int, len(chosen.partitions))
	for slot, p := range chosen.patterns {
		at, cost, err := s.tables.place(&s.goal.patterns[p], &s.board, int(s.root.blank))
		if err != nil {
			return err
		}
		s.root.placements[slot] = at
		for lane, partition := range chosen.partitions {
			if slices.Contains(s.goal.partitions[partition], p) {
				s.estimates[lane] += cost
			}
		}
	}
	return nil
}

func (s *Search) position() position {
	start := position{blank: uint8(bytes.IndexByte(s.board[:], uint8(s.goal.blank)))}
	copy(start.tiles[:], s.board[:])
	return start
}

// Within searches the paths that begin with prefix for the alphabetically
// first solution of bound moves, where none is shorter.
//
// If Poll stops it, the outcome names the branches that are still to search.
func (s *Search) Within(prefix string, bound int) (game.Outcome, error) {
	if open, err := s.descend(prefix, bound); !open {
		return game.Outcome{}, err
	}
	if len(prefix) == bound {
		return game.Outcome{Found: true, Moves: prefix}, nil
	}
	left := bound - len(prefix)
	path, found, err := s.exhaust()
	outcome := game.Outcome{Found: found}
	if err != nil {
		outcome.Rest = s.branches(prefix, left)
	}
	if !found {
		return outcome, err
	}
	start := prefix + spell(path, left)
	switch {
	case left <= recorded:
		outcome.Moves = start
	case err != nil:
		outcome = game.Outcome{Rest: append(outcome.Rest, start)}
	default:
		// The rest of the path is cheap to find again.
		return s.Within(start, bound)
	}
	return outcome, err
}

// descend leaves the node at the end of prefix alone on the stack, or reports
// false if the search would not get there.
func (s *Search) descend(prefix string, bound int) (bool, error) {
	root := s.root
	root.slack, root.left = allowedAll, uint16(bound)
	for lane, estimate := range s.estimates {
		allowed, err := detours(bound, estimate)
		if err != nil || allowed < noDetour {
			return false, err
		}
		root.slack |= allowed << (8 * lane)
	}
	root.digit = 1
	s.plant(&root)
	for _, letter := range []byte(prefix) {
		s.expand()
		move := uint64(strings.IndexByte(game.Letters, letter))
		child := slices.IndexFunc(s.stack, func(id uint32) bool { return s.nodes[id].path == move })
		if child < 0 {
			return false, nil
		}
		root = s.nodes[s.stack[child]]
		root.path, root.digit = 0, 1
		s.plant(&root)
	}
	return true, nil
}

// exhaust searches below the stack for the first path that uses up its moves.
//
// It is a depth-first search that takes the first few nodes off its stack at
// once. A solution makes every later node pointless, but an earlier one may
// still be on its way to a better one, so it goes on until the stack is empty.
func (s *Search) exhaust() (path uint64, found bool, err error) {
	for len(s.stack) > 0 && err == nil {
		parents, solved := s.expand()
		if solved {
			first := len(s.stack) - 1
			for s.nodes[s.stack[first]].left != 0 {
				first--
			}
			path, found = s.nodes[s.stack[first]].path, true
			s.drop(first + 1)
		}
		if s.unpolled += parents; s.unpolled >= game.PollEvery {
			s.unpolled, err = 0, s.Poll()
		}
	}
	return path, found, err
}

// branches spells the paths on the stack in alphabetical order, each as far as it is recorded.
func (s *Search) branches(prefix string, left int) (paths []string) {
	for _, id := range slices.Backward(s.stack) {
		paths = append(paths, prefix+spell(s.nodes[id].path, left-int(s.nodes[id].left)))
	}
	return slices.Compact(paths)
}

func spell(path uint64, depth int) string {
	letters := make([]byte, min(depth, recorded))
	for i := range letters {
		letters[i] = game.Letters[path>>(2*i)&3]
	}
	return string(letters)
}
