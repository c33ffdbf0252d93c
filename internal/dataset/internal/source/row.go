// Package source splits text into records of named fields, as a plan says. It
// knows where a record ends, and nothing of what its fields mean.
package source

import (
	"errors"

	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

var boardName, idName, goalName = []byte(plan.Board), []byte(plan.ID), []byte(plan.Goal)

// A Source yields the records of one file.
type Source interface {
	// Next overwrites row, whose slices are valid until the next call. A broken
	// record is a row; an error ends the file.
	Next(row *Row) error
}

// A Row is one record.
type Row struct {
	Fields rawjson.Object
	// Plain is set if the values are text as it stands, and not JSON.
	Plain bool
	// Bare is set if the record is a JSON value that is no object.
	Bare bool
	// Remark is set if the line may be a comment. It is a record only if it has a board.
	Remark bool
	// Counted is set if a line above has given the number of boards.
	Counted bool
	// Line is where the record starts, or its number where lines mean nothing.
	Line int64
	// Broken says why the record has no Fields.
	Broken error
	// Raw is the text of a broken record.
	Raw []byte
	// Shape is the size that the record states for its board.
	Shape grid.Shape
	// Board is the value of the field plan.Board, if the source had it at hand.
	Board solver.Board
	// Valid is set if Board is known to be.
	Valid bool
}

func (r *Row) reset(line int64, plain bool) {
	*r = Row{Fields: r.Fields[:0], Line: line, Plain: plain}
}

func (r *Row) add(name, value []byte) {
	r.Fields = append(r.Fields, rawjson.Member{Name: name, Value: value})
}

func (r *Row) fail(err error, text []byte) {
	r.Fields, r.Broken, r.Raw = r.Fields[:0], err, text
}

// Size returns the number of bytes in the row.
func (r *Row) Size() int {
	size := len(r.Raw)
	for _, field := range r.Fields {
		size += len(field.Name) + len(field.Value)
	}
	return size
}

// Clone returns a row that stays valid. It leaves out Board.
func (r *Row) Clone() Row {
	store := make([]byte, 0, r.Size())
	keep := func(text []byte) []byte {
		store = append(store, text...)
		return store[len(store)-len(text):]
	}
	clone := Row{Plain: r.Plain, Bare: r.Bare, Remark: r.Remark, Counted: r.Counted, Line: r.Line, Broken: r.Broken, Raw: keep(r.Raw), Shape: r.Shape}
	clone.Fields = make(rawjson.Object, 0, len(r.Fields))
	for _, field := range r.Fields {
		clone.add(keep(field.Name), keep(field.Value))
	}
	return clone
}

// overlong makes a broken row of a record that was too long to hold, and
// returns any other error.
func (r *Row) overlong(err error) error {
	if errors.Is(err, stream.ErrTooLong) {
		r.fail(err, nil)
		return nil
	}
	return err
}
