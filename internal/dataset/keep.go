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

// appendKept encodes a row as the members of a JSON object, each followed by a comma.
func appendKept(dst []byte, row *source.Row) []byte {
	if row.Broken != nil {
		dst = append(dst, `"`+restField+`":`...)
		return append(rawjson.AppendString(dst, row.Raw), ',')
	}
	for _, field := range row.Fields {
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
		dst = append(dst, ',')
	}
	return dst
}

// A Schema lists the fields of the first records of the input.
type Schema struct {
	names   []string       // as in kept records
	titles  []string       // as in a header, where they may be empty or repeated
	parquet *columnar.File // if the fields are its columns
}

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
