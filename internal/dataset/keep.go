package dataset

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/columnar"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
)

const (
	// resultPrefix marks the fields that are added to a kept record.
	resultPrefix = "fewest_"
	// earlierPrefix moves the fields of an earlier run out of their way.
	earlierPrefix = "previous_"
	// restField holds what has no field or column of its own.
	restField = resultPrefix + "rest"
)

// isResultName reports whether some run of this program added the field.
func isResultName(name []byte) bool {
	for bytes.HasPrefix(name, []byte(earlierPrefix)) {
		name = name[len(earlierPrefix):]
	}
	return bytes.HasPrefix(name, []byte(resultPrefix))
}

// keptName returns the name under which an input field is written back.
func keptName(name string) string {
	if isResultName([]byte(name)) {
		return earlierPrefix + name
	}
	return name
}

// appendKept encodes a row as a JSON object.
func appendKept(dst []byte, row *source.Row) []byte {
	if dst = append(dst, '{'); row.Broken != nil {
		return append(rawjson.AppendString(append(dst, `"`+restField+`":`...), row.Raw), '}')
	}
	for i, field := range row.Fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		name := field.Name
		if isResultName(name) {
			name = append([]byte(earlierPrefix), name...)
		}
		dst = append(rawjson.AppendString(dst, name), ':')
		if row.Plain {
			dst = rawjson.AppendString(dst, field.Value)
		} else {
			dst = rawjson.AppendCompact(dst, field.Value)
		}
	}
	return append(dst, '}')
}

// restColumns finds restField among names, under any number of earlierPrefix.
func restColumns(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !strings.HasSuffix(name, restField) || !isResultName([]byte(name))
	})
}

// unfold gives a row back the fields that spill put into one of its cells. A goal
// may be among them.
func unfold(row *source.Row, column string) {
	i := row.Fields.Index(column)
	if i < 0 || bytes.IndexByte(row.Fields[i].Value, '{') < 0 {
		return
	}
	var members rawjson.Object
	if members.Parse(value{row.Fields[i].Value, row.Plain}.text(new([]byte)), nil) != nil {
		return
	}
	for _, member := range members {
		if v := (value{data: member.Value}); !v.blank() {
			if row.Plain {
				member.Value = v.text(new([]byte))
			}
			row.Fields = append(row.Fields, member)
		}
	}
}

// A Schema lists the fields of the first records of the input.
type Schema struct {
	names   []string       // as in kept records
	titles  []string       // as in a header, where they may be empty or repeated
	parquet *columnar.File // if the fields are its columns
}

// Names returns the fields that get a column, in order.
func (s *Schema) Names() []string { return slices.Clone(s.names) }

func schemaOf(r *reading) *Schema {
	s := &Schema{names: slices.Clone(r.names), titles: slices.Clone(r.titles), parquet: r.parquet}
	if s.titles == nil {
		s.titles = slices.Clone(s.names)
	}
	for i, name := range s.names {
		if s.names[i] = keptName(name); s.names[i] != name {
			s.titles[i] = earlierPrefix + strings.TrimSpace(s.titles[i])
		}
	}
	return s
}

// keptColumns fit kept records into the columns of a Schema.
type keptColumns struct {
	*Schema
	index   map[string]int
	members rawjson.Object

	// cells has the JSON of each column's value, and rest an object of the fields
	// that have no column. Either may be empty.
	cells [][]byte
	rest  []byte
}

func newKeptColumns(s *Schema) *keptColumns {
	k := &keptColumns{Schema: s, index: map[string]int{}, cells: make([][]byte, len(s.names))}
	for i, name := range s.names {
		k.index[name] = i
	}
	return k
}

// fit sets cells and rest, which then point into record.
func (k *keptColumns) fit(record []byte) error {
	clear(k.cells)
	if k.rest = k.rest[:0]; len(record) == 0 {
		return nil
	}
	if err := k.members.Parse(record, nil); err != nil {
		return err
	}
	for i, member := range k.members {
		column, found := i, i < len(k.names) && k.names[i] == string(member.Name)
		if !found {
			column, found = k.index[string(member.Name)]
		}
		switch {
		case found && k.cells[column] == nil:
			k.cells[column] = member.Value
		case string(member.Name) == restField:
			k.rest = append(k.rest, value{data: member.Value}.text(new([]byte))...)
		default:
			k.spill(member)
		}
	}
	return nil
}

func (k *keptColumns) spill(member rawjson.Member) {
	if len(k.rest) == 0 {
		k.rest = append(k.rest, '{')
	} else {
		k.rest[len(k.rest)-1] = ','
	}
	k.rest = append(append(append(rawjson.AppendString(k.rest, member.Name), ':'), member.Value...), '}')
}
