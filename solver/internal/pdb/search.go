package pdb

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pattern"
)

// batch is the number of nodes expanded together. Nearly every lookup misses
// the cache, and the processor overlaps the misses of a batch.
const batch = 32

type node struct {
	views [2]view
	path  game.Trail
	moves automaton.State
	blank uint8
	depth uint8
	left  uint8 // moves until the bound
}

// A child is a move from a node that the tables have not ruled out yet.
type child struct {
	entry  uint64
	after  [2]shift
	parent uint8
	move   game.Direction
	moves  automaton.State
	bit    uint8
}

// A shift is what a move does to one view.
type shift struct {
	placement placement
	pattern   uint8
	change    uint8
}

// A Search is one bound of IDA* on Tables, or a part of one. It keeps its
// memory between boards.
type Search struct {
	Poller *game.Poller

	tables   *Tables
	mirrored bool
	pruner   automaton.Automaton
	slides   [16][4][2]slide // by blank, move and view
	legal    [16][4]uint8
	turn     [4]game.Direction
	root     node

	stack    []node // alphabetically last at the bottom
	parents  [batch]node
	children [4 * batch]child
}

// Start prepares for a solvable board, and returns a length that no solution is
// under. A move spelled d is made in direction turn[d] on the tables' grid.
func (s *Search) Start(tables *Tables, board Board, turn [4]game.Direction) (int, error) {
	if s.tables != tables || s.turn != turn {
		s.orient(tables, turn)
	}
	if s.root.views[0].board != board {
		views, err := tables.views(board)
		if err != nil {
			return 0, err
		}
		s.root = node{views: views, blank: uint8(board.Blank())}
	}
	return s.root.estimate(), nil
}

func (n *node) estimate() int { return int(max(n.views[0].total, n.views[1].total)) }

func (s *Search) orient(tables *Tables, turn [4]game.Direction) {
	g := tables.grid
	s.tables, s.turn, s.mirrored, s.root = tables, turn, g.mirrored(), node{}
	s.legal = [16][4]uint8{}
	for blank := range g.Cells() {
		for move, d := range turn {
			if from, ok := d.Step(blank, g.Rows, g.Cols); ok {
				s.legal[blank][move] = 1
				s.slides[blank][move][0] = newSlide(from, blank)
				if s.mirrored {
					s.slides[blank][move][1] = newSlide(g.mirror(from), g.mirror(blank))
				}
			}
		}
	}
}

// Within searches the paths that begin with prefix, and that pruner lets
// through, for the first solution of bound moves. None may be shorter.
func (s *Search) Within(prefix string, bound int, pruner automaton.Automaton) (game.Outcome, error) {
	if bound > math.MaxUint8 {
		return game.Outcome{Path: prefix}, fmt.Errorf("no board of %d cells needs %d moves", s.tables.grid.Cells(), bound)
	}
	s.pruner = pruner
	if !s.descend(prefix, bound) {
		return game.Outcome{}, nil
	}
	left := bound - len(prefix)
	if left == 0 {
		return game.Outcome{Found: true, Path: prefix}, nil
	}
	switch trail, found, err := s.exhaust(); {
	case err != nil:
		next := &s.stack[len(s.stack)-1]
		return game.Outcome{Path: prefix + next.path.Spell(int(next.depth))}, err
	case found:
		// What the trail does not hold is cheap to find again.
		return s.Within(prefix+trail.Spell(left), bound, pruner)
	}
	return game.Outcome{}, nil
}

// descend leaves the node at the end of prefix alone on the stack, or reports
// false if the search would not get there.
func (s *Search) descend(prefix string, bound int) bool {
	at := s.root
	at.left = uint8(bound)
	for _, letter := range []byte(prefix) {
		s.parents[0], s.stack = at, s.stack[:0]
		children, move := s.generate(1), game.Direction(strings.IndexByte(game.Letters, letter))
		children = s.admitAll(slices.DeleteFunc(children, func(c child) bool { return c.move != move }))
		if len(children) == 0 {
			return false
		}
		at = *s.push(&children[0])
	}
	at.path, at.depth = 0, 0
	s.stack = append(s.stack[:0], at)
	return s.root.estimate() <= bound
}

