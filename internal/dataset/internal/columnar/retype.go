package columnar

import (
	"reflect"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

// A group keeps its fields in order, where a parquet.Group sorts them.
type group struct {
	parquet.Node
	fields []parquet.Field
}

func (g *group) Fields() []parquet.Field { return g.fields }

// A named node is a field.
type named struct {
	parquet.Node
	name string
}

func (n *named) Name() string { return n.name }

// Value is needed only for rows that are Go values, which these never are.
func (*named) Value(reflect.Value) reflect.Value { return reflect.Value{} }

// retype returns a field with other types for its leaves, and without the encoding
// and compression of its file, which the library can read but not always write.
func retype(f parquet.Field, name string, leaf func(parquet.Type) parquet.Type) parquet.Field {
	var n parquet.Node
	if f.Leaf() {
		n = parquet.Leaf(leaf(f.Type()))
	} else {
		g := &group{Node: f}
		for _, child := range f.Fields() {
			g.fields = append(g.fields, retype(child, child.Name(), leaf))
		}
		n = g
	}
	switch {
	case f.Optional():
		n = parquet.Optional(n)
	case f.Repeated():
		n = parquet.Repeated(n)
	}
	return &named{parquet.FieldID(n, f.ID()), name}
}

// writable replaces the library's type for a column of nulls, to which it would give
// the physical type -1.
func writable(t parquet.Type) parquet.Type {
	if isAnnotated[*format.NullType](t) {
		return nulls{parquet.Int32Type}
	}
	return t
}

type nulls struct{ parquet.Type }

func (nulls) LogicalType() *format.LogicalType {
	return &format.LogicalType{Value: new(format.NullType)}
}
func (nulls) ConvertedType() *deprecated.ConvertedType { return nil }

// withoutIndex goes with SkipPageBounds. With that alone, the library's index would say
// that each page holds only empty strings, and a reader that trusts it would pass them over.
func withoutIndex(t parquet.Type) parquet.Type { return unindexed{t} }

type unindexed struct{ parquet.Type }

func (unindexed) NewColumnIndexer(int) parquet.ColumnIndexer { return noIndex{} }

type noIndex struct{}

func (noIndex) Reset()                                   {}
func (noIndex) IndexPage(_, _ int64, _, _ parquet.Value) {}
func (noIndex) ColumnIndex() format.ColumnIndex          { return format.ColumnIndex{} }
