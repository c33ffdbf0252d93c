// Package detect completes a plan from the start of a file. This file says how
// the layout is chosen, and fields.go how the board's field is.
//
// Detection reads only as far as it must, and waits for that, so the plan depends
// on the bytes alone and never on when they come.
package detect

import (
	"bytes"
	"errors"
	"io"

	"github.com/fewest/fewest/internal/dataset/internal/field"
	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/internal/grid"
)

// sampleSize is how many records settle what the first one leaves open.
const sampleSize = 100

// A Request is what the user has said.
type Request struct {
	// Plan is normal. What it states is never overruled.
	plan.Plan
	// Flat is the plan's Shape.
	Flat grid.Shape
	// Field has a role of its own, and is neither board nor goal.
	Field string
	// HasGoal is set if the user has said what to solve towards.
	HasGoal bool
	// Judged is set if each line needs its answer, so that none is a title.
	Judged bool
}

// A rule recognises one family of files by one line.
type rule struct {
	// family is the --format that admits the rule; a space-parted table is text too.
	family string
	// where limits the lines that it sees.
	where scope
	fits  func(*place) (plan.Plan, bool)
	why   string
}

type scope uint8

const (
	firstLine  scope = iota // that is neither empty nor a comment
	anyLine                 // that is neither
	evenRemark              // also one such as #7,103425786
)

// rules are tried in this order on the first line, then on the second, and so on.
// The first that fits decides. The lines above are titles, a header, or broken records.
var rules = []rule{
	// (define (problem p01)
	{plan.Text, firstLine, (*place).pddl, "it starts as a PDDL problem does"},
	// {"board": …}   [{…}, {…}]   {"puzzles": […]}   {'board': …}
	{plan.JSON, firstLine, (*place).json, "it starts with a JSON value that is a record or holds some"},
	// A broken line, and then {"board": …}
	{plan.JSON, anyLine, (*place).objectLine, "it has a JSON object on a line of its own"},
	// id;board
	{plan.Table, evenRemark, (*place).namedHeader, "a header names the board's column"},
	// 3 3 ⏎ starting positions for each tile:
	{plan.Text, firstLine, (*place).positions, "a heading under the size says that it lists the tiles' positions"},
	// Start: ⏎ 1 0 3 ⏎ … ⏎ Goal:
	{plan.Text, anyLine, (*place).startAndGoal, "a board is labelled as the start, and the next as its goal"},
	// 3 1 0 3 4 2 5 7 8 6
	{plan.Text, firstLine, (*place).sizedLines, "each line starts with the side of its board"},
	// ######..B##.#.##RO.######
	{plan.Text, anyLine, (*place).marbleLines, "each line is a whole marble board"},
	// a,103425786,3      7,1,0,3,4,2,5,7,8,6
	{plan.Table, evenRemark, (*place).usualTable, "a cell of a row, or a run of its cells, holds a board"},
	// Start ⏎ 103425786
	{plan.Table, anyLine, (*place).oneColumn, "a name stands above one column of boards"},
	// 1 0 3 ⏎ 4 2 5 ⏎ 7 8 6      103425786      5 5 ⏎ #####
	{plan.Text, anyLine, (*place).grids, "a board stands on lines of its own"},
	// easy [1, 0, 3, 4, 2, 5, 7, 8, 6]
	{plan.Text, anyLine, (*place).numbered, "a line is an id and then a board"},
	// 103425786!3!0.25
	{plan.Table, evenRemark, (*place).otherTable, "a cell of a row, or a run of its cells, holds a board"},
}

