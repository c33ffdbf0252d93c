package columnar

import (
	"cmp"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
)

var errUneven = errors.New("a column does not hold the rows that the footer states")

// A cursor passes over the values of one column in one row group. The library's
// reader of whole rows would hold all the values of one, however many it has.
type cursor struct {
	reader parquet.ColumnChunkValueReader
	unread []parquet.Value
	buffer [64]parquet.Value
}

// rows assembles each row's JSON from the columns.
type rows struct {
	*File
	groups  int   // that were opened
	left    int64 // rows in the open group
	count   int64 // rows read
	cursors []cursor
	err     error // the first fault of any column, after which all seem to end

	json    []byte
	tooLong bool // the rest of the row is passed over
}

// Rows returns a source of the file's rows, from the first one on.
func (f *File) Rows() source.Source { return &rows{File: f} }

func (r *rows) Next(row *source.Row) (err error) {
	if r.count == r.total {
		return io.EOF
	}
	defer blame(&err)
	for ; r.left <= 0; r.groups++ {
		r.left = r.file.RowGroups()[r.groups].NumRows()
		if r.left > 0 {
			r.cursors, r.err = r.openGroup(r.groups)
		}
	}
	if r.err != nil {
		return r.err
	}
	r.left--
	r.count++
	*row = source.Row{Fields: row.Fields[:0], Line: r.count, Layout: 1}
	r.json, r.tooLong = r.json[:0], false
	for _, field := range r.root.children {
		start := len(r.json)
		r.value(field)
		row.Add(field.name, r.json[min(start, len(r.json)):])
	}
	if r.tooLong || len(r.json) > stream.MaxRecord {
		row.Fail(stream.ErrTooLong, nil)
	}
	for column := range r.cursors { // each must be at the start of a row, or at its end after the last
		if next := r.ahead(column); len(next) > 0 && (r.left == 0 || next[0].RepetitionLevel() != 0) {
			r.err = cmp.Or(r.err, errUneven)
		}
	}
	return r.err
}

// ahead returns the next values of a column, and none at its end.
func (r *rows) ahead(column int) []parquet.Value {
	c := &r.cursors[column]
	if len(c.unread) == 0 && r.err == nil {
		n, err := c.reader.ReadValues(c.buffer[:])
		c.unread = c.buffer[:n]
		if !errors.Is(err, io.EOF) {
			r.err = err
		}
	}
	return c.unread
}

// peek returns the next value of a column, and at its end a null with no levels.
func (r *rows) peek(column int) parquet.Value {
	if values := r.ahead(column); len(values) > 0 {
		return values[0]
	}
	return parquet.NullValue()
}

// skip passes one value in each column of a node.
func (r *rows) skip(n *node) {
	for column := n.first; column < n.end; column++ {
		if values := r.ahead(column); len(values) > 0 {
			r.cursors[column].unread = values[1:]
		} else {
			r.err = cmp.Or(r.err, errUneven)
		}
	}
}

var brackets = [...]string{object: "{}", list: "[]", mapping: "{}"}

// value appends the next value of a node.
func (r *rows) value(n *node) {
	if r.tooLong || len(r.json) > stream.MaxRecord {
		r.json, r.tooLong = r.json[:0], true
	}
	switch v := r.peek(n.first); {
	case v.DefinitionLevel() < n.defined, n.form == leaf && (v.IsNull() || r.tooLong):
		r.json = append(r.json, "null"...)
		r.skip(n)
	case n.form == leaf:
		r.json = n.scalar.spell(r.json, v)
		r.skip(n)
	case n.form != object && v.DefinitionLevel() == n.defined:
		r.json = append(r.json, brackets[n.form]...)
		r.skip(n)
	default:
		r.json = append(r.json, brackets[n.form][0])
		r.children(n)
		for n.form != object && r.peek(n.first).RepetitionLevel() == n.repeats {
			r.children(n)
		}
		r.json[len(r.json)-1] = brackets[n.form][1]
	}
}

// children appends an object's members or one element of a list or map, and a comma.
func (r *rows) children(n *node) {
	for i, child := range n.children {
		if n.form == object {
			r.json = append(rawjson.AppendString(r.json, child.name), ':')
		}
		r.value(child)
		if n.form == mapping && i == 0 {
			r.json = append(r.json, ':')
		} else {
			r.json = append(r.json, ',')
		}
	}
}
