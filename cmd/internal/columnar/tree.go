// Package columnar reads Parquet rows as JSON values and writes JSON lines as
// Parquet. Every value has one spelling in JSON from which it can be restored,
// so the rest of the program needs to know no other model of a record.
package columnar

import (
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/stream"
)

// A form is what a node is in JSON.
type form uint8

const (
	leaf    form = iota
	object       // with a member for each child
	list         // of its only child
	mapping      // from its first child, a string, to its second
)

// A node is a part of a schema, less the groups with which Parquet spells lists
// and maps. Each leaf has a column, whose values carry two levels: how many of
// the optional and repeated fields above the value are there (its definition),
// and at which repeated field it starts a new element (its repetition).
type node struct {
	field    parquet.Field
	name     []byte
	form     form
	children []*node
	scalar   scalar

	defined    int // the definition from which on the node is not null
	repeats    int // the repetition of a list's or map's elements after the first
	first, end int // the columns of its leaves

	// These serve to shred an object.
	members rawjson.Object
	byName  map[string][]*node // its children
	value   []byte             // the member of the parent's object in hand
}

func newTree(root parquet.Node) *node { return newNode(named{root, ""}, 0, 0, 0) }

// newNode makes the node of a field that lies under these levels and starts at this column.
func newNode(f parquet.Field, defined, repeats, column int) *node {
	n := &node{field: f, name: stream.UTF8([]byte(f.Name())), defined: defined, repeats: repeats, first: column, end: column}
	if f.Optional() {
		n.defined++
	}
	var fields []parquet.Field
	n.form, fields = formOf(f)
	defined = n.defined
	switch n.form {
	case leaf:
		n.scalar = scalarOf(f.Type())
		n.end++
	case list, mapping:
		defined++
		n.repeats++
	}
	for _, field := range fields {
		if child := newNode(field, defined, n.repeats, n.end); child.end > n.end { // an empty group stores nothing
			n.children, n.end = append(n.children, child), child.end
		}
	}
	if n.form == mapping && len(n.children) < 2 {
		n.form = list // of its keys
	}
	return n
}

// formOf returns what a field is in JSON, and the fields of its children.
func formOf(f parquet.Field) (form, []parquet.Field) {
	isList, isMap := isAnnotated[*format.ListType](f), isAnnotated[*format.MapType](f)
	switch {
	case f.Repeated():
		return list, []parquet.Field{named{parquet.Required(f), ""}}
	case f.Leaf():
		return leaf, nil
	case !isList && !isMap, len(f.Fields()) != 1, !f.Fields()[0].Repeated():
		return object, f.Fields()
	}
	entry := f.Fields()[0]
	parts := entry.Fields()
	switch {
	case isMap && len(parts) == 2 && parts[0].Required() && isAnnotated[*format.StringType](parts[0]):
		return mapping, parts
	// By these names, older writers mean that the entry is the element and does not just wrap it.
	case isList && len(parts) == 1 && entry.Name() != "array" && !strings.HasSuffix(entry.Name(), "_tuple"):
		return list, parts
	}
	return formOf(entry)
}

func annotation(t parquet.Type) format.LogicalTypeValue {
	if logical := t.LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func isAnnotated[T format.LogicalTypeValue](n parquet.Node) bool {
	_, is := annotation(n.Type()).(T)
	return is
}
