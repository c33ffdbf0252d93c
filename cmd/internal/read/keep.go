package read

import (
	"bytes"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/columnar"
	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/source"
)

// A Schema lists the fields of the first records of the input.
type Schema struct {
	// Names are as in kept records, and Titles as in a header, where they may be empty or repeated.
	Names, Titles []string
	// Parquet is the file, if the fields are its columns.
	Parquet *columnar.File
}

// schema has the header's columns, or else those of the first records.
func (f *file) schema() *Schema {
	names, titles := f.header.Names, f.header.Titles
	if names == nil && (f.Columns || !f.pipe) {
		defer f.explainWait().Stop()
		names = detect.NamesOf(f.rows.Peek(detect.SampleSize), f.decoder.Plan)
	}
	if titles == nil {
		titles = names
	}
	parquet, _ := f.rows.Source.(parquetRows)
	s := &Schema{slices.Clone(names), slices.Clone(titles), parquet.file}
	for i, name := range names {
		if field.IsResult([]byte(name)) {
			s.Names[i], s.Titles[i] = field.EarlierPrefix+name, field.EarlierPrefix+strings.TrimSpace(titles[i])
		}
	}
	return s
}

// appendKept encodes a row as a JSON object.
func appendKept(dst []byte, row *source.Row) []byte {
	dst = append(dst, '{')
	if row.Broken != nil {
		return append(rawjson.AppendString(append(dst, `"`+field.Rest+`":`...), row.Raw), '}')
	}
	for i, member := range row.Fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		name := member.Name
		if field.IsResult(name) {
			name = append([]byte(field.EarlierPrefix), name...)
		}
		dst = append(rawjson.AppendString(dst, name), ':')
		if row.Plain {
			dst = rawjson.AppendString(dst, member.Value)
		} else {
			dst = rawjson.AppendCompact(dst, member.Value)
		}
	}
	return append(dst, '}')
}

// unfold gives a row back the fields that CSV output put into one of its cells. A goal
// may be among them.
func unfold(row *source.Row, column string) {
	i := row.Fields.Index(column)
	if i < 0 || bytes.IndexByte(row.Fields[i].Value, '{') < 0 {
		return
	}
	var members rawjson.Object
	if members.Parse(field.Value{Data: row.Fields[i].Value, Plain: row.Plain}.Text(new([]byte)), nil) != nil {
		return
	}
	for _, member := range members {
		if v := (field.Value{Data: member.Value}); !v.Blank() {
			if row.Plain {
				member.Value = v.Text(new([]byte))
			}
			row.Fields = append(row.Fields, member)
		}
	}
}
