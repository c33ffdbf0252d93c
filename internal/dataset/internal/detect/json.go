package detect

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/field"
	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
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
	for {
		head := bytes.TrimLeft(text.Unread(), " \t\r\n")
		if len(head) > 0 && head[0] != '[' {
			return false
		}
		if inside := bytes.TrimLeft(head[min(len(head), 1):], " \t\r\n"); len(inside) > 0 {
			return inside[0] == '{' || inside[0] == ']'
		}
		if text.Fill() != nil {
			return false
		}
	}
}

func (at *place) objectLine() (plan.Plan, bool) {
	return at.as(plan.JSONLines), (at.line[0] == '{' || bytes.HasPrefix(at.line, []byte(`"{`))) && rawjson.Check(at.line) == nil
}

func (at *place) json() (plan.Plan, bool) {
	switch {
	case at.line[0] != '{' && at.line[0] != '[':
		return plan.Plan{}, false
	case opensObjects(at.here.Ahead()):
		return at.as(plan.JSONDocument), true
	case pythonDict.Match(at.line):
		return at.as(plan.JSONLines), true
	}
	// The records are values, of one line or several, unless they are inside the first.
	values := plan.JSONValues
	if err := rawjson.Check(append(slices.Clip(at.line), '\n')); err == nil { // at which an open string is broken, not cut
		values = plan.JSONLines
	} else if at.isBrokenLine(err) {
		return at.as(plan.JSONLines), at.line[0] == '{' && bytes.ContainsAny(at.line, `"':`)
	}
	first := at.open(at.here, at.as(values)).Peek(1)
	if len(first) == 0 || first[0].Broken != nil { // too large to hold, or cut short
		if at.isDocument(at.open(at.here, at.as(plan.JSONDocument))) {
			return at.as(plan.JSONDocument), true
		} else if len(at.line) > stream.MaxRecord {
			values = plan.JSONLines
		}
		return at.as(values), at.line[0] == '{' || len(at.line) == 1 && len(first) == 0 || at.Format == plan.JSON
	}
	if first[0].Bare {
		return at.array(first[0], values)
	}
	return at.object(first[0], values), true
}

// isBrokenLine tells a first line that is no JSON from the start of a longer value.
func (at *place) isBrokenLine(fault error) bool {
	if value, _ := rawjson.Prefix(at.line); value != nil {
		return !bytes.HasPrefix(bytes.TrimSpace(at.line[len(value):]), at.line[:1])
	}
	if strings.IndexByte("[{,", at.line[len(at.line)-1]) >= 0 || len(at.line) > stream.MaxRecord {
		return false
	}
	if !errors.Is(fault, rawjson.ErrCut) {
		return !at.isDocument(at.inside(at.line))
	}
	return rawjson.Check(at.secondLine()) == nil
}

func (at *place) secondLine() []byte {
	lines := at.here.Ahead()
	_, _ = source.Significant(lines)     // it is at.line
	line, _ := source.Significant(lines) // at the end there is none
	return line
}

// inside returns the first records that the first value holds, read as a document.
func (at *place) inside(value []byte) *source.Buffer {
	return at.open(stream.Of(slices.Clip(value), io.EOF), at.as(plan.JSONDocument))
}

// isDocument reports whether what is read as a document has records.
func (at *place) isDocument(inside *source.Buffer) bool {
	rows := inside.Peek(1)
	return IsGoalBeside(inside.End()) || len(rows) > 0 && NewGuide(*at.Request).HoldsBoard(&rows[0])
}

