package pdb

import (
	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
	"github.com/fewest/fewest/solver/internal/pattern"
)

const (
	// batch is the number of nodes expanded together. Nearly every lookup misses
	// the cache, and the processor overlaps the misses of a batch.
	batch = 32
	// recorded is the number of moves that a node's path holds.
	recorded = 32
)

type node struct {
	views [2]view
	path  uint64 // two bits a move, the first lowest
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

// A Search is IDA* on Tables. It keeps its memory between boards.
type Search struct {
	// Poll is called as the search goes, and stops it by returning an error.
	Poll func() error

	tables   *Tables
	mirrored bool
	pruner   automaton.Automaton
	slides   [16][4][2]slide // by blank, move and view
	legal    [16][4]uint8
	turn     [4]game.Direction
	unpolled int

	stack    []node // alphabetically last at the bottom
	parents  [batch]node
	children [4 * batch]child
}

// Use prepares for boards of these tables. A move spelled d is made in
// direction turn[d] on their grid.
func (s *Search) Use(tables *Tables, turn [4]game.Direction) {
	if s.tables == tables && s.turn == turn {
		return
	}
	g := tables.grid
	s.tables, s.turn, s.mirrored, s.pruner = tables, turn, g.mirrored(), automaton.Long()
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

// Solve appends the alphabetically first shortest solution of a solvable board
// to moves, or fails with game.ErrOverLimit, pattern.ErrDamaged or Poll's error.
// *bound is a length that no solution is under, and rises as more is proved.
func (s *Search) Solve(board Board, bound *int, maxMoves int, moves []byte) ([]byte, error) {
	root, err := s.root(board)
	if err != nil {
		return moves, err
	}
	// Every solution has the parity of the estimate.
	*bound = max(*bound, int(root.views[0].total), int(root.views[1].total))
	for *bound += (*bound ^ int(root.views[0].total)) & 1; *bound <= maxMoves; *bound += 2 {
		if *bound == 0 {
			return moves, nil
		}
		root.left = uint8(*bound)
		path, found, err := s.within(&root)
		if err != nil {
			return moves, err
		}
		if found {
			return s.spell(board, path, *bound, moves)
		}
	}
	return moves, game.ErrOverLimit
}

// Estimate returns a length that no solution of a solvable board is under.
func (t *Tables) Estimate(board Board) (int, error) {
	views, err := t.views(board)
	return int(max(views[0].total, views[1].total)), err
}

func (s *Search) root(board Board) (node, error) {
	views, err := s.tables.views(board)
	return node{views: views, blank: uint8(board.Blank())}, err
}

// spell appends a solution of which path holds the start. It finds the rest by
// searching again from there, which is cheap: the exact length is known.
func (s *Search) spell(board Board, path uint64, length int, moves []byte) ([]byte, error) {
	for i := range min(length, recorded) {
		move := path >> (2 * i) & 3
		slide := &s.slides[board.Blank()][move][0]
		board = board.Slide(int(slide.from), int(slide.blank))
		moves = append(moves, game.Letters[move])
	}
	if length -= recorded; length <= 0 {
		return moves, nil
	}
	return s.Solve(board, &length, length, moves)
}

// within looks for the alphabetically first solution of root.left moves.
//
// It is a depth-first search that takes the first few nodes off its stack at
// once. A solution makes every later node pointless, but an earlier one may
// still be on its way to a better one, so it goes on until the stack is empty.
func (s *Search) within(root *node) (path uint64, found bool, err error) {
	s.stack = append(s.stack[:0], *root)
	for len(s.stack) > 0 {
		rest := max(0, len(s.stack)-batch)
		taken := copy(s.parents[:], s.stack[rest:])
		s.stack = s.stack[:rest]

		children := s.admit(s.generate(taken), 0)
		if s.mirrored {
			children = s.admit(children, 1)
		}
		for i := range children {
			if next := s.push(&children[i]); next.left == 0 {
				path, found, s.stack = next.path, true, s.stack[:0]
			}
		}
		if s.unpolled += taken; s.unpolled >= game.PollEvery {
			s.unpolled = 0
			if err := s.Poll(); err != nil {
				return 0, false, err
			}
		}
	}
	return path, found, nil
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
	next.path = parent.path | uint64(c.move)<<(2*uint(parent.depth))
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
