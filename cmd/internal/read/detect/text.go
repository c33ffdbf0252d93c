package detect

import (
	"bytes"
	"errors"
	"regexp"
	"slices"

	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/internal/grid"
)

var (
	pddlStart = regexp.MustCompile(`(?i)^\(\s*define\b`)
	// pddlComment does not match a row whose first cell is empty.
	pddlComment = regexp.MustCompile(`^;+([^;]*|[^\d]*;)$`)
	twoSides    = regexp.MustCompile(`^\d\d?\s+\d\d?$`)
	positions   = regexp.MustCompile(`(?i)positions? (for|of) (each|every|the) tile|tile positions`)
	startLabel  = regexp.MustCompile(`(?i)^(start|initial|board|puzzle)([ _](state|board|configuration|position))?\s*[:=]`)
)

func (at *place) pddl() (plan.Plan, bool) {
	line, lines := at.line, at.here.Ahead()
	for pddlComment.Match(line) {
		line = source.Significant(lines)
	}
	return at.as(plan.PDDL), pddlStart.Match(line)
}

func (at *place) positions() (plan.Plan, bool) {
	return at.as(plan.Positions), twoSides.Match(at.line) && positions.Match(at.secondLine())
}

func (at *place) startAndGoal() (plan.Plan, bool) {
	if at.GoalField != "" || at.HasGoal || !startLabel.Match(at.line) {
		return plan.Plan{}, false
	}
	p, rows := at.withTitles(plan.Grids), at.open(at.here, at.as(plan.Grids), true)
	p.GoalField = plan.SecondGrid
	return p, len(rows.Peek(2)) == 1 && source.IsGoalError(rows.End())
}

// sizedLines waits for a full sample, since ids may start at 3 too. Those differ at once.
func (at *place) sizedLines() (plan.Plan, bool) {
	p := at.as(plan.Sized)
	if at.namesFields() || grid.Line(at.line).Words < 10 || !at.mostHold(p, 1, 9) || !at.mostHold(p, 2, 9) {
		return p, false
	}
	rows := at.peek(p, SampleSize)
	return p, 10*count(rows, func(row source.Row) bool { return row.Broken != nil }) <= len(rows)
}

// brokenGrid takes one if nothing in its line could part a table's cells.
func (at *place) brokenGrid() (plan.Plan, bool) {
	if at.remark || at.namesFields() || bytes.ContainsAny(at.line, usualDelimiters+`"`) {
		return plan.Plan{}, false
	}
	rows := at.peek(at.as(plan.Grids), 1)
	return at.withTitles(plan.Grids), len(rows) > 0 && rows[0].Board.Rows > 1
}

// text returns the reading of the line as plain text, if it may be that.
func (at *place) text(format string) []reading {
	if at.remark || !at.admits(plan.Text) || at.namesFields() {
		return nil
	}
	rows := at.peek(at.as(format), 1)
	if len(rows) == 0 || rows[0].Broken != nil {
		return nil
	}
	r := reading{Plan: at.withTitles(format), candidate: at.measure(field.Named(plan.Board), rows)}
	if format == plan.Lines && rows[0].Board.Kind.HasGoal() {
		r.Format = plan.Grids // which reads such a line too
	}
	return []reading{r}
}

// boardLines returns the format in which to try the line as the start of a board. Grids would wait
// for more after a table's row such as 7,103425786, and would join marble boards that are a line each.
// Three of those are proof: one row of a wide board can pass for a board.
func (at *place) boardLines(tables []reading) string {
	const leastMarbleCells = 16
	if slices.ContainsFunc(tables, func(r reading) bool { return r.Count == 0 && r.cells >= 9 && r.boards > 0 }) {
		return plan.Lines
	}
	first := at.peek(at.as(plan.Lines), 1)
	if len(first) > 0 && !first[0].Board.Kind.HasGoal() && first[0].Board.Rows > 1 && !grid.Line(at.line).HasRows() &&
		at.mostHold(at.as(plan.Lines), 3, leastMarbleCells) {
		return plan.Lines
	}
	return plan.Grids
}

// namesFields reports whether the user has named a field that plain text lacks.
func (at *place) namesFields() bool {
	return at.BoardName() != plan.Board || at.IDField != "" || at.Field != "" || at.GoalField != "" && at.GoalField != plan.SecondGrid
}

// withTitles returns the plan of a plain text, which skips the prose above the first board.
func (at *place) withTitles(format string) plan.Plan {
	p, byLine := at.as(format), at.as(plan.Lines) // which looks at no line but its own
	if p.Skip != "" || at.Judged || format == plan.PDDL || format == plan.Positions {
		return p
	} else if format == plan.Numbered {
		byLine = p
	}
	rows := at.open(at.start, byLine, at.GoalField == "")
	var row source.Row
	for title, n := int64(0), 0; n < SampleSize && rows.Next(&row) == nil; title, n = row.Line, n+1 {
		if !errors.Is(row.Broken, source.ErrProse) {
			return skipping(p, title)
		}
	}
	return p
}
