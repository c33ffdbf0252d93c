package dataset

import (
	"fmt"
	"slices"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
)

// A content is what a column holds.
type content uint8

const (
	inferred content = iota // whatever the first rows have
	integers
	texts
	anyJSON // differs from row to row
)

type column struct {
	name, title string
	content     content
}

// A table fits JSON lines into fixed columns.
type table struct {
	columns []column
	index   map[string]int
	kept    int  // how many columns, the first ones, are the input's
	hasRest bool // the last column takes what fits no other

	members rawjson.Object
	cells   [][]byte
	rest    []byte
}

func newTable(o WriteOptions) *table {
	t := &table{index: map[string]int{}, hasRest: o.Keep != nil}
	prefix := ""
	if o.Keep != nil {
		for i, name := range o.Keep.names {
			t.columns = append(t.columns, column{name: name, title: o.Keep.titles[i]})
		}
		t.kept, prefix = len(t.columns), resultPrefix
	}
	for _, c := range resultColumns(o) {
		t.columns = append(t.columns, column{prefix + c.name, prefix + c.name, c.content})
	}
	if t.hasRest {
		t.columns = append(t.columns, column{restField, restField, texts})
	}
	for i, c := range t.columns {
		t.index[c.name] = i
	}
	t.cells = make([][]byte, len(t.columns))
	return t
}

func resultColumns(o WriteOptions) []column {
	solution := []column{{name: "length", content: integers}, {name: "moves", content: texts}}
	if o.Notation == notationNumbers {
		solution[1].content = anyJSON // marble moves stay letters
	}
	if o.States {
		solution = append(solution, column{name: "states", content: anyJSON})
	}
	columns := slices.Concat(
		[]column{{name: "index", content: integers}, {name: "id"}, {name: "kind", content: texts}, {name: "status", content: texts}},
		solution,
		[]column{{name: "lower_bound", content: integers}, {name: "file", content: texts}, {name: "line", content: integers}, {name: "error", content: texts}},
	)
	if o.Instances {
		columns = append([]column{{name: "id"}, {name: "board"}, {name: goalField}, {name: limitField, content: integers}}, solution...)
	}
	for _, extra := range o.Extra {
		c := column{name: extra.Name, content: texts}
		if extra.Number {
			c.content = integers
		}
		columns = append(columns, c)
	}
	return columns
}

// split returns the JSON text of each column's value, or nil where it has none.
// The cells are valid until the next call.
func (t *table) split(line []byte) ([][]byte, error) {
	if err := t.members.Parse(line, nil); err != nil {
		return nil, fmt.Errorf("cannot fit a row into columns: %w", err)
	}
	clear(t.cells)
	t.rest = t.rest[:0]
	next := 0
	for _, member := range t.members {
		i := t.find(member.Name, next)
		if i < 0 || t.cells[i] != nil {
			t.spill(member.Name, member.Value)
			continue
		}
		t.cells[i], next = member.Value, i+1
	}
	return t.cells, nil
}

// find returns the column with this name, which is likely to be next, or -1.
func (t *table) find(name []byte, next int) int {
	if next < len(t.columns) && t.columns[next].name == string(name) {
		return next
	}
	if i, ok := t.index[string(name)]; ok {
		return i
	}
	return -1
}

// spill adds a member to the object in the last column, which must be the rest.
func (t *table) spill(name, value []byte) {
	if len(t.rest) == 0 {
		t.rest = append(t.rest, '{')
	} else {
		t.rest[len(t.rest)-1] = ','
	}
	t.rest = append(append(append(rawjson.AppendString(t.rest, name), ':'), value...), '}')
	t.cells[len(t.cells)-1] = t.rest
}
