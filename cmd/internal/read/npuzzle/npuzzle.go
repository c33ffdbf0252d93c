// Package npuzzle reads the two forms of sliding puzzles that list where each tile is,
// and not what each cell holds.
package npuzzle

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/internal/lazy"
	"github.com/fewest/fewest/solver"
)

// Positions is a size, the cell of each tile from the blank on, and the same for the goal.
// Lines with words in them are headings.
var Positions = source.Form{
	Name: "positions", Why: "a heading under the size says that it lists the tiles' positions",
	Starts: func(ahead *stream.Text, _ source.Config) bool {
		return nextIs(ahead, twoSides()) && nextIs(ahead, heading())
	},
	Open: func(in *stream.Text, _ source.Config) source.Source { return positions{in} },
}

// PDDL is the n-puzzle problems of planners, with facts such as (at t_4 p_1_2) or (at t4 x2 y1).
var PDDL = source.Form{
	Name: "pddl", Why: "it starts as a PDDL problem does",
	Starts: func(ahead *stream.Text, _ source.Config) bool { return nextIs(ahead, define()) },
	Open:   func(in *stream.Text, _ source.Config) source.Source { return problems{in} },
}

var (
	number   = lazy.Regexp(`\d+`)
	twoSides = lazy.Regexp(`^\s*\d\d?\s+\d\d?\s*$`)
	heading  = lazy.Regexp(`(?i)positions? (for|of) (each|every|the) tile|tile positions`)
	define   = lazy.Regexp(`(?i)^\(\s*define\b`)
	fact     = lazy.Regexp(`(?i)\(\s*(at|neighbou?r|adjacent|empty|blank|:goal|not)\b([^()]*)`)
)

func nextIs(ahead *stream.Text, pattern *regexp.Regexp) bool {
	line, _ := source.Significant(ahead) // an error stays, and the reader meets it
	return pattern.Match(line)
}

func numbersIn(text []byte) (numbers []int) {
	for _, digits := range number().FindAll(text, 2*solver.MaxPuzzleCells) {
		n, _ := strconv.Atoi(string(digits)) // a huge one stays huge
		numbers = append(numbers, n)
	}
	return numbers
}

// addPlaces adds the board in which tile i is in cell places[i], and 0 is the blank.
func addPlaces(r *source.Row, name []byte, places []int, size grid.Shape) {
	tiles := slices.Repeat([]int{-1}, len(places))
	for tile, place := range places {
		if place < 0 || place >= len(tiles) || tiles[place] >= 0 {
			r.Fail(fmt.Errorf("in the %s, tile %d has no cell of its own", name, tile), nil)
			return
		}
		tiles[place] = tile
	}
	if r.Broken == nil {
		r.Add(name, fmt.Append(nil, slices.Collect(slices.Chunk(tiles, size.Cols))))
	}
}

type positions struct{ in *stream.Text }

func (p positions) Next(row *source.Row) error {
	line, err := source.Significant(p.in)
	row.Reset(p.in.Number(), true)
	if err != nil {
		return row.Overlong(err)
	}
	sides := numbersIn(line)
	if len(sides) != 2 || min(sides[0], sides[1]) < 1 || max(sides[0], sides[1], sides[0]*sides[1]) > solver.MaxPuzzleCells {
		row.Fail(errors.New("the line is not the rows and columns of a puzzle"), line)
		return nil
	}
	size, cells := grid.Shape{Rows: sides[0], Cols: sides[1]}, sides[0]*sides[1]
	var places []int
	for len(places) < 2*cells && err == nil {
		line, err = source.Significant(p.in)
		if grid.Line(line).Plain {
			places = append(places, numbersIn(line)...)
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return row.Overlong(err)
	} else if len(places) != 2*cells {
		row.Fail(fmt.Errorf("a %s puzzle and its goal take %d positions, but %d follow", size, 2*cells, len(places)), nil)
		return nil
	}
	addPlaces(row, source.BoardName, places[:cells], size)
	addPlaces(row, source.GoalName, places[cells:], size)
	return nil
}

type problems struct{ in *stream.Text }

func (p problems) Next(row *source.Row) error {
	var problem []byte
	for depth := 0; depth > 0 || len(problem) == 0; {
		line, err := p.in.Line()
		line, _, _ = bytes.Cut(line, []byte(";"))
		if len(problem) == 0 {
			row.Reset(p.in.Number(), true)
		}
		switch {
		case errors.Is(err, io.EOF) && depth > 0:
			return errors.New("the PDDL is truncated: it ends before its brackets close")
		case err != nil:
			return err
		case len(problem) > grid.MaxText:
			return grid.ErrTooLarge
		case len(bytes.TrimSpace(line)) > 0:
			problem, depth = append(append(problem, line...), ' '), depth+bytes.Count(line, []byte("("))-bytes.Count(line, []byte(")"))
		}
	}
	if err := readProblem(row, problem); err != nil {
		row.Fail(err, problem)
	}
	return nil
}

var errNoPuzzle = errors.New("the PDDL is no n-puzzle problem: that puts each tile at a row and a column, at the start and in the goal, and joins only adjacent cells")

func readProblem(row *source.Row, problem []byte) error {
	var states [2][][]int // a tile, a row and a column for each fact of the start and the goal
	state, joins, low, high := 0, 0, [2]int{1, 1}, [2]int{}
	for _, match := range fact().FindAllSubmatch(problem, -1) {
		n, name := numbersIn(match[2]), string(bytes.ToLower(match[1]))
		if name == "empty" || name == "blank" {
			name, n = "at", slices.Insert(n, 0, 0)
		}
		switch {
		case name == ":goal":
			state = 1
		case name == "at" && len(n) == 3 && slices.Max(n) <= solver.MaxPuzzleCells:
			if bytes.Contains(bytes.ToLower(match[2]), []byte(" y")) {
				n[1], n[2] = n[2], n[1]
			}
			states[state] = append(states[state], n)
			low, high = [2]int{min(low[0], n[1]), min(low[1], n[2])}, [2]int{max(high[0], n[1]), max(high[1], n[2])}
		case name != "at" && len(n) == 4 && max(n[0]-n[2], n[2]-n[0])+max(n[1]-n[3], n[3]-n[1]) == 1:
			joins++
		default:
			return errNoPuzzle
		}
	}
	size := grid.Shape{Rows: high[0] - low[0] + 1, Cols: high[1] - low[1] + 1}
	cells := size.Rows * size.Cols
	if cells < 2 || cells > solver.MaxPuzzleCells || joins != 0 && joins != 2*(2*cells-size.Rows-size.Cols) {
		return errNoPuzzle
	}
	for state, name := range [...][]byte{source.BoardName, source.GoalName} {
		// The blank has the cell that the tiles leave.
		places := slices.Repeat([]int{-1}, cells)
		places[0] = cells * (cells - 1) / 2
		for _, n := range slices.SortedFunc(slices.Values(states[state]), func(a, b []int) int { return cmp.Compare(b[0], a[0]) }) {
			place := (n[1]-low[0])*size.Cols + n[2] - low[1]
			if n[0] >= cells {
				return errNoPuzzle
			}
			places[0] -= place
			places[n[0]] = place
		}
		addPlaces(row, name, places, size)
	}
	return nil
}
