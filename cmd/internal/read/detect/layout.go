// Package detect completes a plan from the start of a file, and stops a file that
// it cannot be sure of.
//
// Layout chooses the format, and Fields the board's field. Both read only as far as they
// must, with the readers of package source, and wait for those bytes, so a plan never
// depends on when they come. A plan is then a guess until the records bear it out: a
// Sample judges the first hundred together, and a Guard each one by itself. Whichever is
// unsure returns a DoubtError, which names the flags that settle the matter.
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

// A Request is what the user has said. Its Plan is normal, and is never overruled.
type Request struct {
	source.Config
	// Field has a role of its own, and is neither board nor goal.
	Field string
	// Judged is set if a contest fixes the goal, and each line needs its answer, so that none is a title.
	Judged bool
	// TextStated is set if the user has given a layout of plain text.
	TextStated bool
	// Independent is set if the records have nothing to do with each other.
	Independent bool
}

// HasGoal reports whether the user has said what to solve towards.
func (r *Request) HasGoal() bool {
	return r.Goal != "" || r.GoalFile != "" || r.GoalField != "" || r.Judged
}

// namesFields reports whether the user has named a field that plain text lacks.
func (r *Request) namesFields() bool {
	return r.BoardName() != plan.Board || r.IDField != "" || r.Field != "" || r.GoalField != "" && r.GoalField != plan.SecondGrid
}

// maxLines is how many lines, empty ones and comments aside, are searched for the first record.
const maxLines = 300

// rules are tried in this order on the first line, then on the second, and so on, each time after the
// games' own Forms. The first that fits decides. The lines above are titles, a header, or broken records.
var rules = []struct {
	family    string // the --format that admits the rule, or "" for any
	firstOnly bool   // set if it sees only the first line
	fits      func(*cursor) (plan.Plan, bool)
	why       string
}{
	// {"board": …}   [{…}, {…}]   {"puzzles": […]}   {'board': …}
	{plan.JSON, true, (*cursor).json, "it starts with a JSON value that is a record or holds some"},
	// A broken line, and then {"board": …}
	{plan.JSON, false, (*cursor).objectLine, "it has a JSON object on a line of its own"},
	// id;board
	{plan.Table, false, (*cursor).namedHeader, "a header names the board's column"},
	// Start: ⏎ 1 0 3 ⏎ … ⏎ Goal:
	{plan.Text, false, (*cursor).startAndGoal, "a board is labelled as the start, and the next as its goal"},
	// 3 1 0 3 4 2 5 7 8 6
	{plan.Text, true, (*cursor).sizedLines, "each line starts with the side of its board"},
	// Any other line with a board
	{"", false, (*cursor).largestBoard, "no other reading of its first record finds a larger board"},
}

// Layout returns the request's plan with its format, dialect and titles filled
// in, and the reason. It consumes nothing of the text.
func Layout(text *stream.Text, r Request) (p plan.Plan, why string, err error) {
	at := &cursor{Request: &r, start: text.Ahead()}
	for range r.SkippedLines() {
		if _, err := at.start.Line(); err != nil {
			break // the reader will meet it too
		}
	}
	switch {
	case r.Pattern != nil && r.BoardField == "" && !r.namesFields() && (at.admits(plan.Text) || r.IsText()):
		return at.as(plan.Matches), "--board-pattern finds its boards", nil
	case r.IsText():
		return at.withTitles(r.Format), "--format says so", nil
	case r.Format == plan.JSONLines, r.Format == plan.JSONValues, r.Format == plan.JSONDocument:
		return r.Plan, "--format says so", nil
	case at.admits(plan.JSON) && opensObjects(at.start.Ahead()): // which may be all one endless line
		return at.as(plan.JSONDocument), "it starts with a JSON array of objects", nil
	}
	for lines := at.start.Ahead(); at.seen < maxLines && at.advance(lines); {
		if p, why := at.tryRules(); why != "" {
			return p, why, at.doubt
		}
	}
	return at.withoutBoards(), "no rule fits its first lines", nil
}

