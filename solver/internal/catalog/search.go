package catalog

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
)

// A Search is one bound of IDA* on Tables, or a part of one. It keeps its
// memory between boards.
type Search struct {
	Poller *game.Poller

	goal       *goal
	board      Board
	directions [4]game.Direction

	selection selection
	reserve   int
	// root is the board's node but for its slack, and estimates has its estimate by lane.
	root      node
	estimates []int

	course
	expander expander
	// prefix is the one that is being searched, and left the moves that the bound leaves after it.
	prefix   string
	left     int
	children []node // of the prefix's last node
}

// Start prepares for a solvable board, and returns a length that no solution is
// under. Every solution has its parity. Of the cells that are images of each
// other, the goal's blank must be in the first. A move spelled d is made in
// directions[d].
//
// It uses the partitions that Tune has picked, or the usual ones if there are
// none. Any that the catalog has are sound, so it leaves out those that it lacks.
func (s *Search) Start(tables *Tables, board Board, blank int, directions [4]game.Direction, picks []int) (int, error) {
	g := tables.goals[blank]()
	chosen := g.selectionOf(picks)
	if s.goal != g || s.board != board || s.directions != directions || !slices.Equal(s.selection.picks, chosen.picks) {
		s.goal, s.board, s.directions = g, board, directions
		s.orient(tables, directions)
		if err := s.use(chosen); err != nil {
			return 0, err
		}
	}
	return slices.Max(s.estimates), nil
}

func (s *Search) use(chosen selection) error {
	s.selection = chosen
	if s.expander == nil {
		s.expander = expanders[0](&s.course)
	}
	s.expander.follow(s.goal, chosen)
	s.root = node{position: s.position()}
	s.estimates = make([]int, len(chosen.partitions))
	for slot, p := range chosen.patterns {
		at, cost, err := s.tables.place(&s.goal.patterns[p], &s.board, int(s.root.blank))
		if err != nil {
			s.goal = nil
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

// Within searches the paths that begin with prefix, and that pruner lets
// through, for the first solution of bound moves.
// If the board has a shorter solution, it may miss those of bound moves.
func (s *Search) Within(prefix string, bound int, pruner automaton.Automaton) (game.Outcome, error) {
	s.pruner = pruner
	s.scheduleRefunds(s.reserve, bound)
	if open, err := s.descend(prefix, bound); !open {
		return game.Outcome{Path: prefix}, err
	}
	s.prefix, s.left = prefix, bound-len(prefix)
	if s.left == 0 {
		return game.Outcome{Found: true, Path: prefix}, nil
	}
	switch found, err := s.exhaust(); {
	case err != nil:
		return game.Outcome{Path: s.Front()}, err
	case found:
		// A trail has only the start of the solution. The rest is cheap to find again.
		return s.Within(s.Front(), bound, pruner)
	}
	return game.Outcome{}, nil
}

// Front returns, during a poll, the path before which Within has searched everything.
func (s *Search) Front() string {
	trail, left, _ := s.expander.front()
	return s.prefix + trail.Spell(s.left-left)
}

// descend leaves the node at the end of prefix alone in the expander, or reports
// false if the search would not get there.
func (s *Search) descend(prefix string, bound int) (bool, error) {
	root := s.root
	root.slack, root.left = allowedAll, uint16(bound)
	for lane, estimate := range s.estimates {
		allowed, err := detours(bound-2*s.reserve, estimate)
		if err != nil || allowed < noDetour {
			return false, err
		}
		root.slack |= allowed << (8 * lane)
	}
	s.expander.restart(&root)
	for _, letter := range []byte(prefix) {
		s.expander.expand()
		s.children = s.expander.batch(s.children[:0])
		move := uint64(strings.IndexByte(game.Letters, letter))
		child := slices.IndexFunc(s.children, func(n node) bool { return n.path == move })
		if child < 0 {
			return false, nil
		}
		s.expander.restart(&s.children[child])
	}
	return true, nil
}

// exhaust searches below the expander's nodes for the first path that uses up its moves.
//
// It is a depth-first search that takes the first few nodes at once. No node
// is deeper than one before it, since those before are expanded at least
// as often. So when any node has used up its moves the first one has, and that is the
// first in the alphabet.
func (s *Search) exhaust() (found bool, err error) {
	for {
		if _, left, ok := s.expander.front(); !ok || left == 0 {
			return ok, nil
		}
		if s.Poller.Due() {
			if err := s.Poller.Ask(); err != nil {
				return false, err
			}
		}
		s.Poller.Nodes += s.expander.expand()
	}
}
