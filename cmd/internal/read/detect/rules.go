// Package detect completes a plan from the start of a file. This file says how
// the layout is chosen, and fields.go how the board's field is.
//
// Detection splits nothing itself: it looks ahead with the readers of package source.
// It reads only as far as it must, and waits for that, so the plan depends on the
// bytes alone and never on when they come.
package detect

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"

	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
)

// SampleSize is how many records settle what the first one leaves open.
const SampleSize = 100

// A Request is what the user has said. Its Plan is normal, and is never overruled.
type Request struct {
	source.Config
	// Field has a role of its own, and is neither board nor goal.
	Field string
	// Judged is set if each line needs its answer, so that none is a title.
	Judged bool
}

// rules are tried in this order on the first line, then on the second, and so on.
// The first that fits decides. The lines above are titles, a header, or broken records.
var rules = []struct {
	family    string // the --format that admits the rule, or "" for any
	firstOnly bool   // set if it sees only the first line that is neither empty nor a comment
	fits      func(*place) (plan.Plan, bool)
	why       string
}{
	// (define (problem p01)
	{plan.Text, true, (*place).pddl, "it starts as a PDDL problem does"},
	// {"board": …}   [{…}, {…}]   {"puzzles": […]}   {'board': …}
	{plan.JSON, true, (*place).json, "it starts with a JSON value that is a record or holds some"},
	// A broken line, and then {"board": …}
	{plan.JSON, false, (*place).objectLine, "it has a JSON object on a line of its own"},
	// id;board
	{plan.Table, false, (*place).namedHeader, "a header names the board's column"},
	// 3 3 ⏎ starting positions for each tile:
	{plan.Text, true, (*place).positions, "a heading under the size says that it lists the tiles' positions"},
	// Start: ⏎ 1 0 3 ⏎ … ⏎ Goal:
	{plan.Text, false, (*place).startAndGoal, "a board is labelled as the start, and the next as its goal"},
	// 3 1 0 3 4 2 5 7 8 6
	{plan.Text, true, (*place).sizedLines, "each line starts with the side of its board"},
	// Any other line with a board: see readings.
	{"", false, (*place).largestBoard, "no other reading of its first record finds a larger board"},
	// 1 1 1 ⏎ 1 1 1 ⏎ 1 1 1
	{plan.Text, false, (*place).brokenGrid, "a broken board stands on lines of its own"},
}

// readings lists the ways in which the line may start a record. The one with the largest
// board wins, since a part of a board can be a smaller one by chance. Of equals the first does.
func (at *place) readings() []reading {
	tables, spaced := at.tables(usualDelimiters), at.tables(" ")
	if len(spaced) > 0 && spaced[0].Header == plan.Yes {
		tables = append(tables, spaced...)
	}
	return slices.Concat(
		tables,      // a,103425786      7,1,0,3,4,2,5,7,8,6      n state ⏎ 7 103425786
		at.column(), // state ⏎ 103425786
		at.text(at.boardLines(slices.Concat(tables, spaced))), // 1 0 3 ⏎ 4 2 5 ⏎ 7 8 6      5 5 ⏎ #####      103425786
		spaced,                     // 103425786 3
		at.text(plan.Numbered),     // easy [1, 0, 3, 4, 2, 5, 7, 8, 6]
		at.tables(otherDelimiters), // 103425786!3!0.25
	)
}

// A reading is a plan, and the largest board of the record that it makes of a line.
type reading struct {
	plan.Plan
	candidate
	refusal error
}

func (at *place) largestBoard() (plan.Plan, bool) {
	var best reading
	for _, r := range at.readings() {
		// A year, a short list or a part of a grid's row is a board by chance. Most records must bear it out.
		byChance := r.Header != plan.Yes && r.Format != plan.Grids && (r.cells == field.MinCells || r.cells < 11 && !at.Flat.Fits(r.cells))
		if r.beats(best.candidate) && (!byChance || at.mostHold(r.Plan, SampleSize, r.cells)) {
			best = r
		}
	}
	at.refusal = best.refusal
	return best.Plan, best.boards > 0 || best.cells >= 9
}