// exhaust searches below the stack for the first path that uses up its moves.
//
// It is a depth-first search that takes the first few nodes off its stack at
// once. A solution makes every later node pointless, but an earlier one may
// still be on its way to a better one, so it goes on until the stack is empty.
func (s *Search) exhaust() (path game.Trail, found bool, err error) {
	for len(s.stack) > 0 {
		if s.Poller.Due() {
			if err := s.Poller.Ask(); err != nil {
				return 0, false, err
			}
		}
		rest := max(0, len(s.stack)-batch)
		taken := copy(s.parents[:], s.stack[rest:])
		s.stack = s.stack[:rest]
		s.Poller.Nodes += taken

		children := s.admitAll(s.generate(taken))
		for i := range children {
			if next := s.push(&children[i]); next.left == 0 {
				path, found, s.stack = next.path, true, s.stack[:0]
			}
		}
	}
	return path, found, nil
}

func (s *Search) admitAll(children []child) []child {
	if children = s.admit(children, 0); s.mirrored {
		children = s.admit(children, 1)
	}
	return children
}

// generate lists the moves of the first n parents, alphabetically last first.
//
// It and admit keep an item by advancing an index instead of branching: the
// branch would be a coin toss.
func (s *Search) generate(n int) []child {
	kept := 0
	for i := range s.parents[:n] {
		parent := &s.parents[i]
		next, legal := &s.pruner[parent.moves], &s.legal[parent.blank&15]
		for move := 3; move >= 0; move-- {
			c := &s.children[kept%len(s.children)]
			c.parent, c.move, c.moves = uint8(i), game.Direction(move), next[move]
			kept += int(legal[move] & bit(next[move] != automaton.Redundant))
		}
	}
	return s.children[:kept]
}

// admit keeps the children that one view still allows within the bound.
func (s *Search) admit(children []child, side int) []child {
	t := s.tables
	side &= 1
	for i := range children {
		c := &children[i]
		parent := &s.parents[c.parent%batch]
		v, slide := &parent.views[side], &s.slides[parent.blank&15][c.move&3][side]
		tile := v.board.Tile(int(slide.from))
		index := t.tiles[tile].pattern
		placement := t.after(v.placements[index], v.board, tile, slide)
		c.after[side] = shift{placement: placement, pattern: index}
		c.entry = t.entry(tile, placement, slide.from)
	}
	// A loop of nothing but loads has the most of them under way at once.
	for i, data := 0, t.data; i < len(children); i++ {
		children[i].bit = data[children[i].entry/8]
	}
	kept := 0
	for i := range children {
		c := &children[i]
		parent := &s.parents[c.parent%batch]
		v := &parent.views[side]
		delta := pattern.Change(v.costs[c.after[side].pattern], c.bit>>(c.entry%8))
		into := &children[kept]
		*into = *c
		into.after[side].change = delta
		kept += int(bit(v.total+delta < parent.left))
	}
	return children[:kept]
}

func (s *Search) push(c *child) *node {
	parent := &s.parents[c.parent%batch]
	s.stack = append(s.stack, *parent)
	next, slides := &s.stack[len(s.stack)-1], &s.slides[parent.blank&15][c.move&3]
	next.views[0].apply(&parent.views[0], &slides[0], c.after[0])
	if s.mirrored {
		next.views[1].apply(&parent.views[1], &slides[1], c.after[1])
	}
	next.path = parent.path | game.Trail(c.move)<<(2*uint(parent.depth))
	next.moves, next.blank, next.depth, next.left = c.moves, slides[0].from, parent.depth+1, parent.left-1
	return next
}

// apply turns v, a copy of before, into the view after a move.
func (v *view) apply(before *view, s *slide, after shift) {
	v.board = before.board.Slide(int(s.from), int(s.blank))
	v.placements[after.pattern] = after.placement
	v.costs[after.pattern] = before.costs[after.pattern] + after.change
	v.total = before.total + after.change
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
