package detect

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
)

// A reading is a plan, and the boards that it finds in the head of a text.
type reading struct {
	plan.Plan
	candidate
	isNamed bool // set if a header names the board's column
	isSure  bool // set if more lines could hardly show another reading to be better
	columns int  // of a table
	doubt   error
}

func (r *reading) why() string {
	if r.isNamed {
		return "a header names the board's column"
	}
	return "no other reading of its first lines finds more boards, or larger ones"
}

// bestReading reads the head in every way that the flags allow. The way that finds the most
// cells wins, since a part of a board can be a smaller one by chance. Of equals the first does.
func (at *cursor) bestReading() reading {
	spaced := at.tables(" ")
	readings := slices.Concat(
		at.text(plan.Sized), // 3 1 0 3 4 2 5 7 8 6
		at.tables("\t;,|"),  // a,103425786      7,1,0,3,4,2,5,7,8,6
		slices.DeleteFunc(slices.Clone(spaced), func(r reading) bool { return r.Header != plan.Yes }), // n state ⏎ 7 103425786
		at.text(plan.Grids),    // 1 0 3 ⏎ 4 2 5 ⏎ 7 8 6      5 5 ⏎ #####      103425786
		spaced,                 // 103425786 3
		at.text(plan.Numbered), // easy [1, 0, 3, 4, 2, 5, 7, 8, 6]
		at.tables("!:~^@$%&"),  // 103425786!3!0.25
	)
	// Without boards, a table still lets the refusal name its columns.
	best := reading{Plan: at.as(plan.Grids)}
	if at.Format == plan.Table {
		best.Format, best.Delimiter, best.Header = plan.Table, cmp.Or(at.Delimiter, ","), cmp.Or(at.Header, plan.No)
	}
	for _, r := range readings {
		isWider := best.cells == 0 && r.columns > max(best.columns, 1) && (r.Header == plan.Yes && r.Delimiter != "space" && r.Skip == at.Skip || at.Format == plan.Table)
		if r.isNamed {
			return r
		} else if isWider || cmp.Or(r.boards*r.cells-best.boards*best.cells, r.cells-best.cells) > 0 {
			best = r
		}
	}
	return best
}

// rows returns the first records of the head.
func (at *cursor) rows(p plan.Plan) []source.Row {
	return at.open(stream.Of(at.head, io.EOF), p).Peek(SampleSize)
}

// text returns the reading of the head as plain text, if it may be that.
func (at *cursor) text(format string) []reading {
	if !at.admits(plan.Text) || at.namesFields() {
		return nil
	}
	r := reading{Plan: at.as(format)}
	r.candidate = at.measure(field.Named(plan.Board), at.rows(r.Plan))
	first, _, _ := bytes.Cut(at.head, []byte("\n"))
	switch line := grid.Line(first); {
	case format == plan.Sized: // ids may start at 3 too, and only later differ
	case format == plan.Grids && at.seen <= 3 && len(line.Cells) >= 16 && !line.Kind.HasGoal() && !line.HasRows() && at.Flat.Fits(len(line.Cells)):
		// A line of letters is a whole board or the row of a wide one. Most of three lines must be boards.
		rows := at.rows(at.as(plan.Lines))
		if each := at.measure(field.Named(plan.Board), rows); 2*each.boards > len(rows) {
			r.Format, r.candidate = plan.Lines, each
		}
		r.isSure = at.seen == 3
	default:
		r.isSure = r.cells >= 9 && !r.flat || format == plan.Grids && r.boards > 0 && !r.flat && at.seen > 1
	}
	return []reading{r}
}

// tables returns the readings of the head as a table with each delimiter that it has.
func (at *cursor) tables(delimiters string) (found []reading) {
	for _, delimiter := range []byte(delimiters) {
		p := at.as(plan.Table)
		if at.Delimiter == "" {
			p.Delimiter = plan.DelimiterName(delimiter)
		}
		switch {
		case at.Delimiter != "" && delimiter != ',': // the stated one is tried once
		case delimiter == ' ' && !at.admits(plan.Text), delimiter != ' ' && !at.admits(plan.Table):
		case delimiter == ',' || bytes.IndexByte(at.head, delimiter) >= 0: // one column has no comma
			found = append(found, at.table(p, at.rows(p)))
		}
	}
	return found
}
