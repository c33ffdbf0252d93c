package arrow_test

import (
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/file"
	"github.com/apache/arrow-go/v18/parquet/schema"
)

// A column is a leaf of a file, as Arrow reads it.
type column struct {
	path, kind string
	values     []string // each as repetition/definition/value
}

func readColumns(path string) (columns []column, err error) {
	defer func() {
		if cause := recover(); cause != nil { // as on a type that it does not know
			err = fmt.Errorf("%v", cause)
		}
	}()
	r, err := file.OpenParquetFile(path, false)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	for i := range r.MetaData().Schema.NumColumns() {
		leaf := r.MetaData().Schema.Column(i)
		c := column{path: leaf.Path(), kind: kindOf(leaf)}
		for group := range r.NumRowGroups() {
			chunk, err := r.RowGroup(group).Column(i)
			if err != nil {
				return nil, err
			}
			if err := c.read(chunk); err != nil {
				return nil, fmt.Errorf("%s: %w", c.path, err)
			}
		}
		columns = append(columns, c)
	}
	return columns, nil
}

// kindOf spells a type. An integer is the same with or without the mark that it is
// signed, and a timestamp with the old mark or the new.
func kindOf(leaf *schema.Column) string {
	logical := leaf.LogicalType()
	if n, ok := logical.(schema.IntLogicalType); ok && n.IsSigned() && n.BitWidth() >= 32 {
		logical = schema.NoLogicalType{}
	}
	kind, _, _ := strings.Cut(fmt.Sprint(leaf.PhysicalType(), " ", logical), ", is_from_converted_type")
	return kind
}

func (c *column) read(chunk file.ColumnChunkReader) error {
	switch r := chunk.(type) {
	case *file.BooleanColumnChunkReader:
		return readChunk(c, r, r.ReadBatch)
	case *file.Int32ColumnChunkReader:
		return readChunk(c, r, r.ReadBatch)
	case *file.Int64ColumnChunkReader:
		return readChunk(c, r, r.ReadBatch)
	case *file.Int96ColumnChunkReader:
		return readChunk(c, r, r.ReadBatch)
	case *file.Float32ColumnChunkReader:
		return readChunk(c, r, r.ReadBatch)
	case *file.Float64ColumnChunkReader:
		return readChunk(c, r, r.ReadBatch)
	case *file.ByteArrayColumnChunkReader:
		return readChunk(c, r, r.ReadBatch)
	case *file.FixedLenByteArrayColumnChunkReader:
		return readChunk(c, r, r.ReadBatch)
	}
	return fmt.Errorf("%T is no known reader", chunk)
}

func readChunk[T parquet.ColumnTypes](c *column, chunk file.ColumnChunkReader, batch func(int64, []T, []int16, []int16) (int64, int, error)) error {
	for chunk.HasNext() {
		var value [1]T
		var definition, repetition [1]int16
		_, present, err := batch(1, value[:], definition[:], repetition[:])
		if err != nil {
			return err
		}
		text := fmt.Sprintf("%d/%d/", repetition[0], definition[0])
		if present > 0 {
			text += c.spell(value[0])
		}
		c.values = append(c.values, text)
	}
	return chunk.Err()
}

func (c *column) spell(value any) string {
	switch raw := value.(type) {
	case parquet.Int96:
		return fmt.Sprintf("%x", raw[:]) // its String would round
	case parquet.FixedLenByteArray:
		if strings.HasSuffix(c.kind, "Float16") {
			return float16.FromLEBytes(raw).String() // one NaN is as good as another
		}
	}
	return fmt.Sprint(value)
}
