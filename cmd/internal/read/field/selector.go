// Package field finds values and boards among the fields of a record.
package field

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/source"
)

// A Value is a field's content. Its Data is nil if there is no such field.
type Value struct {
	Data  []byte
	Plain bool // text as it stands, and not JSON
}

// Text returns the value without JSON's quotes, in *scratch if need be.
func (v Value) Text(scratch *[]byte) []byte {
	if !v.Plain && len(v.Data) > 0 && v.Data[0] == '"' {
		return rawjson.Unquote(v.Data, scratch)
	}
	return v.Data
}

// Blank reports whether the value is missing, null or empty.
func (v Value) Blank() bool {
	if v.Plain {
		return source.IsSpace(v.Data)
	}
	switch string(v.Data) {
	case "", "null", `""`, "NaN", `"NaN"`:
		return true
	}
	return false
}

// JSON returns the value as JSON on one line, in *scratch if need be.
func (v Value) JSON(scratch *[]byte) []byte {
	switch {
	case v.Data == nil:
		return nil
	case v.Plain, v.Data[0] == 'N', v.Data[len(v.Data)-1] == 'y': // NaN and Infinity are no JSON
		*scratch = rawjson.AppendString((*scratch)[:0], v.Data)
	case v.Data[0] == '[', v.Data[0] == '{':
		*scratch = rawjson.AppendCompact((*scratch)[:0], v.Data)
	default:
		return v.Data
	}
	return *scratch
}

// Members replaces those of into with the value's own, or with the elements of an array
// under their numbers. The value may be in a string. One that is neither has none.
func (v Value) Members(into *rawjson.Object, scratch *[]byte) {
	text := bytes.TrimSpace(v.Text(scratch))
	if into.ParseLoosely(text, nil) == nil {
		return
	}
	*into = (*into)[:0]
	if bytes.HasPrefix(text, []byte("[")) && rawjson.Check(text) == nil {
		for element := range rawjson.Elements(text) {
			*into = append(*into, rawjson.Member{Name: rawjson.AppendUint(nil, uint64(len(*into))), Value: element})
		}
	}
}

// A Selector picks a field by name or dotted path, or a run of columns. The
// zero Selector picks nothing.
type Selector struct {
	// Path is as a flag spells it.
	Path string
	// First and Count place a run. A negative Count ends it that far from the row's end.
	First, Count int

	key        string
	dotted     bool
	names      []string // find a run's cells wherever a record has them
	layout, at int      // in rows of this Layout the field is this one, or -1
	absent     int      // one more than a Layout that lacks the field

	object  rawjson.Object
	scratch []byte
}

// Named returns the selector of a name or path.
func Named(path string) Selector {
	return Selector{Path: path, key: Key(path), dotted: strings.Contains(path, ".")}
}

// Pick returns a value that is valid as long as the row, until the next Pick.
func (s *Selector) Pick(row *source.Row) Value {
	if row.Layout == s.absent-1 { // which is small enough to be inlined
		return Value{}
	}
	return s.pick(row)
}

func (s *Selector) pick(row *source.Row) Value {
	if s.Count != 0 {
		return s.join(row)
	}
	if row.Layout == 0 || row.Layout != s.layout {
		s.layout, s.at = row.Layout, s.find(row.Fields)
	}
	switch {
	case s.at >= 0:
		return Value{row.Fields[s.at].Value, row.Plain}
	case s.dotted:
		return s.descend(row.Fields, row.Plain, s.Path, &s.scratch)
	case row.Layout != 0:
		s.absent = row.Layout + 1
	}
	return Value{}
}

// find takes the last of equal names, as most parsers do. Another spelling is second best.
func (s *Selector) find(fields rawjson.Object) int {
	for i, member := range slices.Backward(fields) {
		if string(member.Name) == s.Path && s.Path != "" {
			return i
		}
	}
	return slices.IndexFunc(fields, func(member rawjson.Member) bool { return hasKey(member.Name, s.key) })
}

// descend follows a path through objects, arrays and strings that hold JSON.
func (s *Selector) descend(fields rawjson.Object, plain bool, path string, scratch *[]byte) Value {
	if i := fields.Index(path); i >= 0 {
		return Value{Data: fields[i].Value}
	}
	for dot, c := range path {
		if c != '.' {
			continue
		}
		if i := fields.Index(path[:dot]); i >= 0 {
			Value{fields[i].Value, plain}.Members(&s.object, scratch)
			var deeper []byte // which must not overwrite this level
			return s.descend(s.object, false, path[dot+1:], &deeper)
		}
	}
	return Value{}
}

// join spells a run of columns as one flat board. An empty cell is the blank.
func (s *Selector) join(row *source.Row) Value {
	count := s.Count
	if count < 0 {
		count += len(row.Fields) + 1 - s.First
	}
	if count <= 0 || len(row.Fields) == 0 {
		return Value{}
	}
	text := s.scratch[:0]
	for i := range count {
		var cell []byte
		if at := s.First + i; s.names != nil {
			cell, _ = CellAt(row, at, s.names[i])
		} else if at < len(row.Fields) {
			cell = row.Fields[at].Value
		}
		if len(cell) == 1 && cell[0] != ' ' {
			text = append(text, cell[0], ',')
		} else if word := CellText(cell); len(word) > 0 {
			text = append(append(text, word...), ',')
		} else {
			text = append(text, "_,"...)
		}
	}
	s.scratch = text
	return Value{text[:len(text)-1], true}
}

// CellAt returns the value of the named field, which is likely to be field i.
func CellAt(row *source.Row, i int, name string) (cell []byte, found bool) {
	if i >= len(row.Fields) || string(row.Fields[i].Name) != name {
		i = row.Fields.Index(name)
		if i < 0 {
			return nil, false
		}
	}
	return row.Fields[i].Value, true
}

// CellText strips a single cell of space and of JSON's quotes.
func CellText(cell []byte) []byte {
	if len(cell) >= 2 && cell[0] == '"' && cell[len(cell)-1] == '"' {
		cell = cell[1 : len(cell)-1]
	}
	return bytes.TrimSpace(cell)
}
