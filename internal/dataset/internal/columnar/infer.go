package columnar

import (
	"bytes"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
)

// maxInnerFields bounds the columns that the objects within rows may add. An
// object with ever new names is a map, and is stored as JSON.
const maxInnerFields = 500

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

func kindOf(json []byte) kind {
	switch json[0] {
	case 'n':
		return nothing
	case 't', 'f':
		return booleans
	case '"':
		return texts
	case '[':
		return lists
	case '{':
		return objects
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
	switch low, high := min(a, b), max(a, b); {
	case low == high, low == nothing, low == smallIntegers && high <= floats:
		return high
	}
	return mixed
}

// An inference finds the type of the values in one place of the rows.
type inference struct {
	kind    kind
	element *inference
	names   []string
	fields  map[string]*inference
	members rawjson.Object
}

// observe widens the type to hold a value. New fields count against *spare.
func (t *inference) observe(json []byte, spare *int) {
	seen := kindOf(json)
	if t.kind = t.kind.join(seen); t.kind != seen {
		return
	}
	if seen == objects && !t.observeMembers(json, spare) {
		t.kind = mixed
	}
	if seen == lists {
		if t.element == nil {
			t.element = new(inference)
		}
		for element := range rawjson.Elements(json) {
			t.element.observe(element, spare)
		}
	}
}

func (t *inference) observeMembers(json []byte, spare *int) (ok bool) {
	if t.members.Parse(json, nil) != nil {
		return false
	}
	if t.fields == nil {
		t.fields = map[string]*inference{}
	}
	for _, member := range t.members {
		field := t.fields[string(member.Name)]
		if field == nil {
			if *spare--; *spare < 0 {
				return false
			}
			field = new(inference)
			t.fields[string(member.Name)], t.names = field, append(t.names, string(member.Name))
		}
		field.observe(member.Value, spare)
	}
	return true
}

// node returns the type, of which any value may be null.
func (t *inference) node() parquet.Node { return parquet.Optional(t.content()) }

func (t *inference) content() parquet.Node {
	switch {
	case t.kind == booleans:
		return parquet.Leaf(parquet.BooleanType)
	case t.kind == smallIntegers, t.kind == integers:
		return parquet.Int(64)
	case t.kind == floats:
		return parquet.Leaf(parquet.DoubleType)
	case t.kind == texts, t.kind == nothing:
		return parquet.String()
	case t.kind == lists:
		return parquet.List(t.element.node())
	case t.kind == objects && len(t.names) > 0:
		g := &group{Node: parquet.Group{}}
		for _, name := range t.names {
			g.fields = append(g.fields, &named{t.fields[name].node(), name})
		}
		return g
	}
	return parquet.JSON()
}
