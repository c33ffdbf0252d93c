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
	"strconv"

	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/internal/lazy"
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

// Layout returns the request's plan with its format, dialect and titles filled in, and the
// reason. It consumes nothing of the text. It takes one line after another until that shows
// its format by its syntax, or until one reading of the lines so far finds a board.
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
	case r.IsText(), r.Format == plan.JSONLines, r.Format == plan.JSONValues, r.Format == plan.JSONDocument:
		return at.withTitles(r.Plan), "--format says so", nil
	case at.admits(plan.JSON) && opensObjects(at.start.Ahead()): // which may be all one endless line
		return at.as(plan.JSONDocument), "it starts with a JSON array of objects", nil
	}
	for lines := at.start.Ahead(); at.seen < maxLines && len(at.head) < grid.MaxText && at.advance(lines); {
		if p, why := at.bySyntax(); why != "" {
			return p, why, at.doubt
		}
		// Each trial starts afresh, so they must thin out. An open quote hides what its cell holds.
		if (at.seen <= 32 || at.seen%32 == 0) && bytes.Count(at.head, []byte(`"`))%2 == 0 {
			if best := at.bestReading(); best.isSure {
				return at.withTitles(best.Plan), best.why(), best.doubt
			}
		}
	}
	at.ended = true
	best := at.bestReading()
	return at.withTitles(best.Plan), best.why(), best.doubt
}

// A cursor is at the line that Layout is looking at.
type cursor struct {
	*Request
	start, here *stream.Text // before the first line that is not skipped, and before this one
	line, last  []byte       // this line and the one above, trimmed
	seen        int          // lines so far that could be records
	head        []byte       // the text from the first of them to this one
	base        int64        // the lines above that
	ended       bool         // set once the head will not grow
	doubt       error
}

// advance moves on to the next line that could be a record, as #7,103425786 could.
func (at *cursor) advance(lines *stream.Text) bool {
	for lines.Number() < 1<<17 { // a text of nothing but empty lines and comments ends somewhere
		at.here = lines.Ahead()
		line, err := lines.Line()
		if err != nil && at.seen == 0 && !errors.Is(err, io.EOF) { // its start shows what a cut or endless line is
			line = at.here.Unread()
		}
		at.line, at.last = bytes.TrimSpace(line), at.line
		counts := len(at.line) > 0 && !grid.IsRule(at.line) && (!source.IsComment(at.line) || hashID().Match(at.line))
		switch {
		case !counts && err != nil:
			return false
		case !counts && at.seen == 0:
			continue
		case at.seen == 0:
			at.base = at.here.Number()
		}
		if at.head = append(append(at.head, line...), '\n'); counts {
			at.seen++
			return true
		}
	}
	return false
}

var (
	hashID     = lazy.Regexp(`^#[^ #]`)
	startLabel = lazy.Regexp(`(?i)^(start|initial|board|puzzle)([ _](state|board|configuration|position))?\s*[:=]`)
)

// bySyntax returns the plan that this line shows, and why, or no reason.
func (at *cursor) bySyntax() (p plan.Plan, why string) {
	isText := at.admits(plan.Text) && !at.namesFields()
	kind := grid.Line(at.line).Kind
	isInBoard := kind != 0 && kind == grid.Line(at.last).Kind
	for _, form := range at.Forms {
		if isText && !isInBoard && form.Starts(at.here.Ahead(), at.Config) {
			return at.as(form.Name), form.Why
		}
	}
	if isText && !at.HasGoal() && startLabel().Match(at.line) {
		c := at.Config
		c.Plan, c.NoteGoal = at.as(plan.Grids), func(string, grid.Goal) { why = "a board is labelled as the start, and the next as its goal" }
		c.Skip = ""
		rows, _, _ := source.Open(at.here.Ahead(), c) // with nothing to skip it cannot fail
		rows.Peek(2)
		p = at.withTitles(at.as(plan.Grids))
		p.GoalField = plan.SecondGrid
	} else if format := at.json(); format != "" {
		p, why = at.as(format), "it has a JSON value that is a record or holds some"
	}
	return p, why
}

// admits reports whether --format allows a family.
func (at *cursor) admits(family string) bool { return at.Format == "" || at.Format == family }

// as returns the request's plan with a format.
func (at *cursor) as(format string) plan.Plan {
	p := at.Plan
	p.Format = format
	return p
}

// open reads from a place on in a plan's format and dialect, without consuming anything.
func (at *cursor) open(from *stream.Text, p plan.Plan) *source.Buffer {
	c := at.Config
	c.Plan = plan.Plan{Format: p.Format, Delimiter: p.Delimiter, Blank: p.Blank, BoardField: p.BoardField}
	rows, _, _ := source.Open(from.Ahead(), c) // with nothing to skip it cannot fail
	return rows
}

// withTitles makes the plan of a plain text skip the prose above the first board.
func (at *cursor) withTitles(p plan.Plan) plan.Plan {
	byLine := map[string]string{plan.Grids: plan.Lines, plan.Lines: plan.Lines, plan.Sized: plan.Lines, plan.Numbered: plan.Numbered}[p.Format]
	if byLine == "" || at.Judged {
		return p
	}
	rows := at.open(at.start, at.as(byLine))
	var row source.Row
	for title, n := int64(0), 0; n < SampleSize && rows.Next(&row) == nil; title, n = row.Line, n+1 {
		if !errors.Is(row.Broken, source.ErrProse) {
			return skipping(p, title)
		}
	}
	return p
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
