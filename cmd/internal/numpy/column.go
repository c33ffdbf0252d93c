package numpy

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/fewest/fewest/cmd/internal/read/stream"
)

// A column yields one field of each record: the next row of an array, or the whole array every time.
type column struct {
	*array
	field   []byte // its name
	speller *speller
	rows    io.Reader // nil if the value is constant
	row     []byte
	value   []byte // JSON
	closers []io.Closer
}

// maxRow bounds the bytes of one record in all arrays. Their JSON is then about as long as any record may be.
const maxRow = 4 << 20

// rowSize returns the bytes that one record takes of the array. An empty string counts as one.
func (a *array) rowSize(constant bool) int {
	if constant {
		return max(a.size, 1) * product(a.shape)
	}
	return max(a.size, 1) * product(a.shape[1:])
}

// openColumn opens an array. Boards says that its rows, or if it is constant the whole, are boards.
func (a *array) openColumn(constant, boards bool) (_ *column, err error) {
	if a.rowSize(constant) > maxRow {
		return nil, a.blame(fmt.Errorf("one record of it is over %d MiB", maxRow>>20))
	}
	shape := a.shape
	if !constant {
		shape = shape[1:]
	}
	c := &column{array: a, field: []byte(a.name), speller: newSpeller(a.dtype, shape, a.fortran), row: make([]byte, a.size*product(shape))}
	if boards {
		c.speller.expectBoards()
	}
	data, err := a.data()
	if err != nil {
		return nil, a.blame(err)
	}
	c.rows, c.closers = bufio.NewReader(data), []io.Closer{data}
	switch {
	case constant:
		err = errors.Join(c.next(), c.finish())
		c.rows = nil
	case a.fortran && len(c.row) > a.size:
		err = c.transpose()
	}
	if err != nil {
		_ = c.close() // the first failure is the one to report
		return nil, err
	}
	return c, nil
}

// next sets value to the next record's.
func (c *column) next() error {
	if c.rows == nil {
		return nil
	}
	if _, err := io.ReadFull(c.rows, c.row); err != nil {
		return c.blame(err)
	}
	c.value = c.speller.append(c.value[:0], c.row)
	return nil
}

// finish reads past the last row. That makes an archive compare its checksum, and
// finds the further arrays that numpy.save appends if it is called twice on one open file.
func (c *column) finish() error {
	if c.rows == nil {
		return nil
	}
	switch _, err := io.ReadFull(c.rows, make([]byte, 1)); {
	case err == nil:
		return c.blame(errors.New("more bytes follow its last value; join several arrays with numpy.concatenate"))
	case !errors.Is(err, io.EOF):
		return c.blame(err)
	}
	return nil
}

func (c *column) close() (err error) {
	for _, closer := range c.closers {
		err = errors.Join(err, closer.Close())
	}
	c.closers = nil
	return err
}

// transpose makes rows of an array in Fortran order, which stores the first value of
// every row, then the second of every row, and so on. It must be read at random.
func (c *column) transpose() error {
	spool, err := stream.NewSpool()
	if err != nil {
		return err
	}
	c.closers = append(c.closers, spool)
	if _, err := io.CopyN(spool, c.rows, int64(c.shape[0])*int64(len(c.row))); err != nil {
		return c.blame(err)
	}
	err = c.finish()
	c.rows = &transposer{data: spool.Content(), count: c.shape[0], size: c.size, rowSize: len(c.row)}
	return err
}

// A transposer yields the rows of an array in Fortran order, a block of them at a time.
type transposer struct {
	data                 io.ReaderAt
	count, size, rowSize int // the rows, and the bytes of a value and of a row
	done                 int // rows
	block, unread, strip []byte
}

func (t *transposer) Read(p []byte) (int, error) {
	if len(t.unread) == 0 {
		if err := t.fill(); err != nil {
			return 0, err
		}
	}
	n := copy(p, t.unread)
	t.unread = t.unread[n:]
	return n, nil
}

func (t *transposer) fill() error {
	const blockSize = 64 << 10
	rows := min(max(blockSize/t.rowSize, 1), t.count-t.done)
	if rows == 0 {
		return io.EOF
	}
	if t.block == nil {
		t.block, t.strip = make([]byte, rows*t.rowSize), make([]byte, rows*t.size)
	}
	for at := 0; at < t.rowSize; at += t.size {
		if _, err := t.data.ReadAt(t.strip[:rows*t.size], int64(at)*int64(t.count)+int64(t.done)*int64(t.size)); err != nil {
			return err
		}
		for row := range rows {
			copy(t.block[row*t.rowSize+at:], t.strip[row*t.size:][:t.size])
		}
	}
	t.done, t.unread = t.done+rows, t.block[:rows*t.rowSize]
	return nil
}
