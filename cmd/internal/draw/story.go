// Package draw pictures a board and each step of its solution, as text, SVG or PNG.
package draw

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/fewest/fewest/solver"
)

// A Story is a board before and after each move of its solution.
type Story struct {
	title, subtitle string
	picture         Picture
	frames          []Frame
}

var directionNames = map[byte]string{'D': "down", 'L': "left", 'R': "right", 'U': "up"}

// Start returns the story that is only the board of a valid instance, without a word.
func Start(in solver.Instance, picture Picture) *Story {
	return &Story{picture: picture, frames: []Frame{{Instance: in.Copy(), Plain: true}}}
}

// Tell replays the result of a valid instance, in its game's picture and one of its notations.
func Tell(in solver.Instance, result solver.Result, picture Picture, notation solver.Notation) (*Story, error) {
	s := &Story{picture: picture, frames: []Frame{{Instance: in.Copy(), caption: "start"}}}
	var spelled []byte
	solution := cmp.Or(result.Moves, result.FoundMoves)
	for i := range len(solution) {
		before := s.frames[i].Instance
		f := Frame{Instance: before.Copy(), Last: solution[i], Before: before.Cells}
		if err := f.Move(f.Last); err != nil {
			return nil, fmt.Errorf("move %d of the solution: %w", i+1, err)
		}
		short, long := spell(before, f.Last, notation)
		f.caption = fmt.Sprintf("%d. %s", i+1, long)
		s.frames, spelled = append(s.frames, f), append(spelled, short...)
	}
	if solution != "" && !s.frames[len(solution)].Solved() {
		return nil, errors.New("the moves do not solve the board")
	}
	s.title = headline(in.Limit, result)
	if len(spelled) > 0 {
		s.title += ": " + string(bytes.TrimSpace(spelled))
		s.subtitle = "Moves are " + notation.Meaning + "."
	}
	return s, nil
}

// spell names a legal move as part of a solution, and on its own.
func spell(before solver.Instance, move byte, notation solver.Notation) (short, long string) {
	if piece, _ := before.Piece(move); notation.Numbered {
		return strconv.Itoa(piece) + " ", "tile " + strconv.Itoa(piece)
	}
	if notation.Cased {
		if short = before.Cased(string(move)); short == string(move) {
			return short, "push " + directionNames[move]
		}
		return short, directionNames[move]
	}
	if notation.Reversed {
		move = solver.Opposite(move)
	}
	return string(move), directionNames[move]
}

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
	case result.FoundMoves != "":
		return fmt.Sprintf("Not proved shortest (none has fewer than %d), but solved in %s", result.LowerBound, moves(len(result.FoundMoves)))
	}
	return fmt.Sprintf("Gave up (%s): no solution has fewer than %s", result.Error, moves(result.LowerBound))
}

func moves(n int) string {
	if n == 1 {
		return "1 move"
	}
	return fmt.Sprintf("%d moves", n)
}
