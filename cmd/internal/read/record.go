package read

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

// A Record is one input record.
type Record struct {
	// Instance is valid, or zero if Invalid says why not. Its Goal is nil for
	// solver.Last and for marble boards.
	Instance solver.Instance
	// ID is the JSON text of the id, or empty.
	ID []byte
	// Invalid names the rule that the record breaks.
	Invalid string
	File    string
	// Line is the record's first line, or its number in a JSON array or Parquet.
	Line int64
	// Kept is the whole input record, in a form that only package write understands.
	Kept []byte
	// Field is the JSON text of the value of Options.Field, or nil.
	Field []byte
	// Groups has the JSON text of each field of Options.Groups, or "". It is the caller's to keep.
	Groups []string
	// Pause is set if the next record has not arrived yet, as on a pipe whose writer awaits this one's result.
	Pause bool
}

// A decoder makes a Record of the fields that a plan names. It owns their memory.
type decoder struct {
	*settings
	plan                                Plan
	board, ownGoal, id, ownLimit, other field.Selector
	// rests names the columns in which earlier runs put fields that had no column.
	rests  []string
	guard  *detect.Guard
	groups grouping

	boards, goals           field.Boards
	lastGoal                cachedGoal
	text, idText, fieldText []byte
	kept                    []byte
	unshaped                int // records that lacked only a shape; negative after a valid one
}

// A cachedGoal spares each row the making of a layout's tiles.
type cachedGoal struct {
	layout solver.Layout
	shape  grid.Shape
	tiles  []byte
}

func newDecoder(s *settings, found detect.Found) *decoder {
	d := &decoder{settings: s, plan: found.Plan}
	d.boards.Blank, d.boards.Flat = s.Blank, s.request.Flat
	d.goals, d.guard = d.boards, detect.NewGuard(s.request, found)
	for _, name := range found.Names {
		if strings.HasSuffix(name, field.Rest) && field.IsResult([]byte(name)) {
			d.rests = append(d.rests, name)
		}
	}
	selector := func(given, usual string) field.Selector {
		sel, _ := found.Names.Select(cmp.Or(given, usual))
		return sel
	}
	goalField := d.plan.GoalField
	if d.plan.IsText() && goalField == plan.SecondGrid {
		goalField = plan.Goal
	}
	d.board, d.ownGoal = selector(d.plan.BoardField, plan.Board), selector(goalField, plan.Goal)
	d.id, d.ownLimit, d.other = selector(d.plan.IDField, plan.ID), selector("", plan.Limit), selector(s.Field, "")
	d.groups = newGrouping(s.Groups, found.Names)
	return d
}

// decode overwrites all of rec but its File. An error ends the file.
func (d *decoder) decode(rec *Record, row *source.Row) error {
	rec.Line, rec.Invalid, rec.ID, rec.Field, rec.Kept = row.Line, "", nil, nil, nil
	if d.Keep {
		d.kept = appendKept(d.kept[:0], row)
		rec.Kept = d.kept
	}
	if d.plan.Format == plan.Parquet && row.Broken == nil {
		row.Layout = 1 // its rows have every column
	}
	for _, name := range d.rests {
		unfold(row, name)
		row.Layout = 0
	}
	if id := d.id.Pick(row); !id.Blank() {
		if id.Plain {
			id.Data = bytes.TrimSpace(id.Data)
		}
		rec.ID = id.JSON(&d.idText)
	}
	if d.other.Path != "" {
		rec.Field = d.other.Pick(row).JSON(&d.fieldText)
	}
	rec.Groups = d.groups.pick(row)
	goal := d.ownGoal.Pick(row)
	err := d.readInstance(&rec.Instance, row, goal)
	if err == nil {
		d.unshaped = math.MinInt
		return d.guard.Check(row, !goal.Blank())
	}
	if grid.LacksShape(err) && len(rec.Instance.Cells) >= field.MinCells {
		d.unshaped++
	}
	rec.Instance, rec.Invalid = solver.Instance{}, err.Error()
	if d.unshaped == sampleSize {
		return fmt.Errorf("none of the first %d boards has the shape that is expected (%w); --shape gives it", sampleSize, err)
	}
	return nil
}

// readInstance leaves a valid one, since the parser gives only valid boards and goals.
func (d *decoder) readInstance(in *solver.Instance, row *source.Row, goal field.Value) (err error) {
	if row.Broken != nil {
		return row.Broken
	}
	if in.Board, err = d.boards.Read(&d.board, row); err != nil {
		return err
	}
	in.Goal, in.Limit = nil, d.problem.Limit
	switch {
	case d.Judge != 0 && in.Kind != d.problem.Kind:
		return fmt.Errorf("problem %d takes a %s board, not a %s board", d.Judge, d.problem.Kind, in.Kind)
	case d.Judge != 0:
		return nil
	case in.Kind.HasGoal() && (goal.Data != nil || d.Goal != "" || d.plan.GoalField != ""):
		in.Goal, err = d.readGoal(grid.Shape{Rows: in.Rows, Cols: in.Cols}, goal)
	}
	if err == nil {
		in.Limit, err = d.readLimit(row)
	}
	return err
}

func (d *decoder) readGoal(shape grid.Shape, own field.Value) (tiles []byte, err error) {
	goal := &d.goal
	if !own.Blank() {
		parsed, err := d.goals.Goal(own.Text(&d.text))
		if err != nil {
			return nil, fmt.Errorf("goal: %w", err)
		}
		goal = &parsed
	} else if d.plan.GoalField != "" && d.Goal == "" {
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

func (d *decoder) readLimit(row *source.Row) (solver.Limit, error) {
	v := d.ownLimit.Pick(row)
	if v.Blank() {
		return d.Limit, nil
	}
	text := bytes.TrimSpace(v.Text(&d.text))
	if moves, err := strconv.Atoi(string(text)); err == nil && moves >= 0 {
		return solver.AtMost(moves), nil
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
	if d.Judge != 0 {
		return string(solver.Last)
	}
	own := 0
	for i := range rows {
		if !d.ownGoal.Pick(&rows[i]).Blank() {
			own++
		}
	}
	fallback := d.defaultGoal()
	switch {
	case own == 0 && d.plan.GoalField == "":
		return fallback
	case own == len(rows), d.plan.GoalField != "" && d.Goal == "":
		return "from field " + d.ownGoal.Path
	}
	return "from field " + d.ownGoal.Path + ", else " + fallback
}
