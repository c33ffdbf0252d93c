package dataset

import (
	"fmt"
	"slices"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
)

// resultColumns lists the fields that a Writer may add to a row.
func resultColumns(o WriteOptions) []Column {
	columns := []Column{{"index", true}, {Name: "id"}, {Name: "kind"}, {Name: "status"}}
	if o.Instances {
		columns = []Column{{Name: "id"}, {Name: "board"}, {Name: goalField}, {limitField, true}}
	}
	columns = append(columns, Column{"length", true}, Column{Name: "moves"})
	if o.States {
		columns = append(columns, Column{Name: "states"})
	}
	if !o.Instances {
		columns = append(columns, Column{"lower_bound", true}, Column{Name: "file"}, Column{"line", true}, Column{Name: "error"})
	}
	columns = append(columns, o.Extra...)
	if o.Keep != nil {
		for i := range columns {
			columns[i].Name = resultPrefix + columns[i].Name
		}
	}
	return columns
}

// A table fits JSON lines into fixed columns.
type table struct {
	names, titles []string
	index         map[string]int

	members rawjson.Object
	cells   [][]byte
	rest    []byte
}

func newTable(o WriteOptions) *table {
	t := &table{index: map[string]int{}}
	for _, c := range resultColumns(o) {
		t.names = append(t.names, c.Name)
	}
	if t.titles = t.names; o.Keep != nil {
		added := slices.Concat(t.names, []string{restField})
		t.names, t.titles = slices.Concat(o.Keep.names, added), slices.Concat(o.Keep.titles, added)
	}
	for i, name := range t.names {
		t.index[name] = i
	}
	t.cells = make([][]byte, len(t.names))
	return t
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
	if next < len(t.names) && t.names[next] == string(name) {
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
