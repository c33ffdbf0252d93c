package columnar

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/stream"
)

const (
	// A page and a row group hold about this many bytes of JSON.
	pageSize, groupSize = 64 << 10, 12 << 20
	// maxFields bounds the columns, each of which has its buffers and a value in every row.
	// There can be more only if one record has that many.
	maxFields = 2000
	// maxInnerFields bounds the columns that the objects within rows may add. An
	// object with ever new names is a map, and is stored as JSON.
	maxInnerFields = 500
	// maxBounded is the longest value of a field whose least and greatest values are noted.
	// They are held whole, for every page in memory and for every row group in the footer.
	maxBounded = 1 << 10
)

// A Writer makes a Parquet file of JSON objects. A column's type must suit its
// last value too, so the rows wait in a temporary file until all are known.
type Writer struct {
	out    io.Writer
	origin *File
	spool  *stream.Spool

	fields     []*draft
	byName     map[string]*draft
	results    int // the number of fields that stay last
	spare      int // inner fields
	widest     int // the most members of a row
	members    rawjson.Object
	line, rest []byte
	trial      shredder
}

// A draft is a field whose type is still open.
type draft struct {
	inference
	origin *node  // its type in the input, until a value does not fit that
	value  []byte // in the row in hand
	long   bool   // set once a value is over maxBounded
}

// NewWriter returns a Writer that writes nothing to out before it is closed. The
// file has the kept fields, then any that only the rows name, and then the results,
// whose types must hold these values too. Origin, if set, has a field for each kept one.
func NewWriter(out io.Writer, kept []string, origin *File, results rawjson.Object) (*Writer, error) {
	spool, err := stream.NewSpool()
	w := &Writer{out: out, origin: origin, spool: spool, byName: map[string]*draft{}, spare: maxInnerFields}
	for _, result := range results {
		w.field(result.Name).observe(result.Value, &w.spare)
	}
	w.results = len(w.fields)
	if origin == nil && len(kept) > maxFields {
		kept = nil // the rows will name as many as there is room for
	}
	for i, name := range kept {
		if d := w.field([]byte(name)); origin != nil && d.origin == nil {
			d.origin = origin.root.children[i]
		}
	}
	return w, err
}

// field returns the field of this name, which it adds if need be.
func (w *Writer) field(name []byte) *draft {
	d := w.byName[string(name)]
	if d == nil {
		d = &draft{inference: inference{name: string(name)}}
		w.fields, w.byName[d.name] = slices.Insert(w.fields, len(w.fields)-w.results, d), d
	}
	return d
}

// Write takes whole lines of a JSON object each.
func (w *Writer) Write(lines []byte) (int, error) {
	spooled, at := 0, 0
	for line := range bytes.Lines(lines) {
		if err := w.members.Parse(line, nil); err != nil {
			return 0, err
		}
		if !w.makeRoom() {
			w.foldRest()
			if _, err := w.spool.Write(slices.Concat(lines[spooled:at], w.line)); err != nil {
				return 0, err
			}
			if err := w.members.Parse(w.line, nil); err != nil {
				return 0, err
			}
			spooled = at + len(line)
		}
		w.observe()
		at += len(line)
	}
	_, err := w.spool.Write(lines[spooled:])
	return len(lines), err
}

// makeRoom adds the new fields of the row in hand while there is room, and reports whether all have a column.
func (w *Writer) makeRoom() bool {
	w.widest = max(w.widest, len(w.members))
	if len(w.fields)+len(w.members) <= maxFields {
		return true
	}
	for _, member := range w.members {
		if w.byName[string(member.Name)] != nil {
			continue
		}
		if len(w.fields) >= max(maxFields, w.widest+w.results) && string(member.Name) != field.Rest {
			return false
		}
		w.field(member.Name)
	}
	return true
}

// foldRest sets line to the row in hand, with its fields that have no column in one string, as CSV has them.
func (w *Writer) foldRest() {
	w.line, w.rest = append(w.line[:0], '{'), append(w.rest[:0], '{')
	for _, member := range w.members {
		object := &w.line
		if w.byName[string(member.Name)] == nil {
			object = &w.rest
		}
		*object = append(append(append(rawjson.AppendString(*object, member.Name), ':'), member.Value...), ',')
	}
	w.rest[len(w.rest)-1] = '}'
	w.line = append(rawjson.AppendString(append(w.line, `"`+field.Rest+`":`...), w.rest), "}\n"...)
}

// observe widens the fields' types to hold the row in hand.
func (w *Writer) observe() {
	for _, member := range w.members {
		d := w.field(member.Name)
		d.observe(member.Value, &w.spare)
		d.value, d.long = member.Value, d.long || len(member.Value) > maxBounded
	}
	if w.origin == nil {
		return
	}
	for _, d := range w.fields {
		if d.origin != nil && !w.trial.value(d.origin, d.value, 0) {
			d.origin = nil
		}
		d.value = nil
	}
}

