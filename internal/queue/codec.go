package queue

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/fewest/fewest/solver"
)

// ErrMalformed means that a message's body does not follow the encoding.
var ErrMalformed = errors.New("the message is cut short or malformed")

// AppendNumber appends an unsigned varint.
func AppendNumber[N int | int64](b []byte, n N) []byte {
	return binary.AppendUvarint(b, uint64(n))
}

// AppendText appends a length and that many bytes.
func AppendText[T string | []byte](b []byte, text T) []byte {
	return append(AppendNumber(b, len(text)), text...)
}

// A Decoder reads a body without copying it. After a fault it reads zeros, so
// a caller checks Err once for each item.
type Decoder struct {
	data []byte
	at   int
	bad  bool
}

// NewDecoder returns a Decoder at the start of data.
func NewDecoder(data []byte) Decoder { return Decoder{data: data} }

// More reports whether anything is left to read.
func (d *Decoder) More() bool { return d.at < len(d.data) }

// Rest returns what is left to read.
func (d *Decoder) Rest() []byte { return d.data[d.at:] }

// Err returns ErrMalformed if any read has failed.
func (d *Decoder) Err() error {
	if d.bad {
		return ErrMalformed
	}
	return nil
}

func (d *Decoder) fail() { d.at, d.bad = len(d.data), true }

// Number reads what AppendNumber wrote: seven bits a byte, the lowest first, with
// the top bit set in all but the last. So ac 02 is 0x2c + 2<<7 = 300. Unlike
// binary.Uvarint it is inlined, and a row takes some twenty calls.
func (d *Decoder) Number() (n int64) {
	for shift := uint(0); shift < 63 && d.at < len(d.data); shift += 7 {
		b := d.data[d.at]
		d.at++
		n |= int64(b&0x7f) << shift
		if b < 0x80 {
			return n
		}
	}
	d.at, d.bad = len(d.data), true
	return 0
}

// Text reads what AppendText wrote. It returns nil for no bytes.
func (d *Decoder) Text() []byte {
	size := d.Number()
	if size == 0 {
		return nil
	}
	rest := d.Rest()
	if size > int64(len(rest)) {
		d.fail()
		return nil
	}
	d.at += int(size)
	return rest[:size:size]
}

// AppendInstance appends an instance without its Options, which go with its job or page.
func AppendInstance(b []byte, in *solver.Instance) []byte {
	limit := 0
	if moves, limited := in.Limit.Moves(); limited {
		limit = moves + 1
	}
	b = AppendNumber(AppendNumber(AppendNumber(b, int(in.Kind)), in.Rows), in.Cols)
	return AppendNumber(AppendText(AppendText(b, in.Cells), in.Goal), limit)
}

// Instance reads what AppendInstance wrote into an instance that has its Options.
// It does not check the game's rules.
func (d *Decoder) Instance(in *solver.Instance) {
	// Where speed matters, a board is small and has no goal, so each of its numbers is one byte.
	if b := d.Rest(); len(b) > 4 && b[0]|b[1]|b[2]|b[3] < 0x80 && b[3] > 0 {
		if end := 4 + int(b[3]); end+1 < len(b) && b[end] == 0 && b[end+1] < 0x80 {
			in.Kind, in.Rows, in.Cols, in.Limit = solver.Kind(b[0]), int(b[1]), int(b[2]), limitOf(int64(b[end+1]))
			in.Cells, in.Goal, d.at = b[4:end:end], nil, d.at+end+2
			return
		}
	}
	kind, rows, cols := d.Number(), d.Number(), d.Number()
	in.Cells, in.Goal = d.Text(), d.Text()
	limit := d.Number()
	if kind >= 1<<10 || max(rows, cols, limit) > math.MaxInt32 {
		d.fail()
		*in = solver.Instance{}
		return
	}
	if kind > math.MaxUint8 {
		in.SetOptions(in.Options().With(optionsInKind(kind)))
	}
	in.Kind, in.Rows, in.Cols, in.Limit = solver.Kind(kind), int(rows), int(cols), limitOf(limit)
}

func limitOf(number int64) solver.Limit {
	if number == 0 {
		return solver.Limit{}
	}
	return solver.AtMost(int(number - 1))
}

// A Task is one item of a chunk: AppendNumber of the index, AppendText of the
// id, and AppendInstance.
type Task struct {
	Index int64
	ID    []byte // JSON, for logs only
	solver.Instance
}

// Task reads one item of a chunk.
func (d *Decoder) Task(t *Task) {
	t.Index, t.ID = d.Number(), d.Text()
	d.Instance(&t.Instance)
}

// Split cuts a chunk into its tasks' encodings.
func Split(chunk []byte) (tasks [][]byte, err error) {
	d := NewDecoder(chunk)
	for task := new(Task); d.More(); {
		start := d.at
		d.Task(task)
		tasks = append(tasks, chunk[start:d.at])
	}
	return tasks, d.Err()
}
