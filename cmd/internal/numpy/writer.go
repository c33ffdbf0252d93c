package numpy

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/stream"
)

// A Role says how a field's values become an array. Every array needs a value of one size for every row.
type Role uint8

// The roles.
const (
	// Exact values read back as they were. Numbers with gaps become floats with NaN,
	// and lists of different shapes become JSON text.
	Exact Role = iota
	// Padded values take -1, NaN, false or "" where a row has none, or has a shorter list.
	Padded
	// Boards are uint8: tiles, or the characters of other games in ASCII. They are padded with 0.
	Boards
)

// A Field is one that the caller knows of before the rows.
type Field struct {
	Name string
	Role Role
	// Example is JSON of the field's type, or null. Without one, a field that no row has is left out.
	Example string
}

// A Writer makes an .npz file of JSON objects, with an array for each field. An array's
// header has its type and shape, so the values wait in a temporary file until all are known.
type Writer struct {
	out     io.Writer
	spool   *stream.Spool
	fields  []*draft
	byName  map[string]*draft
	rows    int64
	waiting int   // the bytes that the fields hold in memory
	text    int64 // the bytes of all rows
	members rawjson.Object
	inRow   []*draft
}

// A draft is a field whose type is still open.
type draft struct {
	name string
	inference
	// values has, for each row with a value, the row's number, the value's length and its JSON.
	// Those before it are in these sections of the spool.
	values   []byte
	sections []io.Reader
	value    []byte // in the row in hand
}

// maxWaiting is how many bytes of values gather in memory.
const maxWaiting = 4 << 20

// NewWriter returns a Writer that writes nothing to out before it is closed. Fields that only the rows name are Exact.
func NewWriter(out io.Writer, fields []Field) (*Writer, error) {
	spool, err := stream.NewSpool()
	w := &Writer{out: out, spool: spool, byName: map[string]*draft{}}
	for _, f := range fields {
		d := w.field([]byte(f.Name))
		if d.role, d.wanted = f.Role, f.Example != ""; d.wanted && f.Example != "null" {
			d.leaves = kindOf([]byte(f.Example))
		}
	}
	return w, err
}

// pathless keeps a field's name from leading out of the folder into which somebody unpacks the archive.
var pathless = strings.NewReplacer("/", "_", `\`, "_", "\x00", "_")

func (w *Writer) field(name []byte) *draft {
	if bytes.ContainsAny(name, "/\\\x00") {
		name = []byte(pathless.Replace(string(name)))
	}
	d := w.byName[string(name)]
	if d == nil {
		d = &draft{name: string(name)}
		w.fields, w.byName[d.name] = append(w.fields, d), d
	}
	return d
}

// Write takes whole lines of a JSON object each.
func (w *Writer) Write(lines []byte) (int, error) {
	for line := range bytes.Lines(lines) {
		if err := w.members.Parse(line, nil); err != nil {
			return 0, err
		}
		w.inRow = w.inRow[:0]
		for _, member := range w.members {
			d := w.field(member.Name)
			d.value, w.inRow = member.Value, append(w.inRow, d) // the last of equal names counts
		}
		for _, d := range w.inRow {
			if d.value != nil && string(d.value) != "null" {
				d.observe(d.value)
				d.values = binary.AppendUvarint(binary.AppendUvarint(d.values, uint64(w.rows)), uint64(len(d.value)))
				d.values = append(d.values, d.value...)
			}
			d.value = nil
		}
		if len(w.fields) > maxArrays {
			return 0, fmt.Errorf("the rows have more than %d different fields; write Parquet or JSON Lines instead of .npz", maxArrays)
		}
		w.rows++
	}
	w.text += int64(len(lines))
	if w.waiting += len(lines); w.waiting > maxWaiting {
		return len(lines), w.spill()
	}
	return len(lines), nil
}

// spill moves the values from memory to the spool.
func (w *Writer) spill() error {
	for _, d := range w.fields {
		start := w.spool.Content().Size()
		if _, err := w.spool.Write(d.values); err != nil {
			return err
		}
		if len(d.values) > 0 {
			d.sections = append(d.sections, io.NewSectionReader(w.spool.Content(), start, int64(len(d.values))))
		}
		d.values = nil
	}
	w.waiting = 0
	return nil
}

// Close writes the file. It does not close the underlying writer.
func (w *Writer) Close() (err error) {
	defer func() { err = errors.Join(err, w.spool.Close()) }()
	archive := zip.NewWriter(w.out)
	archive.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	for _, d := range w.fields {
		if d.seen == 0 && !d.wanted {
			continue
		}
		// With no time in it, the same rows give the same bytes. The date is the format's first.
		member, err := archive.CreateHeader(&zip.FileHeader{Name: d.name + ".npy", Method: zip.Deflate, ModifiedDate: 1<<5 | 1}) //nolint:staticcheck // Modified would add a field
		if err != nil {
			return err
		}
		if err := w.writeArray(member, d); err != nil {
			return fmt.Errorf("field %.40q: %w", d.name, err)
		}
	}
	return archive.Close()
}

func (w *Writer) writeArray(member io.Writer, d *draft) error {
	layout := d.layout(w.rows)
	size := float64(layout.size)
	for _, n := range layout.shape {
		size *= float64(n)
	}
	if size > 16*maxRow || size*float64(w.rows) > max(16<<30, maxRatio*float64(w.text)) {
		return errors.New("padded to its longest value it would be enormous; write Parquet or JSON Lines instead of .npz")
	}
	out := bufio.NewWriterSize(member, 64<<10)
	_, _ = out.Write(appendHeader(nil, layout.descr(), append([]int{int(w.rows)}, layout.shape...))) // Flush reports a fault
	values := bufio.NewReader(io.MultiReader(append(d.sections, bytes.NewReader(d.values))...))
	empty, written := layout.emptyRow(), int64(0)
	row, value := bytes.Clone(empty), []byte(nil)
	for range d.seen {
		number, err := binary.ReadUvarint(values)
		length, lengthErr := binary.ReadUvarint(values)
		value = append(value[:0], make([]byte, length)...)
		if _, valueErr := io.ReadFull(values, value); err != nil || lengthErr != nil || valueErr != nil {
			return errors.Join(err, lengthErr, valueErr)
		}
		for ; written < int64(number); written++ {
			_, _ = out.Write(empty)
		}
		copy(row, empty)
		layout.put(row, value, 0)
		_, _ = out.Write(row)
		written++
	}
	for ; written < w.rows; written++ {
		_, _ = out.Write(empty)
	}
	return out.Flush()
}