// Close writes the file. It does not close the underlying writer.
func (w *Writer) Close() (err error) {
	defer func() { err = errors.Join(err, w.spool.Close()) }()
	file := parquet.NewWriter(w.out, w.options()...)
	root := newTree(file.Schema())
	s := shredder{columns: make([][]parquet.Value, root.end)}
	batches := bufio.NewScanner(w.spool.Content())
	batches.Buffer(make([]byte, pageSize), 1<<30)
	batches.Split(wholeLines)
	for inGroup := 0; batches.Scan(); {
		for line := range bytes.Lines(batches.Bytes()) {
			if !s.value(root, line, 0) {
				return fmt.Errorf("the row %.80q does not fit the columns made for it", line)
			}
		}
		for i, column := range file.ColumnWriters() {
			if _, err := column.WriteRowValues(s.columns[i]); err != nil {
				return err
			}
			s.columns[i] = s.columns[i][:0]
		}
		inGroup += len(batches.Bytes())
		if inGroup >= groupSize {
			if err := file.Flush(); err != nil {
				return err
			}
			inGroup = 0
		}
	}
	if err := batches.Err(); err != nil {
		return err
	}
	return file.Close()
}

func wholeLines(data []byte, _ bool) (advance int, lines []byte, err error) {
	if end := bytes.LastIndexByte(data, '\n') + 1; end > 0 {
		return end, data[:end], nil
	}
	return 0, nil, nil
}

func (w *Writer) options() []parquet.WriterOption {
	root := group{Node: parquet.Group{}}
	for _, d := range w.fields {
		column := d.field()
		if d.origin != nil {
			column = d.origin.field
		}
		root.fields = append(root.fields, named{writable(column, d.long), d.name})
	}
	schema := parquet.NewSchema("schema", root)
	options := []parquet.WriterOption{
		schema,
		// Every reader knows this compression, these pages and this encoding.
		parquet.Compression(&parquet.Snappy),
		parquet.DataPageVersion(1),
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain),
		parquet.PageBufferSize(pageSize),
		parquet.DataPageStatistics(false),              // they would copy long strings into page headers
		parquet.CreatedBy("fewest", "1", "parquet-go"), // no real version, so that releases write the same bytes
	}
	if columns := len(schema.Columns()); columns > maxInnerFields {
		// By default each column takes 32 KiB for its pages, however few its values.
		options = append(options, parquet.ColumnPageBuffers(parquet.NewChunkBufferPool(max(groupSize/columns, 256))))
	}
	for _, path := range schema.Columns() {
		if w.byName[path[0]].long {
			options = append(options, parquet.SkipPageBounds(path...))
		}
	}
	if w.origin != nil {
		// Not the notes of Arrow and Spark, which list every column and would hide the new ones.
		for _, note := range w.origin.file.Metadata().KeyValueMetadata {
			if note.Key == "huggingface" || note.Key == "pandas" {
				options = append(options, parquet.KeyValueMetadata(note.Key, note.Value))
			}
		}
	}
	return options
}

// writable returns a field without the encoding and compression of its file,
// which the library can read but not always write.
func writable(f parquet.Field, long bool) parquet.Node {
	var n parquet.Node
	switch {
	case !f.Leaf():
		g := group{Node: f}
		for _, child := range f.Fields() {
			g.fields = append(g.fields, named{writable(child, long), child.Name()})
		}
		n = g
	case isAnnotated[*format.NullType](f):
		n = parquet.Leaf(nulls{parquet.Int32Type})
	case long:
		n = parquet.Leaf(unindexed{f.Type()})
	default:
		n = parquet.Leaf(f.Type())
	}
	if f.Optional() {
		n = parquet.Optional(n)
	} else if f.Repeated() {
		n = parquet.Repeated(n)
	}
	return parquet.FieldID(n, f.ID())
}

// nulls replaces the library's type for a column of them, to which it would give the physical type -1.
type nulls struct{ parquet.Type }

func (nulls) ConvertedType() *deprecated.ConvertedType { return nil }
func (nulls) LogicalType() *format.LogicalType {
	return &format.LogicalType{Value: new(format.NullType)}
}

// unindexed goes with SkipPageBounds. With that alone, the library's index would say
// that each page holds only empty strings, and a reader that trusts it would pass them over.
type unindexed struct{ parquet.Type }

func (u unindexed) NewColumnIndexer(int) parquet.ColumnIndexer { return u }
func (unindexed) Reset()                                       {}
func (unindexed) IndexPage(_, _ int64, _, _ parquet.Value)     {}
func (unindexed) ColumnIndex() format.ColumnIndex              { return format.ColumnIndex{} }
