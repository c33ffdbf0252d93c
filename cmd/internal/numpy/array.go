// Package numpy reads .npy and .npz files as records of JSON values, and writes
// JSON lines as an .npz file. Neither holds more than a few rows in memory.
package numpy

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/fewest/fewest/internal/lazy"
)

// These start every .npy and every .npz file.
const (
	Magic    = "\x93NUMPY"
	ZipMagic = "PK\x03\x04"
)

const (
	// maxHeader is the longest header of the format's first version. Only structured arrays need more.
	maxHeader = 1<<16 + 16
	// maxRank is NumPy's own limit on dimensions.
	maxRank = 64
)

// An array is one of a file, of which only the header has been read.
type array struct {
	name string
	dtype
	shape   []int
	fortran bool
	// unreadable says why its values cannot be read, if they cannot.
	unreadable error

	open   func() (io.ReadCloser, error) // the whole .npy
	dataAt int64
}

// newArray reads the header of an .npy file of this size.
func newArray(name string, size int64, open func() (io.ReadCloser, error)) (*array, error) {
	a := &array{name: name, open: open}
	if err := a.readHeader(size); err != nil {
		return nil, a.blame(err)
	}
	return a, nil
}

func (a *array) blame(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("it is cut short") // so that it does not pass for the end of the rows
	}
	return fmt.Errorf("cannot read the NumPy array %.40q: %w", a.name, err)
}

var errHeader = errors.New("its header is damaged")

func (a *array) readHeader(size int64) (err error) {
	file, err := a.open()
	if err != nil {
		return err
	}
	defer file.Close()
	in := bufio.NewReaderSize(file, 16)
	start, err := in.Peek(12)
	if err != nil {
		return err
	}
	// The library would allocate whatever length the header claims.
	if a.dataAt = 10 + int64(binary.LittleEndian.Uint16(start[8:])); start[6] > 1 {
		a.dataAt = 12 + int64(binary.LittleEndian.Uint32(start[8:]))
	}
	if a.dataAt > min(size, maxHeader) {
		return errHeader
	}
	start[6] = min(start[6], 2) // version 3 differs only in the names of a structured array
	defer func() {
		if recover() != nil { // the library slices a header without looking
			err = errHeader
		}
	}()
	header, err := npy.NewReader(in)
	if err != nil {
		return errHeader
	}
	a.shape, a.fortran = header.Header.Descr.Shape, header.Header.Descr.Fortran
	if len(a.shape) > maxRank || slices.ContainsFunc(a.shape, func(n int) bool { return n < 0 }) {
		return errHeader
	}
	if a.dtype, a.unreadable = parseDtype(header.Header.Descr.Type); a.unreadable != nil {
		return nil
	}
	// A dimension of 0 does not excuse the others, which would still be counted through.
	claimed, counted := float64(a.size), 1.0
	for _, n := range a.shape {
		claimed, counted = claimed*float64(n), counted*float64(max(n, 1))
	}
	if held := size - a.dataAt; claimed > float64(held) || claimed == 0 && counted > math.MaxInt32 {
		return fmt.Errorf("its header claims %.0f values of %d bytes, but the file holds %d bytes", counted, a.size, held)
	}
	return nil
}

// product counts the values of a shape.
func product(shape []int) int {
	n := 1
	for _, length := range shape {
		n *= length
	}
	return n
}

// data opens the array at its first value.
func (a *array) data() (io.ReadCloser, error) {
	file, err := a.open()
	if err != nil {
		return nil, err
	}
	if _, err := io.CopyN(io.Discard, file, a.dataAt); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// A dtype is the type of an array's values.
type dtype struct {
	kind  byte // as NumPy has it: b, i, u, f, S or U
	size  int  // in bytes
	order binary.ByteOrder
}

var plainDtype = lazy.Regexp(`^['"]([<>|=]?)(b1|[iu][1248]|f[248]|[SU]\d{1,7})['"]$`)

func parseDtype(descr string) (dtype, error) {
	match := plainDtype().FindStringSubmatch(descr)
	switch {
	case strings.HasPrefix(descr, "["):
		return dtype{}, errors.New("it is a structured array; save its fields with numpy.savez(file, **{name: a[name] for name in a.dtype.names})")
	case strings.Contains(descr, "O"):
		return dtype{}, errors.New("it holds pickled Python objects, which fewest never runs; save it as numpy.array(a.tolist()), with one file for each shape of board")
	case match == nil:
		return dtype{}, fmt.Errorf("its type %.20s is not of numbers or strings", descr)
	}
	t := dtype{kind: match[2][0], order: binary.LittleEndian}
	t.size, _ = strconv.Atoi(match[2][1:]) // the pattern has checked it
	if t.kind == 'U' {
		t.size *= 4
	}
	if match[1] == ">" {
		t.order = binary.BigEndian
	}
	return t, nil
}

func (t dtype) isText() bool { return t.kind == 'S' || t.kind == 'U' }

// appendHeader appends the header of an array in C order.
func appendHeader(b []byte, descr string, shape []int) []byte {
	dict := fmt.Appendf(nil, "{'descr': '%s', 'fortran_order': False, 'shape': (", descr)
	for _, n := range shape {
		dict = fmt.Appendf(dict, "%d, ", n)
	}
	dict = append(dict, "), }"...)
	const before, alignment = len(Magic) + 4, 64
	dict = append(append(dict, bytes.Repeat([]byte{' '}, alignment-1-(before+len(dict))%alignment)...), '\n')
	return append(binary.LittleEndian.AppendUint16(append(b, Magic+"\x01\x00"...), uint16(len(dict))), dict...)
}
