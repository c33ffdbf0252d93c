package columnar

import (
	"bytes"
	"reflect"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"github.com/fewest/fewest/cmd/internal/rawjson"
)

// A kind is the narrowest type that holds all the values seen so far.
type kind uint8

const (
	nothing kind = iota
	booleans
	smallIntegers // a float holds them exactly
	integers
	floats
	texts
	lists
	objects
	mixed // stored as JSON text
)

var kindByStart = [256]kind{'t': booleans, 'f': booleans, '"': texts, '[': lists, '{': objects}

func kindOf(json []byte) kind {
	if known := kindByStart[json[0]]; known != nothing || json[0] == 'n' {
		return known
	}
	if bytes.ContainsAny(json, ".eENI") {
		if _, err := strconv.ParseFloat(string(json), 64); err == nil {
			return floats
		}
	} else if len(json) <= 15 {
		return smallIntegers
	} else if _, err := strconv.ParseInt(string(json), 10, 64); err == nil {
		return integers
	}
	return mixed
}

func (a kind) join(b kind) kind {
	if low, high := min(a, b), max(a, b); low == high || low == nothing || low == smallIntegers && high <= floats {
		return high
	}
	return mixed
}

// An inference finds the type of the values in one place of the rows.
type inference struct {
	name    string
	kind    kind
	element *inference   // of a list
	fields  []*inference // of an object, in order of appearance
	byName  map[string]*inference
	members rawjson.Object
}

func (t *inference) addField(name string) *inference {
	if t.byName == nil {
		t.byName = map[string]*inference{}
	}
	field := &inference{name: name}
	t.fields, t.byName[name] = append(t.fields, field), field
	return field
}

// observe widens the type to hold a value. New fields count against *spare.
func (t *inference) observe(json []byte, spare *int) {
	seen := kindOf(json)
	t.kind = t.kind.join(seen)
	switch {
	case t.kind == lists && seen == lists:
		if t.element == nil {
			t.element = new(inference)
		}
		for element := range rawjson.Elements(json) {
			t.element.observe(element, spare)
		}
	case t.kind == objects && seen == objects:
		t.kind = t.observeMembers(json, spare)
	}
}

func (t *inference) observeMembers(json []byte, spare *int) kind {
	if err := t.members.Parse(json, nil); err != nil {
		return mixed
	}
	for _, member := range t.members {
		field := t.byName[string(member.Name)]
		if field == nil && *spare == 0 {
			return mixed
		} else if field == nil {
			field = t.addField(string(member.Name))
			*spare--
		}
		field.observe(member.Value, spare)
	}
	return objects
}

// field returns the type, of which any value may be null.
func (t *inference) field() parquet.Field {
	content := parquet.JSON()
	switch {
	case t.kind == booleans:
		content = parquet.Leaf(parquet.BooleanType)
	case t.kind == smallIntegers, t.kind == integers:
		content = parquet.Int(64)
	case t.kind == floats:
		content = parquet.Leaf(parquet.DoubleType)
	case t.kind == texts, t.kind == nothing:
		content = parquet.String()
	case t.kind == lists:
		content = parquet.List(t.element.field())
	case t.kind == objects && len(t.fields) > 0:
		g := group{Node: parquet.Group{}}
		for _, field := range t.fields {
			g.fields = append(g.fields, field.field())
		}
		content = g
	}
	return named{parquet.Optional(content), t.name}
}

// A group keeps its fields in order, where a parquet.Group sorts them.
type group struct {
	parquet.Node
	fields []parquet.Field
}

func (g group) Fields() []parquet.Field { return g.fields }

// A named node is a field. Value is only for rows that are Go values, which these never are.
type named struct {
	parquet.Node
	name string
}

func (n named) Name() string                    { return n.name }
func (named) Value(reflect.Value) reflect.Value { return reflect.Value{} }
