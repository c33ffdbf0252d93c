package detect

import (
	"errors"
	"regexp"
	"slices"

	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/internal/grid"
)

var startLabel = regexp.MustCompile(`(?i)^(start|initial|board|puzzle)([ _](state|board|configuration|position))?\s*[:=]`)

// startAndGoal fits if a goal's label comes before the board after this one is over.
func (at *cursor) startAndGoal() (p plan.Plan, fits bool) {
	if at.HasGoal() || !startLabel.Match(at.line) {
		return p, false
	}
	c := at.Config
	c.Plan, c.NoteGoal = plan.Plan{Format: plan.Grids, Blank: at.Blank}, func(string, grid.Goal) { fits = true }
	rows, _, _ := source.Open(at.here.Ahead(), c) // with nothing to skip it cannot fail
	rows.Peek(2)
	p = at.withTitles(plan.Grids)
	p.GoalField = plan.SecondGrid
	return p, fits
}

// sizedLines waits for a full sample, since ids may start at 3 too. Those differ at once.
func (at *cursor) sizedLines() (plan.Plan, bool) {
	p := at.as(plan.Sized)
	if at.namesFields() || grid.Line(at.line).Words < 10 || !at.mostHold(p, 1, 9) || !at.mostHold(p, 2, 9) {
		return p, false
	}
	rows := at.peek(p, SampleSize)
	return p, 10*count(rows, func(row source.Row) bool { return row.Broken != nil }) <= len(rows)
}

// text returns the reading of the line as plain text, if it may be that.
func (at *cursor) text(format string) []reading {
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
// for more after a table's row such as 7,103425786, and would join boards of letters that are a line
// each. Three of those are proof: one row of a wide board can pass for a board.
func (at *cursor) boardLines(tables []reading) string {
	const leastLetters = 16
	if slices.ContainsFunc(tables, func(r reading) bool { return r.Count == 0 && r.cells >= 9 && r.boards > 0 }) {
		return plan.Lines
	}
	first := at.peek(at.as(plan.Lines), 1)
	if len(first) > 0 && !first[0].Board.Kind.HasGoal() && first[0].Board.Rows > 1 && !grid.Line(at.line).HasRows() &&
		at.mostHold(at.as(plan.Lines), 3, leastLetters) {
		return plan.Lines
	}
	return plan.Grids
}

// withTitles returns the plan of a plain text, which skips the prose above the first board.
func (at *cursor) withTitles(format string) plan.Plan {
	p := at.as(format)
	if format == plan.Grids || format == plan.Sized {
		format = plan.Lines // which looks at no line but its own
	}
	if p.Skip != "" || at.Judged || format != plan.Lines && format != plan.Numbered {
		return p
	}
	rows := at.open(at.start, at.as(format))
	var row source.Row
	for title, n := int64(0), 0; n < SampleSize && rows.Next(&row) == nil; title, n = row.Line, n+1 {
		if !errors.Is(row.Broken, source.ErrProse) {
			return skipping(p, title)
		}
	}
	return p
}
