package columnar

import (
	"bytes"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
)

// A shredder spreads JSON values over columns.
type shredder struct {
	// columns hold values that point into the JSON.
	columns [][]parquet.Value
	// exact refuses a value that would not read back as the same text.
	exact   bool
	spelled []byte
}

func (s *shredder) reset() {
	for i := range s.columns {
		s.columns[i] = s.columns[i][:0]
	}
}

// value adds json, which is nil if it is missing, and reports whether it fits n.
func (s *shredder) value(n *node, json []byte, repetition int) bool {
	switch {
	case json == nil, string(json) == "null":
		s.absent(n, repetition, max(n.defined-1, 0))
		return n.nullable
	case n.form == leaf:
		return s.leaf(n, json, repetition)
	case n.form == list:
		return json[0] == '[' && s.list(n, json, repetition)
	case n.members.Parse(json, nil) != nil:
		return false
	case n.form == mapping:
		return s.mapping(n, repetition)
	}
	return s.object(n, repetition)
}

func (s *shredder) absent(n *node, repetition, definition int) {
	for i := n.first; i < n.end; i++ {
		s.columns[i] = append(s.columns[i], parquet.NullValue().Level(repetition, definition, i))
	}
}

func (s *shredder) leaf(n *node, json []byte, repetition int) bool {
	v, ok := n.scalar.parse(json)
	s.columns[n.first] = append(s.columns[n.first], v.Level(repetition, n.defined, n.first))
	if ok && s.exact {
		s.spelled = n.scalar.appendJSON(s.spelled[:0], v)
		return bytes.Equal(s.spelled, json)
	}
	return ok
}

func (s *shredder) list(n *node, json []byte, repetition int) bool {
	empty := true
	for element := range rawjson.Elements(json) {
		if !s.value(n.children[0], element, repetition) {
			return false
		}
		empty, repetition = false, n.repeats
	}
	if empty {
		s.absent(n, repetition, n.defined)
	}
	return true
}

func (s *shredder) mapping(n *node, repetition int) bool {
	if len(n.members) == 0 {
		s.absent(n, repetition, n.defined)
	}
	key, value := n.children[0], n.children[1]
	for _, member := range n.members {
		s.columns[key.first] = append(s.columns[key.first], parquet.ByteArrayValue(member.Name).Level(repetition, key.defined, key.first))
		if !s.value(value, member.Value, repetition) {
			return false
		}
		repetition = n.repeats
	}
	return true
}

func (s *shredder) object(n *node, repetition int) bool {
	found := 0
	for _, child := range n.children {
		json := lastNamed(n.members, child.name)
		if !s.value(child, json, repetition) {
			return false
		}
		found += min(len(json), 1)
	}
	return !s.exact || found == len(n.members)
}

// lastNamed returns the value that counts for a name, or nil.
func lastNamed(members rawjson.Object, name []byte) []byte {
	for _, member := range slices.Backward(members) {
		if bytes.Equal(member.Name, name) {
			return member.Value
		}
	}
	return nil
}
