// Package draw pictures a board and each step of its solution, as text or SVG.
package draw

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/fewest/fewest/internal/dataset/encode"
	"github.com/fewest/fewest/solver"
)

// A Story is a board before and after each move of its solution.
type Story struct {
	title, subtitle string
	goal            []byte // of a puzzle
	frames          []frame
}

// A frame is the board at one moment.
type frame struct {
	solver.Board
	caption string
	// move is the letter that led here from before; both are zero at the start.
	move   byte
	before []byte
}

var directionNames = map[byte]string{'D': "down", 'L': "left", 'R': "right", 'U': "up"}

// Tell replays the result of a valid instance. Notation is one of encode.Notations.
func Tell(in solver.Instance, result solver.Result, notation string) (*Story, error) {
	s := &Story{goal: in.Goal, frames: []frame{{Board: in.Clone(), caption: "start"}}}
	convention := encode.Convention(notation)
	if in.Kind == solver.Marble {
		notation, convention = "tilt", "the way the board tilts"
	} else if s.goal == nil {
		s.goal = solver.Last.Tiles(in.Rows, in.Cols)
	}
	var spelled []byte
	for i := range len(result.Moves) {
		f := frame{move: result.Moves[i], before: in.Cells}
		in.Board = in.Clone()
		if err := in.Move(f.move); err != nil {
			return nil, fmt.Errorf("move %d of the solution: %w", i+1, err)
		}
		f.Board = in.Board
		short, long := f.spell(notation)
		f.caption = fmt.Sprintf("%d. %s", i+1, long)
		s.frames, spelled = append(s.frames, f), append(spelled, short...)
	}
	if s.title = headline(in.Limit, result); len(spelled) > 0 {
		s.title += ": " + string(bytes.TrimSpace(spelled))
		s.subtitle = "Moves are " + convention + "."
	}
	return s, nil
}

// spell names the frame's move as part of a solution, and on its own.
func (f *frame) spell(notation string) (short, long string) {
	letter := f.move
	switch notation {
	case "numbers":
		tile := strconv.Itoa(int(f.Cells[f.moved()]))
		return tile + " ", "tile " + tile
	case "tile":
		letter = encode.Opposite(letter)
	}
	return string(letter), directionNames[letter]
}

// moved returns the cell of the tile that has just moved, or -1 at the start.
func (f *frame) moved() int { return bytes.IndexByte(f.before, 0) }

func headline(limit solver.Limit, result solver.Result) string {
	switch most, _ := limit.Moves(); {
	case result.Length() == 0:
		return "Already solved"
	case result.Status == solver.Solved:
		return "Solved in " + moves(result.Length())
	case result.Status == solver.Unsolvable:
		return "No solution"
	case result.Status == solver.OverLimit:
		return "No solution within " + moves(most)
	}
	return fmt.Sprintf("Gave up (%s): no solution has fewer than %s", result.Error, moves(result.LowerBound))
}

func moves(n int) string {
	if n == 1 {
		return "1 move"
	}
	return fmt.Sprintf("%d moves", n)
}

// A standing is how a tile is shown.
type standing uint8

const (
	astray standing = iota
	home
	justMoved
)

func (s *Story) standing(f *frame, cell int) standing {
	switch {
	case cell == f.moved():
		return justMoved
	case f.Cells[cell] == s.goal[cell]:
		return home
	}
	return astray
}
