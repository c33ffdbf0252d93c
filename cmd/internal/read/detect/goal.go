package detect

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// This file finds the signs that puzzles were not made for the default goal. Most need
// several boards. Those of one or two are slight, since any one board may be what it seems.

// A Task is a puzzle that is about to be solved towards the default goal.
type Task struct {
	solver.Board
	Line int64
	// Length is what the record says of its solution, -1 if that there is none, or else NoLength.
	Length int
	// Bare is set if the record is nothing but the board, so that it could be a goal.
	Bare bool
}

// NoLength is the Length of a Task whose record states none.
const NoLength = math.MinInt

// Tasks are those of a file, or of many files of one board each.
type Tasks []Task

func (t *Task) reaches(goal []byte) bool {
	solvable, _ := solver.Instance{Board: t.Board, Goal: goal}.Solvable()
	return solvable
}

// steps counts the moves that take a tile from a cell to its place in a goal, if nothing is in its way.
func (t *Task) steps(tile byte, cell int, goal []byte) int {
	if tile == 0 {
		return 0
	}
	home := bytes.IndexByte(goal, tile)
	rows, cols := cell/t.Cols-home/t.Cols, cell%t.Cols-home%t.Cols
	return max(rows, -rows) + max(cols, -cols)
}

// distance sums the steps of all tiles.
func (t *Task) distance(goal []byte) (sum int) {
	for cell, tile := range t.Cells {
		sum += t.steps(tile, cell, goal)
	}
	return sum
}

// allows reports whether some solution could have the stated length. A search that is cut short allows it.
func (t *Task) allows(goal []byte) bool {
	if reaches := t.reaches(goal); !reaches || t.Length < 0 {
		return !reaches && t.Length < 0
	}
	tiles, nodes, distance := bytes.Clone(t.Cells), 5000, t.distance(goal)
	var solves func(blank, last, distance, moves int) bool
	solves = func(blank, last, distance, moves int) bool {
		if nodes--; distance > moves || distance == 0 || nodes < 0 {
			return distance <= moves
		}
		for _, next := range [...]int{blank - 1, blank + 1, blank - t.Cols, blank + t.Cols} {
			if next == last || next < 0 || next >= len(tiles) || next/t.Cols != blank/t.Cols && next%t.Cols != blank%t.Cols {
				continue
			}
			tile := tiles[next]
			tiles[blank], tiles[next] = tile, 0
			if solves(next, blank, distance+t.steps(tile, blank, goal)-t.steps(tile, next, goal), moves-1) {
				return true
			}
			tiles[blank], tiles[next] = 0, tile
		}
		return false
	}
	// Each move changes the distance by one, so the two are odd or even together.
	return (t.Length-distance)%2 == 0 && solves(bytes.IndexByte(tiles, 0), -1, distance, t.Length)
}

// shuffled returns the mean distance of a shuffled board of this shape from any goal.
func (t *Task) shuffled() float64 {
	meanGap := func(side int) float64 { return float64(side*side-1) / float64(3*side) }
	return float64(len(t.Cells)-1) * (meanGap(t.Rows) + meanGap(t.Cols))
}

// An evidence sums up what some puzzles say of one layout, against the default one.
type evidence struct {
	boards, bare, solvable, solvableToLast int
	labelled, fit, fitLast                 int // boards with a length, and those of them that allow it
	side                                   int // of the largest square board
	// Sums over all tiles: of their steps from their places, of what those would be in a
	// shuffled board, and of how much nearer they are than to the default goal, also squared.
	distance, shuffled, gain, gainSquared float64
}

func (e *evidence) add(t *Task, l solver.Layout) {
	const enoughLabels = 8
	goal, last := l.Tiles(t.Rows, t.Cols), solver.Last.Tiles(t.Rows, t.Cols)
	for cell, tile := range t.Cells {
		here, there := float64(t.steps(tile, cell, goal)), float64(t.steps(tile, cell, last))
		e.distance, e.gain, e.gainSquared = e.distance+here, e.gain+there-here, e.gainSquared+(there-here)*(there-here)
	}
	e.shuffled += t.shuffled()
	if t.Rows == t.Cols {
		e.side = max(e.side, t.Rows)
	}
	one := map[bool]int{true: 1}
	e.boards, e.solvable, e.solvableToLast = e.boards+1, e.solvable+one[t.reaches(goal)], e.solvableToLast+one[t.reaches(last)]
	e.bare += one[t.Bare && len(t.Cells) >= 9]
	if t.Length != NoLength && e.labelled < enoughLabels {
		e.labelled, e.fit, e.fitLast = e.labelled+1, e.fit+one[t.allows(goal)], e.fitLast+one[t.allows(last)]
	}
}

