package detect

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/internal/lazy"
)

var (
	// dataFrame matches how pandas' to_json starts when it writes no records.
	dataFrame    = lazy.Regexp(`^\s*\{\s*"(columns"\s*:\s*\[|0"\s*:\s*\{|[^"]*"\s*:\s*\{\s*"0"\s*:)`)
	errDataFrame = errors.New(`this is a table by columns or by keys, and not a list of records; in pandas, write it with to_json(orient="records")`)
	bracedTiles  = lazy.Regexp(`^\{[^"':]+$`)
	twoValues    = lazy.Regexp(`[\]}]\s*[\[{]`)
	pythonDict   = lazy.Regexp(`^\{\s*'.*\},?$`)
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

// json returns the format of JSON that starts in this line, or "". Below the first line it
// must be an object, which shows that the lines above are broken records.
func (at *cursor) json() string {
	isObject := at.line[0] == '{' || bytes.HasPrefix(at.line, []byte(`"{`))
	switch {
	case !at.admits(plan.JSON):
	case at.seen == 1 && at.line[0] == '[' && opensObjects(at.here.Ahead()):
		return plan.JSONDocument
	case at.seen == 1 && (at.line[0] == '[' || at.line[0] == '{'):
		return at.firstValue()
	case at.Format == plan.JSON, isObject && rawjson.Check(at.line) == nil:
		return plan.JSONLines
	}
	return ""
}

// firstValue takes the values for the records, unless those are inside the first.
func (at *cursor) firstValue() string {
	values, from := plan.JSONValues, at.here
	if at.endsValue() {
		values, from = plan.JSONLines, stream.Of(at.line, io.EOF)
	}
	first := at.open(at.here, at.as(values)).Peek(1)
	if len(first) > 0 && first[0].Broken == nil {
		inside := at.open(stream.Of(first[0].Raw, io.EOF), at.as(plan.JSONDocument)).Peek(SampleSize)
		if first[0].Bare {
			return at.array(first, inside, values)
		}
		return at.object(&first[0], inside, values)
	}
	// The first value is too large to hold, cut short, or broken inside.
	if inside := at.open(from, at.as(plan.JSONDocument)).Peek(1); len(inside) > 0 && at.IsRecord(&inside[0]) {
		return plan.JSONDocument
	} else if len(at.line) == 1 && len(first) == 0 || at.line[0] == '{' && !bracedTiles().Match(at.line) || at.Format == plan.JSON {
		return values
	}
	return ""
}

// endsValue reports whether the first line is a whole value or a broken one, and not a part of the text's values.
func (at *cursor) endsValue() bool {
	switch err := rawjson.Check(append(slices.Clip(at.line), '\n')); { // at which an open string is broken, not cut
	case err == nil, pythonDict().Match(at.line), len(at.line) > stream.MaxRecord:
		return true
	case errors.Is(err, rawjson.ErrCut):
		return !bytes.ContainsAny(at.line[len(at.line)-1:], "[{,") && rawjson.Check(at.nextLine()) == nil
	}
	return !twoValues().Match(at.line) && !bytes.HasSuffix(at.line, []byte(","))
}

// nextLine returns the next that is neither empty nor a comment, or nil.
func (at *cursor) nextLine() []byte {
	lines := at.here.Ahead()
	_, _ = source.Significant(lines) // an error stays, and the reader meets it
	line, _ := source.Significant(lines)
	return line
}

// array decides on a first value that is one board, a list of them, or a printed row of a grid.
func (at *cursor) array(first, inside []source.Row, values string) string {
	whole, each := at.measure(field.Named(plan.Board), first), at.measure(field.Named(plan.Board), inside)
	records := count(inside, func(row source.Row) bool { return at.IsRecord(&row) })
	switch board, _ := at.Boards().Parse(first[0].Raw, at.Flat); {
	case whole.boards > 0 && len(inside) > 1 && records == len(inside) && each.cells > 10, // boards of letters pass for the rows of one
		whole.boards == 0 && (records > 0 && (2*records >= len(inside) || !inside[0].Bare) || len(inside) > 1 && 2*each.boards > len(inside)):
		return plan.JSONDocument
	case values == plan.JSONValues, at.Format == plan.JSON, len(inside) > 8, at.Flat.Rows > 0 && whole.boards > 0,
		len(board.Cells) > len(inside):
		return values
	}
	return ""
}

// object decides on a first value that is a record, or holds the records.
func (at *cursor) object(first *source.Row, inside []source.Row, values string) string {
	own, byColumns := at.boardPath(first), dataFrame().Match(first.Raw)
	switch {
	case own == at.BoardName() && !bytes.HasPrefix(new(field.Named(own)).Pick(first).Data, []byte("{")),
		len(inside) == 0 && !byColumns, values == plan.JSONLines && at.nextLine() != nil,
		own != "" && at.areRowsOf(own, first, inside):
		return values
	case byColumns && (len(inside) == 0 || inside[0].Bare && !at.IsRecord(&inside[0])):
		at.doubt = errDataFrame
	case own != "" && at.BoardField == "":
		at.doubt = newDoubt(fmt.Sprintf("%q reads as a board, and so does a list beside it", own),
			Choice{plan.Plan{BoardField: own}, "the record is " + quote(first.Raw)},
			Choice{plan.Plan{Format: plan.JSONDocument}, "the first is " + quote(inside[0].Raw)},
		)
	}
	return plan.JSONDocument
}

// areRowsOf reports whether what seems a list of records is only the rows of the object's own
// board. The row with the hole of a 9x9 marble board passes for a flat 3x3 one, but the others do not.
func (at *cursor) areRowsOf(own string, object *source.Row, list []source.Row) bool {
	beside := at.as(plan.JSONDocument)
	beside.BoardField = own // a document passes over the board's field
	return len(at.open(stream.Of(object.Raw, io.EOF), beside).Peek(1)) == 0 &&
		2*count(list, func(row source.Row) bool { return at.IsRecord(&row) }) < len(list)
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
