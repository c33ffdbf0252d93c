// Package sokoban finds the fewest moves that push every box onto a goal.
//
// A level whose floor fits 8x8 cells, as Boxoban's do, is searched from both
// ends with all of the player's cells in one word: see twoWay. Any other goes to
// the shared breadth-first search: see oneWay.
//
// Both leave out only positions that lie on no solution at all, so they keep every
// shortest one and can count them. Each rule has its argument where it is made:
// level.measure, level.frozen and pairs.
package sokoban

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/fewest/fewest/solver/internal/game"
)

// The kinds of cell.
const (
	Wall         = '#'
	Floor        = ' '
	Goal         = '.'
	Box          = '$'
	BoxOnGoal    = '*'
	Player       = '@'
	PlayerOnGoal = '+'
)

// The limits of a level.
const (
	MaxSide  = 64
	MaxBoxes = 32
)

func hasBox(c byte) bool  { return c == Box || c == BoxOnGoal }
func hasGoal(c byte) bool { return c == Goal || c == BoxOnGoal || c == PlayerOnGoal }

// What a cell becomes when its box or player leaves, and when one arrives.
var (
	emptied    = [256]byte{Floor: Floor, Box: Floor, Player: Floor, Goal: Goal, BoxOnGoal: Goal, PlayerOnGoal: Goal}
	withBox    = [256]byte{Floor: Box, Goal: BoxOnGoal}
	withPlayer = [256]byte{Floor: Player, Goal: PlayerOnGoal}
)

// playerCell returns the index of a valid level's player.
func playerCell(cells []byte) int {
	return max(bytes.IndexByte(cells, Player), bytes.IndexByte(cells, PlayerOnGoal))
}

func count(cells []byte, kinds ...byte) (n int) {
	for i := range kinds {
		n += bytes.Count(cells, kinds[i:i+1])
	}
	return n
}

// Rules implements game.Rules.
type Rules struct{}

// Check implements game.Rules.
func (Rules) Check(t game.Task) error {
	if t.Rows > MaxSide || t.Cols > MaxSide {
		return fmt.Errorf("a Sokoban level is at most %dx%d, this one %dx%d", MaxSide, MaxSide, t.Rows, t.Cols)
	}
	for at, c := range t.Cells {
		if c != Wall && emptied[c] == 0 {
			return fmt.Errorf("row %d, column %d holds %q, which is none of # . $ * @ + and space",
				at/t.Cols+1, at%t.Cols+1, t.Cells[at:at+1])
		}
	}
	players := count(t.Cells, Player, PlayerOnGoal)
	boxes, goals := count(t.Cells, Box, BoxOnGoal), count(t.Cells, Goal, BoxOnGoal, PlayerOnGoal)
	switch {
	case players == 0:
		return errors.New("the level has no player (@ or +)")
	case players > 1:
		return fmt.Errorf("the level has %d players, and must have one", players)
	case boxes != goals:
		return fmt.Errorf("the level has unequal numbers of boxes (%d) and goals (%d)", boxes, goals)
	case boxes == 0:
		return errors.New("the level has no box ($ or *)")
	case boxes > MaxBoxes:
		return fmt.Errorf("a level has at most %d boxes, this one %d", MaxBoxes, boxes)
	}
	return nil
}

// The ways in which a move can break the rules.
var (
	errWall        = errors.New("the move walks into a wall")
	errBoxIntoWall = errors.New("the move pushes a box into a wall")
	errBoxIntoBox  = errors.New("the move pushes a box into another box")
)

// Move implements game.Rules. It shares no code with the searches, so it can
// check them. All around the grid is wall.
func (Rules) Move(t game.Task, d game.Direction) error {
	from := playerCell(t.Cells)
	to, inside := d.Step(from, t.Rows, t.Cols)
	if !inside || t.Cells[to] == Wall {
		return errWall
	}
	if hasBox(t.Cells[to]) {
		beyond, inside := d.Step(to, t.Rows, t.Cols)
		switch {
		case !inside || t.Cells[beyond] == Wall:
			return errBoxIntoWall
		case hasBox(t.Cells[beyond]):
			return errBoxIntoBox
		}
		t.Cells[beyond] = withBox[t.Cells[beyond]]
	}
	t.Cells[from], t.Cells[to] = emptied[t.Cells[from]], withPlayer[emptied[t.Cells[to]]]
	return nil
}

// Solved implements game.Rules.
func (Rules) Solved(t game.Task) bool { return bytes.IndexByte(t.Cells, Box) < 0 }

// Solvable implements game.Rules. It knows a level that is solved, and one in which
// a box is sealed off, can reach no goal, or is frozen beside its goal.
func (r Rules) Solvable(t game.Task) (solvable, known bool) {
	if r.Solved(t) {
		return true, true
	}
	l := levels.Get().(*level)
	defer levels.Put(l)
	l.load(&t)
	l.measure()
	return false, l.deadEnd()
}
