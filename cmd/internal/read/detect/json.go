package detect

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
)

var (
	// dataFrame matches how pandas' to_json starts when it writes no records.
	dataFrame    = regexp.MustCompile(`^\s*\{\s*"(columns"\s*:\s*\[|0"\s*:\s*\{|[^"]*"\s*:\s*\{\s*"0"\s*:)`)
	errDataFrame = errors.New(`this is a table by columns or by keys, and not a list of records; in pandas, write it with to_json(orient="records")`)
	pythonDict   = regexp.MustCompile(`^\{\s*'.*\},?$`)
)

// opensObjects reports whether the text starts with an empty array or one of objects.
func opensObjects(text *stream.Text) bool {
	next := func() byte {
		for len(text.Unread()) > 0 || text.Fill() == nil {
			rest := bytes.TrimLeft(text.Unread(), " \t\r\n")
			if text.Skip(len(text.Unread()) - max(len(rest)-1, 0)); len(rest) > 0 {
				return rest[0]
			}
		}
		return 0
	}
	return next() == '[' && bytes.IndexByte([]byte("{]"), next()) >= 0
}

func (at *cursor) objectLine() (plan.Plan, bool) {
	return at.as(plan.JSONLines), (at.line[0] == '{' || bytes.HasPrefix(at.line, []byte(`"{`))) && rawjson.Check(at.line) == nil
}

// json takes the values for the records, unless those are inside the first.
func (at *cursor) json() (plan.Plan, bool) {
	if at.line[0] != '{' && at.line[0] != '[' {
		return plan.Plan{}, false
	} else if opensObjects(at.here.Ahead()) {
		return at.as(plan.JSONDocument), true
	}
	values, from := at.as(plan.JSONValues), at.here
	if at.endsValue() {
		values, from = at.as(plan.JSONLines), stream.Of(at.line, io.EOF)
	}
	first := at.peek(values, 1)
	switch {
	case pythonDict.Match(at.line):
		return values, true
	case len(first) > 0 && first[0].Broken == nil && first[0].Bare:
		return at.array(first, values)
	case len(first) > 0 && first[0].Broken == nil:
		return at.object(&first[0], values), true
	}
	// The first value is too large to hold, cut short, or broken inside.
	if rows := at.open(from, at.as(plan.JSONDocument)).Peek(1); len(rows) > 0 && at.IsRecord(&rows[0]) {
		return at.as(plan.JSONDocument), true
	} else if len(at.line) > stream.MaxRecord {
		values.Format = plan.JSONLines
	}
	return values, at.line[0] == '{' && (len(at.line) == 1 || bytes.ContainsAny(at.line, `"':`)) || len(at.line) == 1 && len(first) == 0 || at.Format == plan.JSON
}

// twoValues matches a line in which one value follows another.
var twoValues = regexp.MustCompile(`[\]}]\s*[\[{]`)

// endsValue reports whether the first line is a whole value or a broken one, and not a part of the text's values.
func (at *cursor) endsValue() bool {
	switch err := rawjson.Check(append(slices.Clip(at.line), '\n')); { // at which an open string is broken, not cut
	case err == nil:
		return true
	case len(at.line) > stream.MaxRecord || bytes.ContainsAny(at.line[len(at.line)-1:], "[{,"):
		return pythonDict.Match(at.line)
	case errors.Is(err, rawjson.ErrCut):
		return rawjson.Check(at.nextLine()) == nil
	}
	end := twoValues.FindIndex(at.line)
	return end == nil || rawjson.Check(at.line[:end[0]+1]) != nil
}

// inside returns the records that a value holds, read as a document.
func (at *cursor) inside(value []byte) *source.Buffer {
	return at.open(stream.Of(value, io.EOF), at.as(plan.JSONDocument))
}

// array decides on a first value that is one board, a list of them, or a row of a grid.
func (at *cursor) array(first []source.Row, values plan.Plan) (plan.Plan, bool) {
	rows := at.inside(first[0].Raw).Peek(SampleSize)
	whole, each := at.measure(field.Named(plan.Board), first), at.measure(field.Named(plan.Board), rows)
	records := count(rows, func(row source.Row) bool { return at.IsRecord(&row) })
	if whole.boards > 0 && len(rows) > 1 && records == len(rows) && each.cells > 10 || // marble boards pass for the rows of one
		whole.boards == 0 && (records > 0 && (2*records >= len(rows) || !rows[0].Bare) || len(rows) > 1 && 2*each.boards > len(rows)) {
		return at.as(plan.JSONDocument), true
	}
	if values.Format == plan.JSONLines && at.Format == "" && (whole.cells < 9 || !at.Flat.Fits(whole.cells)) {
		if grids := at.peek(at.as(plan.Grids), 1); len(grids) > 0 && grids[0].Board.Rows > 1 && len(grids[0].Board.Cells) > max(whole.cells, 2*len(rows)-1) {
			return plan.Plan{}, false // printed rows
		}
	}
	board, _ := at.Boards().Parse(first[0].Raw, at.Flat) // its size says enough
	return values, whole.boards > 0 || board.Rows > 1 || len(rows) > 8 || values.Format == plan.JSONValues || at.Format == plan.JSON
}

// object decides on a first value that is a record, or holds the records.
func (at *cursor) object(first *source.Row, values plan.Plan) plan.Plan {
	own := at.boardPath(first)
	if sel := field.Named(own); own == at.BoardName() && !bytes.HasPrefix(sel.Pick(first).Data, []byte("{")) {
		return values
	}
	rows, byColumns := at.inside(first.Raw).Peek(1), dataFrame.Match(first.Raw)
	switch {
	case len(rows) == 0 && !byColumns, values.Format == plan.JSONLines && at.nextLine() != nil:
		return values
	case byColumns && (len(rows) == 0 || rows[0].Bare && !at.IsRecord(&rows[0])):
		at.doubt = errDataFrame
	case own != "" && at.BoardField == "":
		at.doubt = &DoubtError{fmt.Sprintf("%q reads as a board, and so does a list beside it", own), []Choice{
			{plan.Plan{BoardField: own}, "the record is " + quote(first.Raw)},
			{plan.Plan{Format: plan.JSONDocument}, "the first is " + quote(rows[0].Raw)},
		}}
	}
	return at.as(plan.JSONDocument)
}

// HoldsBoard is a source.Config's IsRecord. A row of a larger board can pass for a
// flat 2x2 one, which therefore shows nothing.
func (r *Request) HoldsBoard(row *source.Row) bool {
	path := r.boardPath(row)
	if path == "" || !row.Bare {
		return path != ""
	}
	board, err := r.Boards().Parse(field.Value{Data: row.Raw}.Text(new([]byte)), grid.AnyFlat)
	return err == nil || len(board.Cells) > field.MinCells
}

// boardPath says where the row has a board of its own, other than a goal. A bare
// value must be a valid board; in an object the field's name is enough.
func (r *Request) boardPath(row *source.Row) string {
	if named := field.Named(r.BoardName()); !row.Bare && named.Pick(row).Data != nil {
		return named.Path
	}
	for _, path := range appendPaths(nil, "", row.Fields, row.Plain) {
		if !plan.HintsAtGoal(path) && r.measure(field.Named(path), []source.Row{*row}).boards > 0 {
			return path
		}
	}
	return ""
}
