package columnar

import (
	"bytes"

	"github.com/parquet-go/parquet-go"

	"github.com/fewest/fewest/cmd/internal/rawjson"
)

// A shredder spreads JSON values over columns.
type shredder struct {
	// columns hold values that point into the JSON. Without any, the shredder only
	// tries whether values would read back as the same text.
	columns [][]parquet.Value
	spelled []byte
}

// value adds json, which is nil if it is missing, and reports whether it fits n.
func (s *shredder) value(n *node, json []byte, repetition int) bool {
	switch {
	case json == nil, string(json) == "null":
		s.add(n, parquet.NullValue(), repetition, max(n.defined-1, 0))
		return n.field.Optional()
	case n.form == leaf:
		return s.leaf(n, n.scalar.parse(json), json, repetition)
	case n.form != object && string(json) == brackets[n.form]:
		s.add(n, parquet.NullValue(), repetition, n.defined)
		return true
	case n.form == list:
		return json[0] == '[' && s.list(n, json, repetition)
	}
	if err := n.members.Parse(json, nil); err != nil {
		return false
	} else if n.form == mapping {
		return s.mapping(n, repetition)
	}
	return s.object(n, repetition)
}

// add puts a value into each column of a node.
func (s *shredder) add(n *node, v parquet.Value, repetition, definition int) {
	for i := n.first; i < min(n.end, len(s.columns)); i++ {
		s.columns[i] = append(s.columns[i], v.Level(repetition, definition, i))
	}
}

func (s *shredder) leaf(n *node, v parquet.Value, json []byte, repetition int) bool {
	if s.columns != nil || v.IsNull() {
		s.add(n, v, repetition, n.defined)
		return !v.IsNull()
	}
	s.spelled = n.scalar.spell(s.spelled[:0], v)
	return bytes.Equal(s.spelled, json)
}

func (s *shredder) list(n *node, json []byte, repetition int) bool {
	for element := range rawjson.Elements(json) {
		if !s.value(n.children[0], element, repetition) {
			return false
		}
		repetition = n.repeats
	}
	return true
}

func (s *shredder) mapping(n *node, repetition int) bool {
	key, value := n.children[0], n.children[1]
	for _, member := range n.members {
		s.add(key, parquet.ByteArrayValue(member.Name), repetition, key.defined)
		if !s.value(value, member.Value, repetition) {
			return false
		}
		repetition = n.repeats
	}
	return true
}

func (s *shredder) object(n *node, repetition int) bool {
	fits := true
	for i, member := range n.members {
		children := n.childrenNamed(member.Name, i)
		for _, child := range children {
			fits = fits && (s.columns != nil || child.value == nil)
			child.value = member.Value // the last of equal names counts
		}
		fits = fits && (s.columns != nil || len(children) > 0)
	}
	for _, child := range n.children {
		fits = fits && s.value(child, child.value, repetition)
		child.value = nil
	}
	return fits
}

// childrenNamed returns the children of a name, which is likely to be that of child i.
func (n *node) childrenNamed(name []byte, i int) []*node {
	if n.byName == nil {
		n.byName = map[string][]*node{}
		for _, child := range n.children {
			n.byName[string(child.name)] = append(n.byName[string(child.name)], child)
		}
	}
	if len(n.byName) == len(n.children) && i < len(n.children) && bytes.Equal(n.children[i].name, name) {
		return n.children[i : i+1]
	}
	return n.byName[string(name)]
}
