// Package marble solves marble-tilt boards.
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

// A census counts a board's cells by kind, 16 bits a kind, so that counting a
// cell is one addition and no branch.
type census uint64

const (
	oneRed census = 1 << (16 * iota)
	oneBlue
	oneHole
	oneOther
)

var censusOf = [256]census{Red: oneRed, Blue: oneBlue, Hole: oneHole, Wall: oneOther, Floor: oneOther}

func count(cells []byte) (c census) {
	for ; len(cells) >= 8; cells = cells[8:] {
		c += censusOf[cells[0]] + censusOf[cells[1]] + censusOf[cells[2]] + censusOf[cells[3]] +
			censusOf[cells[4]] + censusOf[cells[5]] + censusOf[cells[6]] + censusOf[cells[7]]
	}
	for _, cell := range cells {
		c += censusOf[cell]
	}
	return c
}

func (c census) of(kind census) int { return int(uint16(c / kind)) }
func (c census) marbles() int       { return c.of(oneRed) + c.of(oneBlue) }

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
	case c.of(oneRed) == 0 && !t.Played:
		return errors.New("the board has no red marble (R)")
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
	marbles := bytes.Count(t.Cells, []byte{Red}) + bytes.Count(t.Cells, []byte{Blue})
	perCell := 10 * time.Nanosecond * time.Duration(len(t.Cells))
	if marbles <= 2 && len(t.Cells) <= surePairCells {
		return game.Effort{Expected: perCell, Bounded: true}
	}
	return game.Effort{Expected: perCell << min(3*marbles/2, 20)}
}
