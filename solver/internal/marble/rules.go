// Package marble solves marble-tilt boards by breadth-first search.
//
// Its searches stay exact while they leave out two things.
//
// After a tilt that dropped nothing, the same tilt changes nothing, and the
// opposite one ends where it would have ended a move earlier. No shortest
// solution has either, so only the other axis is tried.
//
// A tilt depends only on the lineup of its axis: which marbles are on each
// runway, in what order. Positions with the same lineup on the axis that comes
// next have the same future, so they are one state, and a lineup is tilted only
// the first time that it is met. R..B and .RB. are one lineup, but B..R is another.
package marble

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/fewest/fewest/solver/internal/game"
)

// The kinds of cell.
const (
	Wall  = '#'
	Floor = '.'
	Hole  = 'O'
	Red   = 'R'
	Blue  = 'B'
)

// The limits of a board.
const (
	MaxSide    = 128
	MaxMarbles = 32
)

// Rules implements game.Rules.
type Rules struct{}

// Check implements game.Rules.
func (Rules) Check(t game.Task) error {
	if t.Rows > MaxSide || t.Cols > MaxSide {
		return fmt.Errorf("a marble board is at most %dx%d, this one %dx%d", MaxSide, MaxSide, t.Rows, t.Cols)
	}
	switch c := count(t.Cells); {
	case c.marbles()+c.of(oneHole)+c.of(oneOther) != len(t.Cells):
		return strangeCell(t)
	case c.of(oneHole) == 0:
		return errors.New("the board has no hole (O)")
	case c.marbles() > MaxMarbles:
		return fmt.Errorf("a board has at most %d marbles, this one %d", MaxMarbles, c.marbles())
	}
	return nil
}

func strangeCell(t game.Task) error {
	at := 0
	for censusOf[t.Cells[at]] != 0 {
		at++
	}
	return fmt.Errorf("row %d, column %d holds %q, which is none of # . O R B",
		at/t.Cols+1, at%t.Cols+1, t.Cells[at:at+1])
}

// Move implements game.Rules. It rolls the marbles cell by cell and shares no
// code with the searches, so it can check them.
func (Rules) Move(t game.Task, d game.Direction) error {
	cells := bytes.Clone(t.Cells)
	for i := range cells {
		at := i // the marbles nearest the low side roll first
		if d == game.Down || d == game.Right {
			at = len(cells) - 1 - i
		}
		marble := cells[at]
		if marble != Red && marble != Blue {
			continue
		}
		cells[at] = Floor
		next, ok := d.Step(at, t.Rows, t.Cols)
		for ok && cells[next] == Floor {
			at = next
			next, ok = d.Step(at, t.Rows, t.Cols)
		}
		if !ok || cells[next] != Hole {
			cells[at] = marble
		} else if marble == Blue {
			return errors.New("the move drops a blue marble")
		}
	}
	copy(t.Cells, cells)
	return nil
}

// Solved implements game.Rules.
func (Rules) Solved(t game.Task) bool { return bytes.IndexByte(t.Cells, Red) < 0 }

// Solvable implements game.Rules. Only a search can tell.
func (Rules) Solvable(game.Task) (solvable, known bool) { return false, false }

// Effort implements game.Rules. Two marbles on 400 cells have at most 160,000
// states; each further marble multiplies the typical search by about three.
func (Rules) Effort(t game.Task) game.Effort {
	marbles := count(t.Cells).marbles()
	perCell := 10 * time.Nanosecond * time.Duration(len(t.Cells))
	if marbles <= 2 && len(t.Cells) <= surePairCells {
		return game.Effort{Expected: perCell, Bounded: true}
	}
	return game.Effort{Expected: perCell << min(3*marbles/2, 20)}
}
