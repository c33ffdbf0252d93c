package dataset

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// CountRows counts the complete rows, up to most, in JSON Lines or CSV that a
// Writer wrote and that may be cut at any byte. Size is the length that holds
// them and the header; it is 0 if the header is cut.
func CountRows(r io.Reader, format string, most int64) (rows, size int64, err error) {
	isCSV := format == formatCSV
	if !isCSV && format != formatJSONLines && format != "" {
		return 0, 0, fmt.Errorf("the rows of %s output cannot be counted", format)
	}
	in := bufio.NewReaderSize(r, flushSize)
	if isCSV {
		if size, err = rowLength(in, isCSV); err != nil {
			return 0, 0, ignoreEOF(err)
		}
	}
	for ; rows < most; rows++ {
		length, err := rowLength(in, isCSV)
		if err != nil {
			return rows, size, ignoreEOF(err)
		}
		size += length
	}
	return rows, size, nil
}

// rowLength reads a row. One of CSV ends only where its quotes are closed.
func rowLength(in *bufio.Reader, isCSV bool) (length int64, err error) {
	for quotes := 0; ; {
		piece, err := in.ReadSlice('\n')
		if length += int64(len(piece)); isCSV {
			quotes += bytes.Count(piece, []byte{'"'})
		}
		if err == nil && quotes%2 == 0 {
			return length, nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return 0, err
		}
	}
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
