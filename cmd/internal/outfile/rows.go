package outfile

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"math"
)

// A format is one whose files can be cut into rows, and so resumed.
type format string

const (
	jsonLines format = "jsonl"
	csv       format = "csv"
	tsv       format = "tsv"
)

// isTable reports whether the first row is a header, and cells may be quoted.
func (f format) isTable() bool { return f != jsonLines }

// rowLength returns the length of the first row with its line break, or 0 if
// it is cut short. A row of a table ends only where its quotes are closed.
func (f format) rowLength(text []byte) int {
	for end, quotes := 0, 0; ; {
		line := bytes.IndexByte(text[end:], '\n') + 1
		if line == 0 {
			return 0
		}
		if f.isTable() {
			quotes += bytes.Count(text[end:end+line], []byte{'"'})
		}
		end += line
		if quotes%2 == 0 {
			return end
		}
	}
}

func (f format) whole(row []byte) bool { return f.rowLength(row) > 0 }

// rows yields the whole rows of text.
func (f format) rows(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for {
			n := f.rowLength(text)
			if n == 0 || !yield(text[:n]) {
				return
			}
			text = text[n:]
		}
	}
}

// scanner yields the rows of a file, of which the last may not be whole.
func (f format) scanner(file io.Reader) *bufio.Scanner {
	rows := bufio.NewScanner(file)
	rows.Buffer(make([]byte, 64<<10), math.MaxInt)
	rows.Split(func(text []byte, atEnd bool) (int, []byte, error) {
		n := f.rowLength(text)
		if n == 0 && atEnd {
			n = len(text)
		}
		if n == 0 {
			return 0, nil, nil
		}
		return n, text[:n], nil
	})
	return rows
}
