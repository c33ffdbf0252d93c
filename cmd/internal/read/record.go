package read

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/internal/lazy"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// Fields are those of a record that Options.Field and Options.Groups ask for. If they ask for any,
// these are the Value of its row. The Reader uses them again, so they must not reach a producer.
type Fields struct {
	// Field is the JSON text of the value of Options.Field, or nil.
	Field []byte
	// Groups has the JSON text of each field of Options.Groups, or "". It is the caller's to keep.
	Groups []string
}

// Size implements producer.Value.
func (f *Fields) Size() int {
	size := len(f.Field)
	for _, value := range f.Groups {
		size += len(value)
	}
	return size
}

// FieldsOf returns a record's Fields, which are zero if none were asked for.
func FieldsOf(rec *producer.Row) Fields {
	if fields, has := rec.Value.(*Fields); has {
		return *fields
	}
	return Fields{}
}

// Clone returns a copy of a record that outlasts the next Read.
func Clone(rec *producer.Row) producer.Row {
	clone := *rec
	clone.Instance, clone.ID, clone.Note = rec.Instance.Copy(), bytes.Clone(rec.ID), bytes.Clone(rec.Note)
	if fields, has := rec.Value.(*Fields); has {
		clone.Value = &Fields{bytes.Clone(fields.Field), fields.Groups}
	}
	return clone
}

// A decoder makes a record of the fields that a plan names. It owns their memory.
type decoder struct {
	*detect.Found
	options                                     *settings
	board, ownGoal, id, ownLimit, other, length field.Selector
	// rests names the columns in which earlier runs put fields that had no column.
	rests  []string
	guard  *detect.Guard
	groups grouping

	// Of the last record: whether it has a goal of its own, and a board or something like one.
	hasOwnGoal, isLikeBoard bool

	boards, goals           *field.Boards
	lastGoal                cachedGoal
	text, idText, fieldText []byte
	kept                    []byte
	fields                  Fields
}

// A cachedGoal spares each row the making of a layout's tiles.
type cachedGoal struct {
	layout solver.Layout
	shape  grid.Shape
	tiles  []byte
}

// lengthName matches the usual names of a field with the length of a solution.
var lengthName = lazy.Regexp(`(?i)length|cost|depth|distance|steps|optimal|shortest|^(n|num|min)?.?moves$`)

func newDecoder(s *settings, found *detect.Found) *decoder {
	d := &decoder{Found: found, options: s, boards: found.Boards(), goals: found.Boards(), guard: detect.NewGuard(found)}
	length := s.Field
	for _, name := range found.Names {
		if strings.HasSuffix(name, field.Rest) && field.IsResult([]byte(name)) {
			d.rests = append(d.rests, name)
		} else if length == "" && lengthName().MatchString(name) {
			length = name
		}
	}
	selector := func(given, usual string) field.Selector {
		sel, _ := found.Names.Select(cmp.Or(given, usual))
		return sel
	}
	goalField := d.GoalField
	if d.IsText() && goalField == plan.SecondGrid {
		goalField = plan.Goal
	}
	d.board, d.ownGoal, d.id = selector(d.BoardField, plan.Board), selector(goalField, plan.Goal), selector(d.IDField, plan.ID)
	d.ownLimit, d.other, d.length = selector("", plan.Limit), selector(s.Field, ""), selector(length, "")
	d.groups = newGrouping(s.Groups, found.Names)
	return d
}

// decode sets what the row says of rec. An error is a doubt, and ends the file.
func (d *decoder) decode(rec *producer.Row, row *source.Row) error {
	rec.Line, rec.Invalid, rec.ID, rec.Value, rec.Note = row.Line, "", nil, nil, nil
	if d.options.Keep {
		d.kept = appendKept(d.kept[:0], row)
		rec.Note = d.kept
	}
	for _, name := range d.rests {
		unfold(row, name)
		row.Layout = 0
	}
	if id := d.id.Pick(row); id.Data != nil && !id.Blank() {
		if id.Plain {
			id.Data = bytes.TrimSpace(id.Data)
		}
		rec.ID = id.JSON(&d.idText)
	}
	if d.other.Path != "" || len(d.options.Groups) > 0 {
		d.fields, rec.Value = Fields{Groups: d.groups.pick(row)}, &d.fields
	}
	if d.other.Path != "" {
		d.fields.Field = narrowNumber(d.other.Pick(row).JSON(&d.fieldText))
	}
	err := d.readInstance(&rec.Instance, row)
	if err == nil {
		err = d.guard.Check(row, &rec.Instance.Board, d.hasOwnGoal)
	} else if errors.Is(err, grid.ErrTwoGames) {
		err = d.DoubtGame(row)
	}
	if err == nil || !d.Independent && isRefusal(err) {
		return err
	}
	rec.Instance, rec.Invalid = solver.Instance{}, err.Error()
	return nil
}

// narrowNumber turns the full-width digits of East Asian keyboards into ASCII, if they make a number.
func narrowNumber(text []byte) []byte {
	if len(text) < 32 && bytes.IndexByte(text, "０"[0]) >= 0 {
		if narrow := grid.Narrow(text); len(bytes.Trim(narrow, `0123456789-. "`)) == 0 && !bytes.ContainsRune(text, '＂') {
			return narrow
		}
	}
	return text
}

