package detect

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/fewest/fewest/internal/dataset/internal/field"
	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/grid"
)

var (
	pddlStart = regexp.MustCompile(`(?i)^\(\s*define\b`)
	// pddlComment does not match a row whose first cell is empty.
	pddlComment = regexp.MustCompile(`^;+([^;]*|[^\d]*;)$`)
	twoSides    = regexp.MustCompile(`^\d+\s+\d+$`)
	positions   = regexp.MustCompile(`(?i)positions? (for|of) (each|every|the) tile|tile positions`)
	startLabel  = regexp.MustCompile(`(?i)^(start|initial|board|puzzle)([ _](state|board|configuration|position))?\s*($|[:=])`)
)

func (at *place) pddl() (plan.Plan, bool) {
	line, lines := at.line, at.here.Ahead()
	for pddlComment.Match(line) {
		line, _ = source.Significant(lines) // at the end there is none
	}
	return at.as(plan.PDDL), pddlStart.Match(line)
}

// positions looks at the next line, which any size needs too.
func (at *place) positions() (plan.Plan, bool) {
	if len(at.line) > len("10  10") || !twoSides.Match(at.line) {
		return plan.Plan{}, false
	}
	lines := at.here.Ahead()
	_, _ = source.Significant(lines) // it is at.line
	heading, _ := source.Significant(lines)
	return at.as(plan.Positions), positions.Match(heading)
}

func (at *place) startAndGoal() (plan.Plan, bool) {
	if at.HasGoal || at.GoalField != "" || !startLabel.Match(at.line) || !bytes.ContainsAny(at.line, ":=") {
		return plan.Plan{}, false
	}
	config := source.Config{Plan: plan.Plan{Format: plan.Grids, Blank: at.Blank}, Flat: at.Flat, GoalLabel: at.CheckGoalLabel}
	grids, _, _ := source.Open(at.here.Ahead(), config) // with no header it reads nothing
	rows := source.Buffer{Source: grids}
	p := at.withTitles(at.as(plan.Grids))
	p.GoalField = plan.SecondGrid
	return p, len(rows.Peek(2)) == 1 && IsGoalBeside(rows.End())
}

// sizedLines waits for a full sample, since ids may start at 3 too. Those differ at once.
func (at *place) sizedLines() (plan.Plan, bool) {
	if line := grid.Classify(at.line); line.Script != grid.Numbers || line.Words < 10 || at.namesFields() {
		return plan.Plan{}, false
	}
	return at.as(plan.Sized), at.firstCells(plan.Sized) > 0 && at.mostAreBoards(plan.Sized, 2, 1) && at.nearlyAllSized()
}

func (at *place) nearlyAllSized() bool {
	rows := at.open(at.here, at.as(plan.Sized)).Peek(sampleSize)
	return 10*count(rows, func(row source.Row) bool { return row.Broken != nil }) <= len(rows)
}

// marbleLines takes three lines for proof: one row of a wide board can pass for a board.
func (at *place) marbleLines() (plan.Plan, bool) {
	const leastCells = 16
	line := grid.Classify(at.line)
	if line.Script != grid.Symbols || line.Walls || line.Width < leastCells || !at.Flat.Fits(line.Width) || at.seen > 3 {
		return plan.Plan{}, false
	}
	return at.withTitles(at.as(plan.Lines)), at.mostAreBoards(plan.Lines, 3, leastCells) && !at.namesFields()
}

// grids takes a broken board too, if nothing in it could part a table's cells.
func (at *place) grids() (plan.Plan, bool) {
	rows := at.open(at.here, at.as(plan.Grids)).Peek(1)
	if len(rows) == 0 || rows[0].Broken != nil || at.namesFields() {
		return plan.Plan{}, false
	}
	sel := field.Named(plan.Board)
	board, err := at.boards().Read(&sel, &rows[0])
	if err != nil || !grid.IsValid(board) && bytes.ContainsAny(at.line, usualDelimiters+`"`) {
		return plan.Plan{}, false
	}
	return at.withTitles(at.as(plan.Grids)), true
}

func (at *place) numbered() (plan.Plan, bool) {
	if cells := at.numberedCells(); cells == 0 || cells == field.MinCells && !at.mostAreBoards(plan.Numbered, sampleSize, cells) {
		return plan.Plan{}, false
	}
	return at.withTitles(at.as(plan.Numbered)), true
}

func (at *place) uncommented() []byte {
	if line, _, _ := bytes.Cut(at.line, []byte(" #")); len(line) > 8 && bytes.IndexByte(line, '1') >= 0 && bytes.IndexByte(line, '#') < 0 {
		return line
	}
	return at.line
}

// numberedCells returns the size of the board that follows the line's first word, or 0.
func (at *place) numberedCells() int {
	line := at.uncommented()
	if board, valid := at.boards().Valid(line[bytes.IndexAny(line, " \t")+1:], at.Flat); valid && bytes.ContainsAny(line, " \t") {
		return len(board.Cells)
	}
	return 0
}

// namesFields reports whether the user has named a field that plain text lacks.
func (at *place) namesFields() bool {
	return at.BoardField != "" && at.BoardField != plan.Board || at.IDField != "" || at.Field != "" || at.GoalField != "" && at.GoalField != plan.SecondGrid
}

// withTitles skips the prose above the first board.
func (at *place) withTitles(p plan.Plan) plan.Plan {
	if p.Skip != "" || at.Judged || p.Format == plan.PDDL || p.Format == plan.Positions {
		return p
	}
	// Lines looks at no line but its own.
	config := source.Config{Plan: plan.Plan{Format: plan.Lines}, GoalLabel: at.CheckGoalLabel}
	if p.Format == plan.Numbered {
		config.Format = p.Format
	}
	rows, _, _ := source.Open(at.start.Ahead(), config) // with no header it reads nothing
	var row source.Row
	for title, n := int64(0), 0; n < sampleSize && rows.Next(&row) == nil; title, n = row.Line, n+1 {
		if !errors.Is(row.Broken, source.ErrProse) {
			p.Skip = skipping(title)
			break
		}
	}
	return p
}

func skipping(lines int64) string {
	if lines == 0 {
		return ""
	}
	return strconv.FormatInt(lines, 10)
}

// A goalBesideError names what may be a goal outside the records.
type goalBesideError struct{ name, advice string }

func (e goalBesideError) Error() string {
	return fmt.Sprintf("%.80q stands beside the records and may be their goal; give the goal with --goal%s", e.name, e.advice)
}

// IsGoalBeside reports whether a file ended at what may be a goal outside its records.
func IsGoalBeside(err error) bool {
	_, is := errors.AsType[goalBesideError](err)
	return is
}

// CheckGoalLabel refuses to solve towards the default goal past a line that labels another.
func (r *Request) CheckGoalLabel(line []byte) error {
	if r.HasGoal || r.GoalField != "" {
		return nil
	}
	return goalBesideError{string(line), " or --goal-file, or --goal-field 2 if every second board is a goal"}
}