// Layout returns the request's plan with its format, dialect and titles filled
// in, and the reason. It consumes nothing of the text.
func Layout(text *stream.Text, r Request) (p plan.Plan, why string, err error) {
	at := &place{Request: &r, start: text.Ahead()}
	for n := r.SkippedLines(); n > 0; n-- {
		if _, err := at.start.Line(); err != nil {
			break // the reader will meet it too
		}
	}
	switch {
	case r.IsText():
		return at.withTitles(r.Plan), "--format says so", nil
	case r.Format == plan.JSONLines, r.Format == plan.JSONValues, r.Format == plan.JSONDocument:
		return r.Plan, "--format says so", nil
	case at.admits(plan.JSON) && opensObjects(at.start.Ahead()): // which may be all one endless line
		return at.as(plan.JSONDocument), "it starts with a JSON array of objects", nil
	}
	for lines := at.start.Ahead(); at.seen < maxTitles+sampleSize && at.advance(lines); {
		for _, rule := range rules {
			if !at.admits(rule.family) || at.remark && rule.where != evenRemark || at.seen > 1 && rule.where == firstLine {
				continue
			}
			if p, fits := rule.fits(at); fits {
				return p, rule.why, at.refusal
			}
		}
	}
	return at.lastResort(), "no rule fits its first lines", at.refusal
}

// A place is the line that the rules are looking at.
type place struct {
	*Request
	start, here *stream.Text // at the first line that is not skipped, and at this one
	line        []byte       // trimmed
	number      int64
	remark      bool // set if the line is a comment, unless it is a table's row
	seen        int  // lines so far that were neither empty nor comments
	refusal     error
}

// advance moves on to the next line that could be a record.
func (at *place) advance(lines *stream.Text) bool {
	for lines.Number() < 1<<17 { // a text of nothing but empty lines and comments ends somewhere
		before := *lines
		line, err := lines.Line()
		if err != nil && at.line == nil && !errors.Is(err, io.EOF) { // its start shows what a cut or endless line is
			_ = before.Fill() // the reader will meet any error
			line = before.Unread()
		}
		if err != nil && len(bytes.TrimSpace(line)) == 0 {
			return false
		}
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		at.remark = source.IsComment(line)
		if at.remark && (line[0] != '#' || len(line) == 1 || line[1] == ' ' || line[1] == '#') {
			continue
		}
		if at.here, at.line, at.number = &before, line, before.Number()+1; !at.remark {
			at.seen++
		}
		return true
	}
	return false
}

func (at *place) admits(family string) bool {
	return at.Format == "" || at.Format == family || at.Format == plan.Text && family == plan.Table
}

// as returns the request's plan with a format.
func (at *place) as(format string) plan.Plan {
	p := at.Plan
	p.Format = format
	return p
}

// open reads from a line on as a plan says, without consuming anything.
func (at *place) open(from *stream.Text, p plan.Plan) *source.Buffer {
	p.Skip, p.Header, p.GoalField = "", "", ""
	rows, _, _ := source.Open(from.Ahead(), source.Config{Plan: p, Flat: at.Flat, Guide: NewGuide(*at.Request)}) // with no header it reads nothing
	return &source.Buffer{Source: rows}
}

func (r *Request) boards() *field.Boards {
	return &field.Boards{Parser: grid.Parser{Blank: r.Blank}, Flat: r.Flat}
}

// cells returns the size of the valid board in a row of text or a bare value, or 0.
func (at *place) cells(row source.Row) int {
	sel := field.Named(plan.Board)
	if board, ok := at.boards().Probe(&sel, &row); ok {
		return len(board.Cells)
	}
	return 0
}

// firstCells is cells for the first record from this line on, if that has its shape too.
func (at *place) firstCells(format string) int {
	sel := field.Named(plan.Board)
	if rows := at.open(at.here, at.as(format)).Peek(1); len(rows) > 0 {
		if board, err := at.boards().Read(&sel, &rows[0]); err == nil && grid.IsValid(board) {
			return len(board.Cells)
		}
	}
	return 0
}

// mostAreBoards reports whether a format makes boards of most of the first records.
func (at *place) mostAreBoards(format string, records, leastCells int) bool {
	rows := at.open(at.here, at.as(format)).Peek(records)
	return 2*count(rows, func(row source.Row) bool { return at.cells(row) >= leastCells }) > len(rows)
}

func count[T any](all []T, counts func(T) bool) (n int) {
	for _, one := range all {
		if counts(one) {
			n++
		}
	}
	return n
}
