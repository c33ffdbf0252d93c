package columnar

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/fewest/fewest/internal/dataset/internal/stream"
)

// These count bytes of JSON.
const (
	batchSize = 64 << 10
	groupSize = 32 << 20
)

type fileWriter = parquet.Writer //nolint:staticcheck // its successor panics on some maps, for which it seeks Go types

// A Writer makes a Parquet file of JSON objects. A column's type must suit its
// last value too, so the rows wait in a temporary file until all are known.
type Writer struct {
	out    io.Writer
	origin *File
	schema *schema
	spool  *stream.Spool
}

// A Plan is what is known of a file ahead of its rows.
type Plan struct {
	// Fields that only the rows name go between those Before and those After.
	Before, After []Field
	// Origin, if set, is the file from which the rows stem.
	Origin *File
}

// NewWriter returns a Writer that writes nothing to out before it is closed.
func NewWriter(out io.Writer, plan Plan) (*Writer, error) {
	spool, err := stream.NewSpool()
	return &Writer{out, plan.Origin, newSchema(plan.Before, plan.After), spool}, err
}

// Write takes whole lines of a JSON object each.
func (w *Writer) Write(lines []byte) (int, error) {
	for line := range bytes.Lines(lines) {
		if err := w.schema.observe(line); err != nil {
			return 0, err
		}
	}
	return w.spool.Write(lines)
}

// Close writes the file. It does not close the underlying writer.
func (w *Writer) Close() (err error) {
	defer func() { err = errors.Join(err, w.spool.Close()) }()
	fields := w.schema.fields()
	schema := parquet.NewSchema("schema", &group{parquet.Group{}, fields})
	options := []parquet.WriterOption{
		schema,
		// Every reader knows this compression, these pages and this encoding.
		parquet.Compression(&parquet.Snappy),
		parquet.DataPageVersion(1),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
		parquet.PageBufferSize(batchSize),
		parquet.DataPageStatistics(false),              // they would copy long strings into page headers
		parquet.CreatedBy("fewest", "1", "parquet-go"), // no real version, so that releases write the same bytes
	}
	for _, path := range schema.Columns() {
		if w.schema.byName[path[0]].long {
			options = append(options, parquet.SkipPageBounds(path...))
		}
	}
	file := parquet.NewWriter(w.out, options...)
	w.passOnNotes(file)
	if err := w.copyRows(file, fields); err != nil {
		return err
	}
	return file.Close()
}

// passOnNotes copies what pandas and Hugging Face note of their types. The notes
// of Arrow and Spark list every column, and would hide the new ones.
func (w *Writer) passOnNotes(file *fileWriter) {
	if w.origin == nil {
		return
	}
	for _, key := range [...]string{"huggingface", "pandas"} {
		if note, found := w.origin.file.Lookup(key); found {
			file.SetKeyValueMetadata(key, note)
		}
	}
}

func (w *Writer) copyRows(file *fileWriter, fields []parquet.Field) error {
	var p treeBuilder
	root := &node{form: object, children: p.fields(fields, 0, 0)}
	s := shredder{columns: make([][]parquet.Value, p.columns)}
	batches := bufio.NewScanner(w.spool.Content())
	batches.Buffer(make([]byte, batchSize), 1<<30)
	batches.Split(wholeLines)
	for inGroup := 0; batches.Scan(); {
		if err := writeBatch(file, &s, root, batches.Bytes()); err != nil {
			return err
		}
		if inGroup += len(batches.Bytes()); inGroup >= groupSize {
			if err := file.Flush(); err != nil {
				return err
			}
			inGroup = 0
		}
	}
	return batches.Err()
}

func wholeLines(data []byte, _ bool) (advance int, lines []byte, err error) {
	if end := bytes.LastIndexByte(data, '\n') + 1; end > 0 {
		return end, data[:end], nil
	}
	return 0, nil, nil
}

func writeBatch(file *fileWriter, s *shredder, root *node, lines []byte) error {
	s.reset()
	for line := range bytes.Lines(lines) {
		if !s.value(root, line, 0) {
			return fmt.Errorf("the row %.80q does not fit the columns made for it", line)
		}
	}
	for i, column := range file.ColumnWriters() {
		if _, err := column.WriteRowValues(s.columns[i]); err != nil {
			return err
		}
	}
	return nil
}
