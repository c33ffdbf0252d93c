package puzzle

import (
	"math/bits"
	"strings"

	"github.com/fewest/fewest/solver/internal/automaton"
	"github.com/fewest/fewest/solver/internal/game"
)

// A plain search is IDA* that needs no table, for a board of any size.
//
// Its estimate is the Manhattan distance plus linear conflicts. The tiles that
// are in their goal row and never leave it keep their order, so all but a
// longest increasing run of them must step out and back: two upright moves
// each that the distance does not count. Columns do the same with sideways moves.
type plain struct {
	poller *game.Poller

	rows, cols int
	start      [MaxCells]uint8
	tiles      [MaxCells]uint8
	at         [MaxCells]point // by cell
	home       [MaxCells]point // by tile
	neighbours [MaxCells][4]int8
	pruner     automaton.Automaton
	path       []byte
	first      int // the estimate at the start
	err        error
}

type point struct{ y, x int8 }

// load prepares for a task, and returns a length that no solution is under.
func (p *plain) load(t game.Task) int {
	if t.Rows != p.rows || t.Cols != p.cols {
		p.rows, p.cols = t.Rows, t.Cols
		for cell := range t.Cells {
			p.at[cell] = point{int8(cell / t.Cols), int8(cell % t.Cols)}
			for d := range game.Direction(4) {
				p.neighbours[cell][d] = -1
				if next, ok := d.Step(cell, t.Rows, t.Cols); ok {
					p.neighbours[cell][d] = int8(next)
				}
			}
		}
	}
	copy(p.tiles[:], t.Cells)
	for cell, tile := range goalOf(t) {
		p.home[tile] = p.at[cell]
	}
	p.start, p.first = p.tiles, p.estimate()
	return p.first
}

// Within implements engine.
func (p *plain) Within(prefix string, bound int, pruner automaton.Automaton) (game.Outcome, error) {
	p.tiles, p.pruner, p.path, p.err = p.start, pruner, append(p.path[:0], prefix...), nil
	blank, state, estimate := blankCell(p.tiles[:]), automaton.State(0), p.first
	for _, letter := range []byte(prefix) {
		d := game.Direction(strings.IndexByte(game.Letters, letter))
		from := int(p.neighbours[blank][d])
		state = pruner[state][d]
		if from < 0 || state == automaton.Redundant {
			return game.Outcome{}, nil
		}
		estimate += p.slide(from, blank, d.Vertical())
		blank = from
	}
	left := bound - len(prefix)
	if estimate > left {
		return game.Outcome{}, nil
	}
	if over := p.within(blank, state, estimate, left); !over {
		return game.Outcome{}, nil
	}
	return game.Outcome{Found: p.err == nil, Path: string(p.path)}, p.err
}

func (p *plain) estimate() (moves int) {
	for cell, tile := range p.tiles[:p.rows*p.cols] {
		if tile != 0 {
			moves += abs(int(p.at[cell].y-p.home[tile].y)) + abs(int(p.at[cell].x-p.home[tile].x))
		}
	}
	for y := range p.rows {
		moves += p.detours(point{y: int8(y)}, true)
	}
	for x := range p.cols {
		moves += p.detours(point{x: int8(x)}, false)
	}
	return moves
}

// detours counts the moves that conflicts add in the row or column through a point.
func (p *plain) detours(through point, row bool) int {
	// Bit k of ends is set if k is the lowest end of the increasing runs of some
	// length, so its bits count the longest run. A new place replaces the next
	// higher end: places 0, 3, 1 give 0001, 1001, 0011, and one of the three must step out.
	var ends uint64
	residents := 0
	join := func(place int8) {
		higher := ends &^ (1<<(place&63) - 1)
		ends = ends&^(higher&-higher) | 1<<(place&63)
		residents++
	}
	if row {
		for _, tile := range p.tiles[int(through.y)*p.cols:][:p.cols] {
			if home := p.home[tile]; home.y == through.y && tile != 0 {
				join(home.x)
			}
		}
	} else {
		for cell := int(through.x); cell < p.rows*p.cols; cell += p.cols {
			if home := p.home[p.tiles[cell]]; home.x == through.x && p.tiles[cell] != 0 {
				join(home.y)
			}
		}
	}
	return 2 * (residents - bits.OnesCount64(ends))
}

// within searches for a solution of left more moves. It returns true when the
// search is over: with the solution in path, or with err set and path where it stopped.
func (p *plain) within(blank int, state automaton.State, estimate, left int) bool {
	if left == 0 {
		return true
	}
	if p.poller.Due() {
		p.err = p.poller.Ask()
		if p.err != nil {
			return true
		}
	}
	p.poller.Nodes++
	for d, next := range &p.pruner[state] {
		from := int(p.neighbours[blank][d])
		if from < 0 || next == automaton.Redundant {
			continue
		}
		after := estimate + p.slide(from, blank, game.Direction(d).Vertical())
		if after < left {
			p.path = append(p.path, game.Letters[d])
			if p.within(from, next, after, left-1) {
				return true
			}
			p.path = p.path[:len(p.path)-1]
		}
		p.tiles[from], p.tiles[blank] = p.tiles[blank], 0
	}
	return false
}

// slide moves the tile at from into the blank and returns the estimate's
// change. Conflicts change only if the tile enters or leaves its goal line.
func (p *plain) slide(from, blank int, vertical bool) (change int) {
	tile := p.tiles[from]
	home := p.home[tile]
	before, after := p.at[from].x-home.x, p.at[blank].x-home.x
	if vertical {
		before, after = p.at[from].y-home.y, p.at[blank].y-home.y
	}
	crosses := before == 0 || after == 0
	if crosses {
		change -= p.detours(home, vertical)
	}
	p.tiles[blank], p.tiles[from] = tile, 0
	if crosses {
		change += p.detours(home, vertical)
	}
	return change + abs(int(after)) - abs(int(before))
}
