// Package source splits text into records of named fields, as a plan says. It
// knows where a record ends, and leaves what its fields mean to others.
package source

import (
	"errors"
	"io"
	"slices"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/solver"
)

// The names of the fields of a text's records.
var (
	BoardName = []byte(plan.Board)
	IDName    = []byte(plan.ID)
	GoalName  = []byte(plan.Goal)
)

// A Source yields the records of one file.
type Source interface {
	// Next overwrites row, whose slices are valid until the next call. A broken
	// record is a row; an error ends the file.
	Next(row *Row) error
}

// A Row is one record.
type Row struct {
	Fields rawjson.Object
	// Layout, unless it is 0, is the same only for rows of a file whose Fields have the same names.
	Layout int
	// Plain is set if the values are text as it stands, and not JSON.
	Plain bool
	// Bare is set if the record is a JSON value that is no object.
	Bare bool
	// Remark is set if the line may be a comment. It is a record only if it has a board.
	Remark bool
	// Announced is set if a count or a numbered heading says that the board is a task, and so no goal.
	Announced bool
	// Line is where the record starts, or its number where lines mean nothing.
	Line int64
	// Broken says why the record has no Fields.
	Broken error
	// Raw is the text of a record that is broken, or JSON.
	Raw []byte
	// Board and BoardErr are the outcome of parsing the field plan.Board, if the source has done so.
	Board    solver.Board
	BoardErr error
}

// Reset empties the row for the record that starts in a line.
func (r *Row) Reset(line int64, plain bool) {
	*r = Row{Fields: r.Fields[:0], Line: line, Plain: plain}
}

// Add adds a field. It fills it in place, since appending a whole one would copy it twice.
func (r *Row) Add(name, value []byte) {
	n := len(r.Fields)
	r.Fields = slices.Grow(r.Fields, 1)[:n+1]
	r.Fields[n].Name, r.Fields[n].Value = name, value
}

// Fail breaks the row, which was to be made of text.
func (r *Row) Fail(err error, text []byte) {
	r.Fields, r.Layout, r.Broken, r.Raw, r.Board = r.Fields[:0], 0, err, text, solver.Board{}
}

// Overlong makes a broken row of a record that was too long to hold, and
// returns any other error.
func (r *Row) Overlong(err error) error {
	if errors.Is(err, stream.ErrTooLong) {
		r.Fail(err, nil)
		return nil
	}
	return err
}

// size returns about the memory that the row takes.
func (r *Row) size() int {
	size := len(r.Raw)
	for _, field := range r.Fields {
		size += 48 + len(field.Name) + len(field.Value)
	}
	return size
}

// Clone returns a row that stays valid.
func (r *Row) Clone() Row {
	clone := *r
	clone.Fields, clone.Raw, clone.Board = nil, slices.Clone(r.Raw), r.Board.Clone()
	for _, field := range r.Fields {
		clone.Add(slices.Clone(field.Name), slices.Clone(field.Value))
	}
	return clone
}

// A Buffer lets the first rows of a source be seen before they are read.
type Buffer struct {
	Source
	text *stream.Text // nil for Parquet
	held []Row
	size int
	end  error
}

// Holding returns a Buffer of just one row.
func Holding(row Row) *Buffer { return &Buffer{held: []Row{row}, end: io.EOF} }

// Peek returns the next n rows, or fewer if the source ends or they are very large.
func (b *Buffer) Peek(n int) []Row {
	const enough = 16 << 20
	var row Row
	for len(b.held) < n && b.size < enough && b.read(&row) == nil {
		b.held, b.size = append(b.held, row.Clone()), b.size+row.size()
	}
	return b.held[:min(n, len(b.held))]
}

// End returns the error that follows the rows which Peek has seen, if one does.
func (b *Buffer) End() error { return b.end }

// Drained reports whether nothing of a further record has arrived yet.
func (b *Buffer) Drained() bool {
	return b.text != nil && len(b.held) == 0 && !slices.ContainsFunc(b.text.Unread(), func(c byte) bool { return !rawjson.IsSpace(c) })
}

// Next implements Source.
func (b *Buffer) Next(row *Row) error {
	if len(b.held) == 0 {
		return b.read(row)
	}
	*row, b.held[0] = b.held[0], Row{}
	b.held, b.size = b.held[1:], b.size-row.size()
	return nil
}

func (b *Buffer) read(row *Row) error {
	if b.end == nil {
		b.end = b.Source.Next(row)
	}
	if b.text != nil {
		b.text.FoundRecord()
	}
	return b.end
}
