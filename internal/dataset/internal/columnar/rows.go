package columnar

import (
	"errors"
	"fmt"
	"io"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
)

var errUneven = errors.New("a column does not hold the rows that the footer states")

// rows assembles each row's JSON from the columns.
type rows struct {
	*File
	groups  int   // that were opened
	left    int64 // rows in the open group
	count   int64 // rows read
	cursors []cursor

	json []byte
	ends []int // of each field in json
}

// Rows returns a source of the file's rows, from the first one on.
func (f *File) Rows() source.Source { return &rows{File: f} }

func (r *rows) Next(row *source.Row) error {
	more, err := r.read(row)
	if err == nil && !more {
		return io.EOF
	}
	return err
}

func (r *rows) read(row *source.Row) (more bool, err error) {
	defer blame(&err)
	for r.left <= 0 {
		if more, err := r.nextGroup(); !more {
			return false, err
		}
	}
	r.left--
	r.count++
	*row = source.Row{Fields: row.Fields[:0], Line: r.count}
	if err := r.assemble(); errors.Is(err, stream.ErrTooLong) {
		row.Broken = err
		return true, r.skipRest()
	} else if err != nil {
		return false, err
	}
	start := 0
	for i, end := range r.ends {
		row.Fields = append(row.Fields, rawjson.Member{Name: r.root.children[i].name, Value: r.json[start:end]})
		start = end
	}
	return true, nil
}

// nextGroup checks that the open row group has been used up, and opens the next.
func (r *rows) nextGroup() (more bool, err error) {
	for i := range r.cursors {
		c := &r.cursors[i]
		if c.peek() != nil {
			return false, errUneven
		} else if err := c.broken(); err != nil {
			return false, err
		}
		_ = c.pages.Close() // it only frees memory
	}
	r.cursors = nil
	if r.groups == len(r.file.RowGroups()) {
		if r.count < r.NumRows() {
			return false, fmt.Errorf("it has %d rows, but its footer states %d", r.count, r.NumRows())
		}
		return false, nil
	}
	if r.left = r.file.RowGroups()[r.groups].NumRows(); r.left > 0 {
		r.cursors, err = r.openGroup(r.groups)
	}
	r.groups++
	return err == nil, err
}

func (r *rows) assemble() error {
	r.json, r.ends = r.json[:0], r.ends[:0]
	for i := range r.cursors {
		c := &r.cursors[i]
		if v := c.peek(); v != nil && v.RepetitionLevel() != 0 {
			return errUneven
		}
		c.started = false
	}
	for _, field := range r.root.children {
		if err := r.value(field); err != nil {
			return err
		}
		r.ends = append(r.ends, len(r.json))
	}
	if len(r.json) > stream.MaxRecord {
		return stream.ErrTooLong
	}
	return nil
}

// skipRest passes what is left of a row that is too long.
func (r *rows) skipRest() error {
	for i := range r.cursors {
		c := &r.cursors[i]
		for v := c.peek(); v != nil && (!c.started || v.RepetitionLevel() != 0); v = c.peek() {
			c.skip()
		}
		if !c.started {
			return c.failure()
		}
	}
	return nil
}

func (r *rows) value(n *node) error {
	c := &r.cursors[n.first]
	v := c.peek()
	switch {
	case v == nil:
		return c.failure()
	case len(r.json) > stream.MaxRecord:
		return stream.ErrTooLong
	case v.DefinitionLevel() < n.defined, n.form == leaf && v.IsNull():
		return r.absent(n, "null")
	case n.form == leaf:
		r.json = n.scalar.appendJSON(r.json, *v)
		c.skip()
		return nil
	case n.form == object:
		return r.object(n)
	}
	brackets := "[]"
	if n.form == mapping {
		brackets = "{}"
	}
	if v.DefinitionLevel() == n.defined {
		return r.absent(n, brackets)
	}
	return r.elements(n, brackets)
}

// absent passes the one value that each column has for a null or empty node.
func (r *rows) absent(n *node, json string) error {
	r.json = append(r.json, json...)
	for i := n.first; i < n.end; i++ {
		c := &r.cursors[i]
		if c.peek() == nil {
			return c.failure()
		}
		c.skip()
	}
	return nil
}

func (r *rows) object(n *node) error {
	before := byte('{')
	for _, child := range n.children {
		r.json = append(rawjson.AppendString(append(r.json, before), child.name), ':')
		if err := r.value(child); err != nil {
			return err
		}
		before = ','
	}
	r.json = append(r.json, '}')
	return nil
}

// elements appends a list or a map that is not empty.
func (r *rows) elements(n *node, brackets string) error {
	for before, c := brackets[0], &r.cursors[n.first]; ; before = ',' {
		for _, child := range n.children {
			r.json = append(r.json, before)
			if err := r.value(child); err != nil {
				return err
			}
			before = ':'
		}
		if v := c.peek(); v == nil || v.RepetitionLevel() != n.repeats {
			r.json = append(r.json, brackets[1])
			return c.broken()
		}
	}
}