// readInstance leaves a valid one, since the parser gives only valid boards and goals.
func (d *decoder) readInstance(in *solver.Instance, row *source.Row) (err error) {
	if err = row.Broken; err == nil {
		in.Board, err = d.boards.Read(&d.board, row)
	} else {
		in.Board = row.Board
	}
	if d.isLikeBoard = err == nil || isLikeBoard(in.Board, cmp.Or(row.BoardErr, err)); err != nil {
		return err
	}
	goal, problem := d.ownGoal.Pick(row), &d.options.problem
	in.Goal, in.Limit, d.hasOwnGoal = nil, problem.Limit, goal.Data != nil && !goal.Blank()
	switch {
	case d.Dialect.Game != 0 && in.Kind != d.Dialect.Game:
		return fmt.Errorf("this is a %s board, and --game says %s", in.Kind, d.Game)
	case d.Judged && in.Kind != problem.Kind:
		return fmt.Errorf("problem %d takes a %s board, not a %s board", d.options.Judge, problem.Kind, in.Kind)
	case d.Judged:
		return nil
	case in.Kind.HasGoal() && (d.hasOwnGoal || d.HasGoal()):
		in.Goal, err = d.readGoal(grid.Shape{Rows: in.Rows, Cols: in.Cols}, goal)
	}
	in.Limit = d.options.Limit
	if limit := d.ownLimit.Pick(row); err == nil && limit.Data != nil && !limit.Blank() {
		in.Limit, err = d.readLimit(limit)
	}
	return err
}

// isLikeBoard reports whether an error is the record's own, and no sign that the plan is wrong.
func isLikeBoard(board solver.Board, err error) bool {
	return grid.Resembles(board) && !grid.LacksShape(err) || errors.Is(err, grid.ErrTooLarge) || errors.Is(err, stream.ErrTooLong)
}

// addTo adds the record that was last decoded to a sample.
func (d *decoder) addTo(sample *detect.Sample, rec *producer.Row, row *source.Row) {
	if row.Remark && rec.Invalid != "" {
		return
	}
	sample.Add(row, rec.Invalid, d.isLikeBoard)
	if !rec.Instance.Kind.HasGoal() || d.hasOwnGoal || d.HasGoal() {
		return
	}
	task := detect.Task{Board: rec.Instance.Clone(), Line: rec.Line, Length: detect.NoLength}
	if length, err := strconv.ParseFloat(string(field.CellText(d.length.Pick(row).Data)), 32); err == nil && -1 <= length && length < 1e6 {
		task.Length = int(length)
	}
	task.Bare = d.IsText() && !row.Announced || row.Bare && d.Format == plan.JSONLines || d.Header == plan.No && d.board.Path == "1..-1"
	sample.Tasks = append(sample.Tasks, task)
}

func (d *decoder) readGoal(shape grid.Shape, own field.Value) (tiles []byte, err error) {
	goal := &d.options.goal
	if !own.Blank() {
		parsed, err := d.goals.Goal(own.Text(&d.text))
		if err != nil {
			return nil, fmt.Errorf("goal: %w", err)
		}
		goal = &parsed
	} else if d.GoalField != "" && d.options.Goal == "" {
		return nil, fmt.Errorf("the record has no goal in field %q, and there is no --goal", d.ownGoal.Path)
	}
	if goal.Layout == "" {
		return goal.Tiles(shape)
	}
	if last := &d.lastGoal; last.layout != goal.Layout || last.shape != shape {
		tiles, err = goal.Tiles(shape)
		*last = cachedGoal{goal.Layout, shape, tiles}
	}
	return d.lastGoal.tiles, err
}

func (d *decoder) readLimit(v field.Value) (solver.Limit, error) {
	text := narrowNumber(bytes.TrimSpace(v.Text(&d.text)))
	if moves, err := strconv.Atoi(string(text)); err == nil && moves >= 0 {
		return solver.AtMost(moves), nil
	} else if slices.Contains([]string{"NA", "NaN", "nan", "null", "NULL", "None"}, string(text)) { // as tables spell a missing value
		return d.options.Limit, nil
	}
	if v.Plain && bytes.HasSuffix(text, []byte(".000")) {
		return solver.Limit{}, fmt.Errorf("%s is %.20q, which is a thousand times more in some countries; write it without a point", plan.Limit, text)
	}
	moves, err := strconv.ParseFloat(string(text), 64)
	if err != nil || moves < 0 || moves != math.Trunc(moves) {
		return solver.Limit{}, fmt.Errorf("%s is %.20q, not a whole number from 0 up", plan.Limit, text)
	}
	return solver.AtMost(int(min(moves, math.MaxInt32))), nil
}

// describeGoal says what the boards of these rows are solved towards.
func (d *decoder) describeGoal(rows []source.Row) string {
	own := 0
	for i := range rows {
		if !d.ownGoal.Pick(&rows[i]).Blank() {
			own++
		}
	}
	fallback := d.options.defaultGoal()
	switch {
	case d.Judged, own == 0 && d.GoalField == "":
		return fallback
	case own == len(rows), d.GoalField != "" && d.options.Goal == "":
		return "from field " + d.ownGoal.Path
	}
	return "from field " + d.ownGoal.Path + ", else " + fallback
}
