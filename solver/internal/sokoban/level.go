package sokoban

import (
	"math"
	"slices"
	"sync"

	"github.com/fewest/fewest/solver/internal/game"
)

// A cell is the number of a square of floor in a level.
type cell uint16

// The first two cells.
const (
	wall      cell = iota // stands for every wall, and is its own neighbour
	startCell             // where the player starts
)

// unreachable is the distance between two cells that no moves join.
const unreachable = math.MaxUint16

// A square is what a level knows of one cell.
type square struct {
	next     [4]cell // by game.Direction
	row, col uint8
	// pushes is the fewest that bring a box from here to a goal, if no other is in the way.
	pushes uint16
	// stuck marks the boxes of the position at hand, less those that frozen has found to be movable.
	stuck bool
}

// A level is the floor that the player could reach if no box were in the way, and what is on it.
type level struct {
	squares      []square // by cell
	boxes, goals []cell   // in rising order
	// sealedOff says that a box or an empty goal lies beyond this floor.
	sealedOff bool

	// Scratch space.
	cellAt       []cell
	pushes       []uint16
	queue, group []cell
}

// levels has the memory that Rules needs, which is called once for each of millions of levels.
var levels = sync.Pool{New: func() any { return new(level) }}

// load numbers the floor of a valid task, from the player outwards. Most methods need measure too.
func (l *level) load(t *game.Task) {
	l.cellAt = append(l.cellAt[:0], make([]cell, len(t.Cells))...)
	l.squares = append(slices.Grow(l.squares[:0], len(t.Cells)-count(t.Cells, Wall)+1), square{})
	l.boxes, l.goals = l.boxes[:0], l.goals[:0]
	number := func(row, col int) cell {
		at := row*t.Cols + col
		if row < 0 || row == t.Rows || col < 0 || col == t.Cols || t.Cells[at] == Wall {
			return wall
		}
		if l.cellAt[at] == wall {
			l.cellAt[at] = cell(len(l.squares))
			l.squares = append(l.squares, square{row: uint8(row), col: uint8(col)})
		}
		return l.cellAt[at]
	}
	player := playerCell(t.Cells)
	for c := number(player/t.Cols, player%t.Cols); int(c) < len(l.squares); c++ {
		row, col := int(l.squares[c].row), int(l.squares[c].col)
		next := [4]cell{number(row+1, col), number(row, col-1), number(row, col+1), number(row-1, col)}
		l.squares[c].next = next
		if hasBox(t.Cells[row*t.Cols+col]) {
			l.boxes = append(l.boxes, c)
		}
		if hasGoal(t.Cells[row*t.Cols+col]) {
			l.goals = append(l.goals, c)
		}
	}
	l.sealedOff = false
	for at, c := range t.Cells {
		l.sealedOff = l.sealedOff || hasBox(c) != hasGoal(c) && l.cellAt[at] == wall
	}
}

// measure sets each square's pushes. Other boxes can only hinder a box, so no
// solution puts one on a dead cell: one from which it could not reach a goal alone.
func (l *level) measure() {
	l.pushes = l.pushesTo(l.pushes, l.goals...)
	for c, pushes := range l.pushes {
		l.squares[c].pushes = pushes
	}
}

// pushesTo returns, by cell, the fewest pushes that bring a lone box to one of the goals,
// if the player can always get behind it. It reuses the memory of pushes.
func (l *level) pushesTo(pushes []uint16, goals ...cell) []uint16 {
	pushes = pushes[:0]
	for range l.squares {
		pushes = append(pushes, unreachable)
	}
	for _, goal := range goals {
		pushes[goal] = 0
	}
	l.queue = append(slices.Grow(l.queue[:0], len(l.squares)), goals...)
	for head := 0; head < len(l.queue); head++ {
		to := l.queue[head]
		for d, from := range l.squares[to].next {
			if player := l.squares[from].next[d]; player != wall && pushes[from] == unreachable {
				pushes[from] = pushes[to] + 1
				l.queue = append(l.queue, from)
			}
		}
	}
	return pushes
}

// dead reports whether no solution puts a box on the cell. That is true of a wall.
func (l *level) dead(c cell) bool { return l.squares[c].pushes == unreachable }

// fewestPushes returns a number of pushes, and so of moves, that no solution is under.
func (l *level) fewestPushes() (pushes int) {
	for _, box := range l.boxes {
		pushes += int(l.squares[box].pushes)
	}
	return pushes
}

// deadEnd reports whether the level plainly has no solution.
func (l *level) deadEnd() bool {
	l.mark(l.boxes, true)
	defer l.mark(l.boxes, false)
	return l.sealedOff || slices.ContainsFunc(l.boxes, l.dead) || slices.ContainsFunc(l.boxes, l.frozen)
}

func (l *level) mark(boxes []cell, stuck bool) {
	for _, box := range boxes {
		l.squares[box].stuck = stuck
	}
}

// frozen reports whether this box is in a group that can never move again, with
// one of the group off the goals. The position's boxes must be marked.
//
// It takes the boxes that touch one another, and drops each that could be pushed
// if those dropped before were gone. If any are left, no solution moves one of them:
// the first to go would have to pass a wall or another of them, or end on a dead cell.
func (l *level) frozen(box cell) bool {
	if l.movable(box) {
		return false
	}
	group := l.group[:0]
	group = append(group, box)
	for i := 0; i < len(group); i++ {
		for _, next := range l.squares[group[i]].next {
			if l.squares[next].stuck && !slices.Contains(group, next) {
				group = append(group, next)
			}
		}
	}
	l.group = group
	defer l.mark(group, true)
	for dropped := true; dropped; {
		dropped = false
		for _, c := range group {
			if l.squares[c].stuck && l.movable(c) {
				l.squares[c].stuck, dropped = false, true
			}
		}
	}
	return slices.ContainsFunc(group, func(c cell) bool { return l.squares[c].stuck && l.squares[c].pushes > 0 })
}

// movable reports whether walls, dead cells and stuck boxes leave a box an axis to move on.
func (l *level) movable(box cell) bool {
	next := &l.squares[box].next
	return l.open(next[game.Down], next[game.Up]) || l.open(next[game.Left], next[game.Right])
}

func (l *level) open(a, b cell) bool {
	return a != wall && b != wall && !l.squares[a].stuck && !l.squares[b].stuck && (!l.dead(a) || !l.dead(b))
}
