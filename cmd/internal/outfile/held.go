package outfile

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"os"
)

// heldRows reads the rows that a file holds, each with its entry.
type heldRows struct {
	// These describe the row in hand.
	number  int64 // from 1, a table's header included
	text    []byte
	whole   bool  // only the last row of a finished file can be cut short
	entry   entry // nil if the journal has none
	vouched bool
	end     position

	rowParser
	journal journal
	rows    *bufio.Scanner
	entries *bufio.Reader // nil once the journal has ended
	room    [entrySize]byte
	hasher  recordHasher
	ended   bool
	files   []*os.File
	openErr error
}

// openHeld leaves a failure to err, and then has no rows.
func openHeld(path string, f format, j journal) *heldRows {
	h := &heldRows{rowParser: rowParser{format: f}, journal: j}
	open := func(path string, from int64) io.Reader {
		file, err := os.Open(path)
		if err != nil {
			h.openErr, h.ended = RefusalError{err}, true
		}
		h.files = append(h.files, file)
		return io.NewSectionReader(file, from, math.MaxInt64)
	}
	if j.path != "" {
		h.entries = bufio.NewReader(open(j.path, j.entriesAt))
	}
	h.rows = bufio.NewScanner(open(path, 0))
	h.rows.Buffer(make([]byte, 64<<10), math.MaxInt)
	h.rows.Split(func(text []byte, atEnd bool) (int, []byte, error) {
		row, _ := f.cutRow(text)
		if h.whole = row != nil; !h.whole && atEnd && len(text) > 0 {
			row = text
		}
		return len(row), row, nil
	})
	return h
}

// next moves to the next row, and reports whether there is one.
//
// A power cut can leave zeros where the last blocks of an unfinished file or of
// its journal should be. Each of the two ends where its zeros begin.
func (h *heldRows) next() bool {
	if h.ended = h.ended || !h.rows.Scan(); h.ended {
		return false
	}
	h.text, h.entry = h.rows.Bytes(), h.nextEntry()
	written := h.whole && h.entry.isOfRow(h.text)
	if !written && h.journal.unfinished && (!h.whole || bytes.IndexByte(h.text, 0) >= 0) {
		h.ended = true
		return false
	}
	if bytes.HasSuffix(h.entry, []byte{0}) && (!written || h.zerosFollow()) {
		h.entry, h.entries, written = nil, nil, false
	}
	h.number++
	h.vouched = written && h.entry.mark()&unconfirmed == 0
	h.end = position{h.end.rows + int64(len(h.text)), h.end.entries + int64(len(h.entry))}
	if h.isHeader() {
		h.columns = h.format.cells(h.text)
	}
	return true
}

// nextAnswer is next, but passes over a table's header.
func (h *heldRows) nextAnswer() bool { return h.next() && (!h.isHeader() || h.next()) }

func (h *heldRows) nextEntry() entry {
	if h.entries == nil {
		return nil
	}
	e := h.room[:h.journal.entrySize()]
	if _, err := io.ReadFull(h.entries, e); err != nil {
		h.entries = nil
		return nil
	}
	return e
}

// zerosFollow reports whether the next entry has no mark, which only the first may lack.
func (h *heldRows) zerosFollow() bool {
	next, err := h.entries.Peek(1)
	return err == nil && next[0] == 0
}

func (h *heldRows) isHeader() bool { return h.number == 1 && h.format.isTable() }

// stays reports whether the row in hand stays as it is, whatever the run makes of its record.
func (h *heldRows) stays(retry bool) bool { return h.vouched && (!retry || h.entry.mark().final()) }

func (h *heldRows) err() error {
	if h.openErr != nil {
		return h.openErr
	}
	return h.rows.Err()
}

func (h *heldRows) close() {
	for _, file := range h.files {
		_ = file.Close() // it was only read
	}
}
