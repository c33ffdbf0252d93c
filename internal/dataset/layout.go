package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/solver"
)

// The fields of a native row, besides source.BoardField and source.IDField.
const (
	goalField  = "goal"
	limitField = "max_moves"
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
	// Kept is the whole input record, in a form that only a Writer understands.
	Kept []byte
	// Field is the JSON text of the value of Options.Field, or nil.
	Field []byte
}

// A layout knows which fields of a row make a Record. It owns their memory.
type layout struct {
	settings                      *settings
	board, goal, id, limit, field selector
	// rests names the columns in which earlier runs put fields that had no column.
	rests []string

	boardParser, goalParser grid.Parser
	goals                   goalCache
	text, idText, fieldText []byte
	kept                    []byte
}

// fill overwrites all of rec but its File.
func (l *layout) fill(rec *Record, row *source.Row) {
	rec.Line, rec.Invalid, rec.ID, rec.Field, rec.Kept = row.Line, "", nil, nil, nil
	if l.settings.Keep {
		l.kept = appendKept(l.kept[:0], row)
		rec.Kept = l.kept
	}
	for _, name := range l.rests {
		unfold(row, name)
	}
	if id := l.id.pick(row); !id.blank() {
		if id.plain {
			id.data = bytes.TrimSpace(id.data)
		}
		rec.ID = id.json(&l.idText)
	}
	if l.field.path != "" {
		rec.Field = l.field.pick(row).json(&l.fieldText)
	}
	if err := l.readInstance(&rec.Instance, row); err != nil {
		rec.Instance, rec.Invalid = solver.Instance{}, err.Error()
	}
}

func (l *layout) readInstance(in *solver.Instance, row *source.Row) (err error) {
	if row.Broken != nil {
		return row.Broken
	}
	if row.Board.Kind != 0 && l.board.path == source.BoardField {
		in.Board = row.Board
	} else if in.Board, err = l.readBoard(&l.board, row); err != nil {
		return err
	}
	if size := row.Shape; size.Rows != 0 && (size.Rows != in.Rows || size.Cols != in.Cols) {
		return fmt.Errorf("the size line says %dx%d, but the board is %dx%d", size.Rows, size.Cols, in.Rows, in.Cols)
	}
	if err := l.readTerms(in, row); err != nil {
		return err
	}
	return in.Validate()
}

// readBoard returns a board that is valid until the next call.
func (l *layout) readBoard(from *selector, row *source.Row) (solver.Board, error) {
	v := from.pick(row)
	switch {
	case v.data == nil:
		return solver.Board{}, fmt.Errorf("the record has no field %q; --board-field names another", from.path)
	case !v.plain && string(v.data) == "null":
		return solver.Board{}, errors.New("the board is null")
	case row.Shape.Rows != 0:
		return l.boardParser.Parse(v.data, row.Shape)
	}
	return l.boardParser.Parse(v.text(&l.text), l.settings.shape)
}

// readTerms sets the goal and the limit.
func (l *layout) readTerms(in *solver.Instance, row *source.Row) (err error) {
	in.Goal = nil
	if problem := &l.settings.problem; problem.kind != 0 {
		if in.Limit = problem.limit; in.Kind != problem.kind {
			return fmt.Errorf("problem %d takes a %s board, not a %s board", l.settings.Judge, problem.kind, in.Kind)
		}
		return nil
	}
	if in.Kind == solver.Puzzle {
		if in.Goal, err = l.readGoal(&in.Board, row); err != nil {
			return err
		}
	}
	in.Limit, err = l.readLimit(row)
	return err
}

func (l *layout) readGoal(board *solver.Board, row *source.Row) ([]byte, error) {
	v := l.goal.pick(row)
	if v.blank() {
		if l.settings.GoalField != "" && l.settings.Goal == "" {
			return nil, fmt.Errorf("the record has no goal in field %q, and there is no --goal", l.goal.path)
		}
		return l.goals.tiles(&l.settings.goal, board)
	}
	own, err := parseGoal(&l.goalParser, v.text(&l.text))
	if err != nil {
		return nil, fmt.Errorf("goal: %w", err)
	}
	return l.goals.tiles(&own, board)
}

func (l *layout) readLimit(row *source.Row) (solver.Limit, error) {
	v := l.limit.pick(row)
	if v.blank() {
		return l.settings.Limit, nil
	}
	text := bytes.TrimSpace(v.text(&l.text))
	if moves, err := strconv.Atoi(string(text)); err == nil && moves >= 0 {
		return solver.AtMost(moves), nil
	}
	if v.plain && bytes.HasSuffix(text, []byte(".000")) {
		return solver.Limit{}, fmt.Errorf("%s is %.20q, which is a thousand times more in some countries; write it without a point", limitField, text)
	}
	moves, err := strconv.ParseFloat(string(text), 64)
	if err != nil || moves < 0 || moves != math.Trunc(moves) {
		return solver.Limit{}, fmt.Errorf("%s is %.20q, not a whole number from 0 up", limitField, text)
	}
	return solver.AtMost(int(min(moves, math.MaxInt32))), nil
}