// array decides on a first value that is one board, a list of them, or a row of a grid.
func (at *place) array(first source.Row, values string) (plan.Plan, bool) {
	guide, cells := NewGuide(*at.Request), at.cells(first)
	rows := at.inside(first.Fields[0].Value).Peek(sampleSize)
	boards := count(rows, func(row source.Row) bool { return guide.HoldsBoard(&row) })
	switch {
	case len(rows) > 1 && boards == len(rows) && (cells == 0 || at.cells(rows[0]) > 10), // marble boards pass for the rows of one
		cells == 0 && boards > 0 && (2*boards >= len(rows) || !rows[0].Bare):
		return at.as(plan.JSONDocument), true
	case values == plan.JSONLines && cells < 16 && at.Format == "" && at.firstCells(plan.Grids) > cells:
		return plan.Plan{}, false // printed rows
	case cells == 0 && len(rows) > 1 && 2*count(rows, func(row source.Row) bool { return at.cells(row) > 0 }) > len(rows):
		return at.as(plan.JSONDocument), true // of flat 2x2 boards
	}
	sel := field.Named(plan.Board)
	_, err := at.boards().Read(&sel, &first)
	return at.as(values), cells > 0 || err == nil || len(rows) > 8 || values == plan.JSONValues || at.Format == plan.JSON
}

// object decides on a first value that is a record, or holds the records.
func (at *place) object(first source.Row, values string) plan.Plan {
	own := NewGuide(*at.Request).boardPath(&first)
	if sel := field.Named(own); field.Key(own) == field.Key(at.boardName()) && !bytes.HasPrefix(sel.Pick(&first).Data, []byte("{")) {
		return at.as(values)
	}
	value := appendObject(nil, first.Fields)
	inside := at.inside(value)
	holds, byColumns := len(inside.Peek(1)) > 0 || own == "" && IsGoalBeside(inside.End()), dataFrame.Match(value)
	if (holds || byColumns) && (values == plan.JSONValues || at.secondLine() == nil) {
		if rows := inside.Peek(1); byColumns && (len(rows) == 0 || rows[0].Bare && at.cells(rows[0]) == 0) {
			at.refusal = errDataFrame
		} else if own != "" && at.BoardField == "" {
			at.refusal = fmt.Errorf("%q reads as a board, and so does a list beside it; choose with --board-field", own)
		}
		return at.as(plan.JSONDocument)
	}
	return at.as(values)
}

func appendObject(dst []byte, members rawjson.Object) []byte {
	dst = append(dst, '{')
	for _, member := range members {
		dst = append(append(append(rawjson.AppendString(dst, member.Name), ':'), member.Value...), ',')
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), '}')
}

// boardName returns the name that marks the board's field for certain.
func (r *Request) boardName() string { return cmp.Or(r.BoardField, plan.Board) }

// A Guide implements source.Guide.
type Guide struct {
	request Request
	boards  *field.Boards
}

// NewGuide returns the guide to the records of a JSON document.
func NewGuide(r Request) *Guide { return &Guide{r, r.boards()} }

// HoldsBoard implements source.Guide. A row of a larger board can pass for a
// flat 2x2 one, which therefore shows nothing.
func (g *Guide) HoldsBoard(row *source.Row) bool {
	path := g.boardPath(row)
	if path == "" || !row.Bare {
		return path != ""
	}
	board, err := g.boards.Parse(row.Fields[0].Value, grid.AnyFlat)
	return err == nil || len(board.Cells) > field.MinCells
}

// boardPath says where the row has a board of its own, other than a goal. A bare
// value must be a valid board; in an object the field's name is enough.
func (g *Guide) boardPath(row *source.Row) string {
	if named := field.Named(g.request.boardName()); !row.Bare && named.Pick(row).Data != nil {
		return named.Path
	}
	for _, path := range appendPaths(nil, "", row.Fields, row.Plain) {
		sel := field.Named(path)
		if _, ok := g.boards.Probe(&sel, row); ok && !isGoalName(path) {
			return path
		}
	}
	return ""
}

// Beside implements source.Guide.
func (g *Guide) Beside(name string, json []byte) (enter bool, err error) {
	if !isGoalName(name) {
		return !strings.EqualFold(name, g.request.boardName()) && !isOutputName(name), nil
	}
	goal, err := g.boards.Goal(field.Value{Data: json}.Text(new([]byte)))
	isGoal := json[0] == '[' || err == nil && (goal.Layout != "" || len(goal.Board.Cells) >= field.MinCells && grid.IsPermutation(goal.Board.Cells))
	if isGoal && !g.request.HasGoal {
		return false, goalBesideError{name: name}
	}
	return false, nil
}
