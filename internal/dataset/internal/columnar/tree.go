// Package columnar reads Parquet rows as JSON values and writes JSON lines as
// Parquet. Every value has one spelling in JSON from which it can be restored,
// so the rest of the program needs to know no other model of a record.
package columnar

import (
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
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
	name     []byte
	origin   parquet.Field
	form     form
	children []*node
	scalar   scalar

	nullable bool
	// defined is the definition from which on the node is not null.
	defined int
	// repeats is the repetition of a list's or map's elements after the first.
	repeats int
	// The node's leaves have the columns from first up to end.
	first, end int

	members rawjson.Object // memory for shredding an object
}

// A treeBuilder makes nodes, and numbers their columns.
type treeBuilder struct{ columns int }

func (p *treeBuilder) fields(fields []parquet.Field, defined, repeats int) (nodes []*node) {
	for _, f := range fields {
		if n := p.field(f, defined, repeats); n.first < n.end { // an empty group stores nothing
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (p *treeBuilder) field(f parquet.Field, defined, repeats int) *node {
	n := &node{name: stream.UTF8([]byte(f.Name())), origin: f, nullable: f.Optional(), defined: defined, first: p.columns}
	if n.nullable {
		n.defined++
	}
	if f.Repeated() {
		p.repeat(n, f, repeats)
	} else {
		p.fill(n, f, repeats)
	}
	n.end = p.columns
	return n
}

// repeat makes n a list whose elements are the repeated field itself.
func (p *treeBuilder) repeat(n *node, f parquet.Field, repeats int) {
	element := &node{defined: n.defined + 1, first: p.columns}
	p.fill(element, f, repeats+1)
	element.end = p.columns
	n.form, n.repeats, n.children = list, repeats+1, []*node{element}
}

func (p *treeBuilder) fill(n *node, f parquet.Field, repeats int) {
	if f.Leaf() {
		n.scalar = scalarOf(f.Type())
		p.columns++
		return
	}
	entry := entryOf(f)
	switch {
	case entry == nil:
		n.form, n.children = object, p.fields(f.Fields(), n.defined, repeats)
	case isAnnotated[*format.MapType](f.Type()) && hasStringKeys(entry):
		key, value := entry.Fields()[0], entry.Fields()[1]
		n.form, n.repeats = mapping, repeats+1
		n.children = []*node{p.field(key, n.defined+1, n.repeats), p.field(value, n.defined+1, n.repeats)}
	case isAnnotated[*format.ListType](f.Type()) && isWrapper(entry):
		n.form, n.repeats = list, repeats+1
		n.children = []*node{p.field(entry.Fields()[0], n.defined+1, n.repeats)}
	default:
		p.repeat(n, entry, repeats)
	}
}

// entryOf returns the repeated field of a list or map, and nil for other groups.
func entryOf(group parquet.Field) parquet.Field {
	annotated := isAnnotated[*format.ListType](group.Type()) || isAnnotated[*format.MapType](group.Type())
	if fields := group.Fields(); annotated && len(fields) == 1 && fields[0].Repeated() {
		return fields[0]
	}
	return nil
}

// isWrapper reports whether a list's repeated group only wraps the element. By
// these names, older writers mean that it is the element.
func isWrapper(entry parquet.Field) bool {
	return len(entry.Fields()) == 1 && entry.Name() != "array" && !strings.HasSuffix(entry.Name(), "_tuple")
}

func hasStringKeys(entry parquet.Field) bool {
	fields := entry.Fields()
	return len(fields) == 2 && fields[0].Required() && isAnnotated[*format.StringType](fields[0].Type())
}

func annotation(t parquet.Type) format.LogicalTypeValue {
	if logical := t.LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func isAnnotated[T format.LogicalTypeValue](t parquet.Type) bool {
	_, is := annotation(t).(T)
	return is
}
