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
	start      position
	position
	at         [MaxCells]point // by cell
	home       [MaxCells]point // by tile
	neighbours [MaxCells][4]int8
	pruner     automaton.Automaton
	path       []byte
	first      int // the estimate at the start
	err        error
}

type point struct{ y, x int8 }

// A position is a board, and the moves that conflicts add in each of its lines: the rows, and then the columns.
type position struct {
	tiles     [MaxCells]uint8
	conflicts [MaxCells]int8
}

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
	p.home[0] = point{-1, -1} // the blank is in no line's way
	p.first = p.distance()
	for line := range p.rows + p.cols {
		p.conflicts[line] = p.countConflicts(line)
		p.first += int(p.conflicts[line])
	}
	p.start = p.position
	return p.first
}

// Within implements engine.
func (p *plain) Within(prefix string, bound int, pruner automaton.Automaton) (game.Outcome, error) {
	p.position, p.pruner, p.path, p.err = p.start, pruner, append(p.path[:0], prefix...), nil
	blank, state, estimate := blankCell(p.tiles[:]), automaton.State(0), p.first
	for _, letter := range []byte(prefix) {
		d := game.Direction(strings.IndexByte(game.Letters, letter))
		from := int(p.neighbours[blank][d])
		state = pruner[state][d]
		if from < 0 || state == automaton.Redundant {
			return game.Outcome{}, nil
		}
		estimate += p.slide(from, blank, p.goalLine(from, d))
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

// Front implements engine.
func (p *plain) Front() string { return string(p.path) }

// distance returns the Manhattan distance.
func (p *plain) distance() (moves int) {
	for cell, tile := range p.tiles[:p.rows*p.cols] {
		if tile != 0 {
			moves += abs(int(p.at[cell].y-p.home[tile].y)) + abs(int(p.at[cell].x-p.home[tile].x))
		}
	}
	return moves
}

// countConflicts counts the moves that conflicts add in a line.
func (p *plain) countConflicts(line int) int8 {
	// Bit k of ends is set if k is the lowest end of the increasing runs of some
	// length, so its bits count the longest run. A new place replaces the next
	// higher end: places 0, 3, 1 give 0001, 1001, 0011, and one of the three must step out.
	var ends, residents uint64
	join := func(resident bool, place int8) {
		// A tile of another line has no bit, and changes nothing. A branch here would often be mispredicted.
		var bit uint64
		if resident {
			bit = 1
		}
		bit <<= place & 63
		higher := ends &^ (bit - 1)
		ends, residents = ends&^(higher&-higher)|bit, residents|bit
	}
	if x := line - p.rows; x < 0 {
		for _, tile := range p.tiles[line*p.cols:][:p.cols] {
			join(int(p.home[tile].y) == line, p.home[tile].x)
		}
	} else {
		for cell := x; cell < p.rows*p.cols; cell += p.cols {
			home := p.home[p.tiles[cell]]
			join(int(home.x) == x, home.y)
		}
	}
	return int8(2 * (bits.OnesCount64(residents) - bits.OnesCount64(ends)))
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
		line := p.goalLine(from, game.Direction(d))
		conflicts := p.conflicts[line]
		after := estimate + p.slide(from, blank, line)
		if after < left {
			p.path = append(p.path, game.Letters[d])
			if p.within(from, next, after, left-1) {
				return true
			}
			p.path = p.path[:len(p.path)-1]
		}
		p.tiles[from], p.tiles[blank], p.conflicts[line] = p.tiles[blank], 0, conflicts
	}
	return false
}

// goalLine returns the one line whose conflicts can change when the tile in a
// cell moves: its goal row if it moves up or down, and else its goal column.
func (p *plain) goalLine(cell int, d game.Direction) int {
	home := p.home[p.tiles[cell]]
	if d.Vertical() {
		return int(home.y)
	}
	return p.rows + int(home.x)
}

// slide moves the tile at from into the blank and returns the estimate's change.
func (p *plain) slide(from, blank, goalLine int) (change int) {
	before, after := int(p.at[from].y)-goalLine, int(p.at[blank].y)-goalLine
	if x := goalLine - p.rows; x >= 0 {
		before, after = int(p.at[from].x)-x, int(p.at[blank].x)-x
	}
	p.tiles[blank], p.tiles[from] = p.tiles[from], 0
	// Conflicts change only if the tile enters the line, or leaves one that has some.
	if old := p.conflicts[goalLine]; after == 0 || before == 0 && old > 0 {
		p.conflicts[goalLine] = p.countConflicts(goalLine)
		change = int(p.conflicts[goalLine] - old)
	}
	return change + abs(after) - abs(before)
}
