package puzzle

import (
	"math/bits"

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
	poll func() error

	rows, cols int
	tiles      [MaxCells]uint8
	at         [MaxCells]point // by cell
	home       [MaxCells]point // by tile
	neighbours [MaxCells][4]int8
	pruner     automaton.Automaton
	path       []byte
	unpolled   int
	err        error
}

type point struct{ y, x int8 }

func (p *plain) load(t game.Task) {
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
	p.err = nil
}

// solve works as pdb.Search.Solve does.
func (p *plain) solve(t game.Task, bound *int, moves []byte) ([]byte, error) {
	p.load(t)
	estimate := p.estimate()
	*bound = max(*bound, estimate)
	for round := 0; *bound <= t.MaxMoves; round, *bound = round+1, *bound+2 {
		p.pruner, p.path = automaton.Short(), moves
		if round >= 3 && len(t.Cells) > maxPackedCells {
			p.pruner = automaton.Long() // the search is long enough to repay building it
		}
		if p.within(blankCell(t.Cells), 0, estimate, *bound) {
			return p.path, p.err
		}
	}
	return moves, game.ErrOverLimit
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
	// Bit k of ends is set if k is the lowest end of the runs of some length.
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
// search is over: with the solution in path, or with err set.
func (p *plain) within(blank int, state automaton.State, estimate, left int) bool {
	if left == 0 {
		return true
	}
	if p.unpolled++; p.unpolled >= game.PollEvery {
		if p.unpolled, p.err = 0, p.poll(); p.err != nil {
			return true
		}
	}
	for d, next := range &p.pruner[state] {
		from := int(p.neighbours[blank][d])
		if from < 0 || next == automaton.Redundant {
			continue
		}
		if after := estimate + p.slide(from, blank, game.Direction(d).Vertical()); after < left {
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