// sign says how the evidence speaks for the layout, or "" if it does not. A few boards give only slight signs.
func (e *evidence) sign(l solver.Layout, sorted bool) (string, Weight) {
	isNear := func(share float64) bool { return e.distance <= share*e.shuffled && e.gain >= 3*float64(e.boards) }
	unsolvable := fmt.Sprintf("%d of %d puzzles cannot reach the goal last, but can reach %s", e.boards-e.solvableToLast, e.boards, l)
	switch {
	case e.labelled >= 3 && e.fitLast == e.labelled:
	case e.labelled >= 3 && e.fit == e.labelled && e.labelled-e.fitLast >= 2:
		return fmt.Sprintf("%d of %d stated lengths are impossible with the goal last, and none with %s", e.labelled-e.fitLast, e.labelled, l), Strong
	case e.boards == 0 || sorted || 10*e.solvable < 9*e.boards:
	case e.boards >= 5 && 10*e.solvableToLast <= e.boards: // five shuffled boards do that once in 32 times
		return unsolvable, Strong
	case e.bare == e.boards && e.solvableToLast == 0 && isNear(0.5):
		return fmt.Sprintf("no puzzle can reach the goal last, and all are near %s", l), Strong
	case e.boards >= 3 && e.distance <= 0.8*e.shuffled && e.gain > 3*math.Sqrt(e.gainSquared): // three standard deviations
		return fmt.Sprintf("the tiles of %d puzzles are much nearer to the goal %s than to last", e.boards, l), Strong
	case e.side < 3 || e.labelled > 0 && e.fitLast == e.labelled:
	case e.distance > 0 && isNear(0.3):
		return fmt.Sprintf("every puzzle is a few moves from %s", l), Slight
	// A board that is nearly in order was made unsolvable on purpose, and one or two shuffled 3x3 boards often are by chance.
	case e.solvableToLast == 0 && e.distance+e.gain > e.shuffled/2 && (e.side > 3 || e.boards >= 3):
		return unsolvable, Slight
	}
	return "", Faint
}

// AnotherGoal doubts the default goal if the puzzles were probably made for another layout.
func (tasks Tasks) AnotherGoal() *DoubtError {
	// A sorted list of boards starts with the blank first, whatever its goal.
	byTiles := func(a, b Task) int { return bytes.Compare(a.Cells, b.Cells) }
	distinct := slices.CompactFunc(slices.SortedFunc(slices.Values(tasks), byTiles), func(a, b Task) bool { return byTiles(a, b) == 0 })
	sorted := len(distinct) >= 8 && slices.IsSortedFunc(tasks, byTiles)
	doubt := &DoubtError{Weight: Faint}
	for _, l := range solver.Layouts()[1:] { // the first is the default
		var e evidence
		for i := range distinct {
			e.add(&distinct[i], l)
		}
		if sign, weight := e.sign(l, sorted); sign != "" {
			if weight < doubt.Weight {
				doubt.Cause, doubt.Weight = "the goal is probably not last: "+sign, weight
			}
			doubt.Choices = append(doubt.Choices, towardsLayout(l, tasks[0].Line, tasks[0].Board))
		}
	}
	if doubt.Choices == nil {
		return nil
	}
	doubt.Choices = append(doubt.Choices, towardsLayout(solver.Last, tasks[0].Line, tasks[0].Board))
	return doubt
}

// isPairs reports whether the records could be starts that are each followed by the same goal, or by a layout.
func (s *Sample) isPairs() bool {
	if !s.isAllTasks() || len(s.Tasks)%2 != 0 {
		return false
	}
	for pair := range slices.Chunk(s.Tasks, 2) {
		start, goal := &pair[0], &pair[1]
		if !start.Bare || !goal.Bare || start.Rows != goal.Rows || start.Cols != goal.Cols ||
			!isLayout(goal.Board) && (!bytes.Equal(goal.Cells, s.Tasks[1].Cells) || !start.reaches(goal.Cells)) {
			return false
		}
	}
	return slices.ContainsFunc(s.Tasks, func(t Task) bool { return !bytes.Equal(t.Cells, s.Tasks[1].Cells) })
}