func (at *cursor) tryRules() (p plan.Plan, why string) {
	for _, form := range at.Forms {
		if at.admits(plan.Text) && !at.namesFields() && form.Starts(at.here.Ahead(), at.Config) {
			return at.as(form.Name), form.Why
		}
	}
	for _, rule := range rules {
		if !at.admits(rule.family) || rule.firstOnly && (at.seen > 1 || at.remark) {
			continue
		}
		if p, fits := rule.fits(at); fits {
			return p, rule.why
		}
	}
	return p, ""
}

// A reading is a plan, and the largest board of the record that it makes of a line.
type reading struct {
	plan.Plan
	candidate
	doubt error
}

// largestBoard tries each way in which the line may start a record. The one with the largest
// board wins, since a part of a board can be a smaller one by chance. Of equals the first does.
func (at *cursor) largestBoard() (plan.Plan, bool) {
	tables, spaced := at.tables(usualDelimiters), at.tables(" ")
	if len(spaced) > 0 && spaced[0].Header == plan.Yes {
		tables = append(tables, spaced...)
	}
	var best reading
	for _, r := range slices.Concat(
		tables, // a,103425786      7,1,0,3,4,2,5,7,8,6      n state ⏎ 7 103425786
		at.text(at.boardLines(slices.Concat(tables, spaced))), // 1 0 3 ⏎ 4 2 5 ⏎ 7 8 6      5 5 ⏎ #####      103425786
		spaced,                     // 103425786 3
		at.text(plan.Numbered),     // easy [1, 0, 3, 4, 2, 5, 7, 8, 6]
		at.tables(otherDelimiters), // 103425786!3!0.25
	) {
		// A year, a short list or a part of a grid's row is a board by chance. Most records must bear it out.
		byChance := r.Header != plan.Yes && r.Format != plan.Grids && (r.cells == field.MinCells || r.cells < 11 && !at.Flat.Fits(r.cells))
		if r.beats(best.candidate) && (!byChance || at.mostHold(r.Plan, SampleSize, r.cells)) {
			best = r
		}
	}
	at.doubt = best.doubt
	return best.Plan, best.boards > 0 || best.cells >= 9
}

// A cursor is at the line that the rules are looking at.
type cursor struct {
	*Request
	start, here *stream.Text // before the first line that is not skipped, and before this one
	line, last  []byte       // this line, trimmed, and the one before it
	remark      bool         // set if it is a comment unless it is a table's row, as #7,103425786 is
	seen        int          // lines so far that were neither empty nor comments
	doubt       error        // set by a rule that fits in two ways
}

// advance moves on to the next line that could be a record.
func (at *cursor) advance(lines *stream.Text) bool {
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
		at.here, at.line, at.last = before, line, at.line
		return true
	}
	return false
}

// admits reports whether --format allows a family. A table that spaces part is text too.
func (at *cursor) admits(family string) bool {
	return family == "" || at.Format == "" || at.Format == family || at.Format == plan.Text && family == plan.Table
}

// as returns the request's plan with a format.
func (at *cursor) as(format string) plan.Plan {
	p := at.Plan
	p.Format = format
	return p
}

// open reads from a line on in a plan's format and dialect, without consuming anything.
func (at *cursor) open(from *stream.Text, p plan.Plan) *source.Buffer {
	c := at.Config
	c.Plan = plan.Plan{Format: p.Format, Delimiter: p.Delimiter, Blank: p.Blank, BoardField: p.BoardField}
	rows, _, _ := source.Open(from.Ahead(), c) // with nothing to skip it cannot fail
	return rows
}

// peek returns the first n rows from this line on.
func (at *cursor) peek(p plan.Plan, n int) []source.Row { return at.open(at.here, p).Peek(n) }

// nextLine returns the next that is neither empty nor a comment, or nil.
func (at *cursor) nextLine() []byte {
	lines := at.here.Ahead()
	_, _ = source.Significant(lines) // an error stays, and the reader meets it
	line, _ := source.Significant(lines)
	return line
}

// mostHold reports whether most of the first n records have a valid board of at least so many cells.
func (at *cursor) mostHold(p plan.Plan, n, cells int) bool {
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
