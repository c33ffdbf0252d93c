package columnar

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// widen returns a view of the file in which each column of 32-bit integers has 64.
//
// DuckDB takes the differences between such integers in 64 bits, so they can need
// 33, which the library misreads without a word. Pages of differences are alike
// for both widths. Read as 64 bits and cut to 32, those of every writer come out right.
func widen(file *parquet.File) (*parquet.File, error) {
	metadata := *file.Metadata()
	metadata.Schema = slices.Clone(metadata.Schema)
	for i, element := range metadata.Schema {
		if element.Type.Valid && element.Type.V == format.Int32 {
			metadata.Schema[i] = format.SchemaElement{Type: thrift.New(format.Int64), Name: element.Name, RepetitionType: element.RepetitionType}
		}
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &metadata)
	if err != nil {
		return nil, err
	}
	footer = append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), Magic...)
	return openFile(refooted{file, bytes.NewReader(footer)}, file.Size()+int64(len(footer)))
}

// A refooted file has a second footer after its own.
type refooted struct {
	file   *parquet.File
	footer io.ReaderAt
}

func (r refooted) ReadAt(p []byte, offset int64) (n int, err error) {
	own := r.file.Size()
	if offset < own {
		if n, err = r.file.ReadAt(p[:min(int64(len(p)), own-offset)], offset); err != nil || n == len(p) {
			return n, err
		}
	}
	more, err := r.footer.ReadAt(p[n:], max(offset-own, 0))
	return n + more, err
}

// narrow cuts values of the wide view to 32 bits.
func narrow(values []parquet.Value) {
	for i, v := range values {
		if !v.IsNull() {
			values[i] = parquet.Int32Value(v.Int32()).Level(v.RepetitionLevel(), v.DefinitionLevel(), v.Column())
		}
	}
}