// weighAsGoal judges whether a puzzle is the goal of the only other one. People choose a goal
// whose tiles are in some order, or make the start by a few moves from it. Two shuffled boards are just two boards.
func (t *Task) weighAsGoal(start *Task) Weight {
	last := solver.Last.Tiles(t.Rows, t.Cols)
	distance, inOrder := t.distance(last), slices.IsSorted(bytes.ReplaceAll(t.Cells, []byte{0}, nil))
	switch gap := start.distance(t.Cells); {
	case !start.reaches(last):
		return Strong
	case inOrder && (distance >= t.Cols || distance > 1 && start.distance(last) > 4), t.isChained() && float64(distance) > 0.6*t.shuffled():
		return Slight
	case distance > 4 && gap < start.distance(last) && float64(gap) < 0.4*t.shuffled():
		return Slight
	}
	return Faint
}

// isChained reports whether most tiles touch the next higher one, as they do in rows, columns and spirals.
func (t *Task) isChained() bool {
	touching, links := 0, len(t.Cells)-2
	for cell, tile := range t.Cells {
		if tile > 1 && t.steps(tile-1, cell, t.Cells) == 1 {
			touching++
		}
	}
	return 3*touching >= 2*links
}

// doubtPairs doubts a text in which every second board may be a goal.
func (s *Sample) doubtPairs() *DoubtError {
	if !s.isPairs() {
		return nil
	}
	start, goal := &s.Tasks[0], &s.Tasks[1]
	if l := layoutOf(start.Board); len(s.Tasks) == 2 && len(start.Cells) >= 9 && l != "" && l != solver.Last && !isLayout(goal.Board) {
		return newDoubt("the first board may be the goal of the second", towardsLayout(l, goal.Line, goal.Board), towardsLayout(solver.Last, goal.Line, goal.Board))
	}
	flags := plan.Plan{GoalField: plan.SecondGrid}
	if !s.IsText() {
		flags.Format = plan.Grids
	}
	doubt := newDoubt("every second board may be the goal of the one before",
		towards(flags, start.Line, start.Board, goal.Cells), towardsLayout(solver.Last, start.Line, start.Board))
	switch {
	case isLayout(goal.Board):
	case len(s.Tasks) == 2:
		doubt.Weight = goal.weighAsGoal(start)
	case bytes.Equal(start.Cells, s.Tasks[2].Cells): // two boards, over and over
		doubt.Weight = Faint
	}
	return doubt
}

// layoutOf returns the layout that a puzzle is, or "".
func layoutOf(board solver.Board) solver.Layout {
	for _, l := range solver.Layouts() {
		if bytes.Equal(board.Cells, l.Tiles(board.Rows, board.Cols)) {
			return l
		}
	}
	return ""
}

func isLayout(board solver.Board) bool { return layoutOf(board) != "" }

// doubtLabel is for a goal that stands beside the puzzles. Its label may lack it, as a heading does.
func (s *Sample) doubtLabel() *DoubtError {
	t, goal := &s.Tasks[0], s.labelled
	doubt := newDoubt(fmt.Sprintf("%.80q stands beside the records and may be their goal; give that with --goal or --goal-file", s.label))
	if tiles, err := goal.Tiles(grid.Shape{Rows: t.Rows, Cols: t.Cols}); err == nil && tiles != nil {
		flags := plan.Plan{Goal: cmp.Or(string(goal.Layout), fmt.Sprintf("%d", tiles))}
		doubt.Choices = append(doubt.Choices, towards(flags, t.Line, t.Board, tiles))
	}
	if s.IsText() {
		doubt.Choices = append(doubt.Choices, Choice{plan.Plan{GoalField: plan.SecondGrid}, "every second board is the goal of the one before"})
	}
	doubt.Choices = append(doubt.Choices, towardsLayout(solver.Last, t.Line, t.Board))
	return doubt
}

// DoubtFile is for an input among whose files is one board with the name of a goal.
func (t *Task) DoubtFile(path string, goal solver.Board) error {
	return newDoubt(fmt.Sprintf("by its name, %q is a goal and no task; if each start has its own, solve them one at a time", path),
		towards(plan.Plan{GoalFile: path}, t.Line, t.Board, goal.Cells), towardsLayout(solver.Last, t.Line, t.Board),
	)
}