// Layout returns the request's plan with its format, dialect and titles filled
// in, and the reason. It consumes nothing of the text.
func Layout(text *stream.Text, r Request) (p plan.Plan, why string, err error) {
	at := &place{Request: &r, start: text.Ahead()}
	for range r.SkippedLines() {
		if _, err := at.start.Line(); err != nil {
			break // the reader will meet it too
		}
	}
	switch {
	case r.IsText():
		return at.withTitles(r.Format), "--format says so", nil
	case r.Format == plan.JSONLines, r.Format == plan.JSONValues, r.Format == plan.JSONDocument:
		return r.Plan, "--format says so", nil
	case at.admits(plan.JSON) && opensObjects(at.start.Ahead()): // which may be all one endless line
		return at.as(plan.JSONDocument), "it starts with a JSON array of objects", nil
	}
	for lines := at.start.Ahead(); at.seen < maxTitles+SampleSize && at.advance(lines); {
		for _, rule := range rules {
			if !at.admits(rule.family) || rule.firstOnly && (at.seen > 1 || at.remark) {
				continue
			}
			if p, fits := rule.fits(at); fits {
				return p, rule.why, at.refusal
			}
		}
	}
	return at.lastResort(), "no rule fits its first lines", nil
}

// A place is the line that the rules are looking at.
type place struct {
	*Request
	start, here *stream.Text // before the first line that is not skipped, and before this one
	line        []byte       // trimmed
	remark      bool         // set if it is a comment unless it is a table's row, as #7,103425786 is
	seen        int          // lines so far that were neither empty nor comments
	refusal     error        // set by a rule that fits in two ways
}

// advance moves on to the next line that could be a record.
func (at *place) advance(lines *stream.Text) bool {
	for lines.Number() < 1<<17 { // a text of nothing but empty lines and comments ends somewhere
		before := lines.Ahead()
		line, err := lines.Line()
		if err != nil && at.line == nil && !errors.Is(err, io.EOF) { // its start shows what a cut or endless line is
			line = before.Unread()
		}
		line = bytes.TrimSpace(line)
		if len(line) == 0 && err != nil {
			return false
		} else if len(line) == 0 || grid.IsRule(line) {
			continue
		}
		at.remark = source.IsComment(line)
		if !at.remark {
			at.seen++
		} else if line[0] != '#' || len(line) == 1 || line[1] == ' ' || line[1] == '#' {
			continue
		}
		at.here, at.line = before, line
		return true
	}
	return false
}

// admits reports whether --format allows a family. A table that spaces part is text too.
func (at *place) admits(family string) bool {
	return family == "" || at.Format == "" || at.Format == family || at.Format == plan.Text && family == plan.Table
}

// as returns the request's plan with a format.
func (at *place) as(format string) plan.Plan {
	p := at.Plan
	p.Format = format
	return p
}

// open reads from a line on in a plan's format and dialect, without consuming anything.
// If heedGoals is not set, it reads on past what may be a goal.
func (at *place) open(from *stream.Text, p plan.Plan, heedGoals bool) *source.Buffer {
	c := at.Config
	c.Plan, c.HasGoal = plan.Plan{Format: p.Format, Delimiter: p.Delimiter, Blank: p.Blank, BoardField: p.BoardField}, c.HasGoal || !heedGoals
	rows, _, _ := source.Open(from.Ahead(), c) // with nothing to skip it cannot fail
	return rows
}

// peek returns the first n rows from this line on.
func (at *place) peek(p plan.Plan, n int) []source.Row { return at.open(at.here, p, false).Peek(n) }

// secondLine returns the next that is neither empty nor a comment, or nil.
func (at *place) secondLine() []byte {
	lines := at.here.Ahead()
	source.Significant(lines)
	return source.Significant(lines)
}

// mostHold reports whether most of the first n records have a valid board of at least so many cells.
func (at *place) mostHold(p plan.Plan, n, cells int) bool {
	rows := at.peek(p, n)
	return 2*count(rows, func(row source.Row) bool {
		c := at.largestIn(row)
		return c.boards > 0 && c.cells >= cells
	}) > len(rows)
}

// skipping returns the plan with the lines up to this one skipped, unless the user has said how many.
func skipping(p plan.Plan, line int64) plan.Plan {
	if p.Skip == "" && line > 0 {
		p.Skip = strconv.FormatInt(line, 10)
	}
	return p
}

func count[T any](all []T, counts func(T) bool) (n int) {
	for _, one := range all {
		if counts(one) {
			n++
		}
	}
	return n
}
