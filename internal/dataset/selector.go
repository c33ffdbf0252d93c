package dataset

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
)

// A value is a field's content. Its data is nil if there is no such field.
type value struct {
	data  []byte
	plain bool // text as it stands, and not JSON
}

// text returns the value without JSON's quotes, in *scratch if need be.
func (v value) text(scratch *[]byte) []byte {
	if !v.plain && len(v.data) > 0 && v.data[0] == '"' {
		return rawjson.Unquote(v.data, scratch)
	}
	return v.data
}

// blank reports whether the value is missing, null or empty.
func (v value) blank() bool {
	if v.plain {
		return len(bytes.TrimSpace(v.data)) == 0
	}
	switch string(v.data) {
	case "", "null", `""`, "NaN", `"NaN"`:
		return true
	}
	return false
}

// json returns the value as JSON on one line, in *scratch if need be.
func (v value) json(scratch *[]byte) []byte {
	switch {
	case v.data == nil:
		return nil
	case v.plain, v.data[0] == 'N', v.data[len(v.data)-1] == 'y': // NaN and Infinity are no JSON
		*scratch = rawjson.AppendString((*scratch)[:0], v.data)
	case v.data[0] == '[', v.data[0] == '{':
		*scratch = rawjson.AppendCompact((*scratch)[:0], v.data)
	default:
		return v.data
	}
	return *scratch
}

// A selector picks a field by name or dotted path, or a run of columns. The
// zero selector picks nothing.
type selector struct {
	path   string
	dotted bool
	// first and count place a run.
	first, count int
	// width, if set, is that of the rows in which the run has count cells. In
	// other rows it makes up the difference.
	width int
	// names, if the run has any, find its cells wherever a record has them.
	names []string

	object  rawjson.Object
	scratch []byte
}

func byPath(path string) selector { return selector{path: path, dotted: strings.Contains(path, ".")} }

// pick returns a value that is valid as long as the row, until the next pick.
func (s *selector) pick(row *source.Row) value {
	if s.count != 0 {
		return s.join(row)
	}
	if s.path == "" {
		return value{}
	}
	if i := row.Fields.Index(s.path); i >= 0 {
		return value{row.Fields[i].Value, row.Plain}
	}
	if s.dotted {
		return s.descend(row.Fields, row.Plain, s.path)
	}
	return value{}
}

// descend follows path through objects, arrays and strings that hold JSON.
func (s *selector) descend(fields rawjson.Object, plain bool, path string) value {
	if i := fields.Index(path); i >= 0 {
		return value{data: fields[i].Value}
	}
	for dot, c := range path {
		if c != '.' {
			continue
		}
		if i := fields.Index(path[:dot]); i >= 0 {
			var inner []byte // a deeper level must not overwrite this one
			if len(path) == len(s.path) {
				inner = s.scratch
			}
			text := value{fields[i].Value, plain}.text(&inner)
			s.scratch = inner
			return s.enter(bytes.TrimSpace(text), path[dot+1:])
		}
	}
	return value{}
}

func (s *selector) enter(text []byte, path string) value {
	if s.object.Parse(text, nil) != nil {
		if s.object = s.object[:0]; rawjson.Check(text) != nil || text[0] != '[' {
			return value{}
		}
		s.indexElement(text, path)
	}
	return s.descend(s.object, false, path)
}

// indexElement makes s.object of the one element of array that path starts with.
func (s *selector) indexElement(array []byte, path string) {
	name, _, _ := strings.Cut(path, ".")
	wanted, err := strconv.Atoi(name)
	if err != nil {
		return
	}
	for element := range rawjson.Elements(array) {
		if wanted--; wanted == -1 {
			s.object = append(s.object, rawjson.Member{Name: []byte(name), Value: element})
			return
		}
	}
}

// join spells a run of columns as one flat board. An empty cell is the blank.
func (s *selector) join(row *source.Row) value {
	count := s.count
	if s.width != 0 {
		count += len(row.Fields) - s.width
	}
	if count <= 0 || len(row.Fields) == 0 {
		return value{}
	}
	text := s.scratch[:0]
	for i := range count {
		var cell []byte
		if at := s.first + i; s.names != nil {
			cell, _ = cellAt(row, at, s.names[i])
		} else if at < len(row.Fields) {
			cell = row.Fields[at].Value
		}
		if len(cell) == 1 && cell[0] != ' ' {
			text = append(text, cell[0], ',')
		} else if word := cellText(cell); len(word) > 0 {
			text = append(append(text, word...), ',')
		} else {
			text = append(text, "_,"...)
		}
	}
	s.scratch = text
	return value{text[:len(text)-1], true}
}

// cellAt returns the value of the named field, which is likely to be field i.
func cellAt(row *source.Row, i int, name string) (cell []byte, found bool) {
	if i >= len(row.Fields) || string(row.Fields[i].Name) != name {
		if i = row.Fields.Index(name); i < 0 {
			return nil, false
		}
	}
	return row.Fields[i].Value, true
}

// cellText strips a single cell of space and of JSON's quotes.
func cellText(cell []byte) []byte {
	if len(cell) >= 2 && cell[0] == '"' {
		cell = cell[1 : len(cell)-1]
	}
	return bytes.TrimSpace(cell)
}
