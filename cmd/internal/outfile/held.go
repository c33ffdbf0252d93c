package outfile

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"os"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// heldRows reads the rows that a file holds, each with its entry.
type heldRows struct {
	// These describe the row in hand.
	number  int64 // from 1, a table's header included
	text    []byte
	whole   bool  // only the last row can be cut short
	entry   entry // nil if the journal has none
	vouched bool

	rowParser
	rows    *bufio.Scanner
	entries *bufio.Reader // nil once the journal has ended
	journal foundJournal
	room    [entrySize]byte
	ended   bool
	files   []*os.File
}

func openHeld(path string, f format, journal foundJournal) (*heldRows, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, RefusalError{err}
	}
	h := &heldRows{rowParser: rowParser{format: f}, rows: f.scanner(file), journal: journal, files: []*os.File{file}}
	if journal.path == "" {
		return h, nil
	}
	if file, err = os.Open(journal.path); err != nil {
		h.close()
		return nil, RefusalError{err}
	}
	h.files, h.entries = append(h.files, file), bufio.NewReader(io.NewSectionReader(file, journal.entriesAt, math.MaxInt64))
	return h, nil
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
	h.whole = h.format.whole(h.text)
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
	if h.isHeader() {
		h.columns = h.format.cells(h.text)
	}
	return true
}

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

func (h *heldRows) err() error { return h.rows.Err() }

func (h *heldRows) close() {
	for _, file := range h.files {
		_ = file.Close() // it was only read
	}
}

// Earlier tells a run what it can spare itself, given the rows that it revises.
type Earlier struct {
	rows   *heldRows
	retry  bool
	hasher recordHasher
}

// A Recollection is what an earlier row is known to say of a record.
type Recollection struct {
	// Stays is set if the file keeps the earlier row, whichever row the run writes for the record.
	Stays bool
	// LowerBound is a proved bound of this very instance, or 0.
	LowerBound int
	// FoundMoves is in the run's notation. Nothing vouches for it, so it must be played first.
	FoundMoves string
}

// Recall takes each record of the run in order. It leaves faults of the file
// to the revision, which reads the same rows.
//
// A bound from another board would make a longer solution pass for the shortest, and a
// file may have outlived its input. So only a bound that is vouched for is passed on.
func (e *Earlier) Recall(record *producer.Row) Recollection {
	h := e.rows
	if !h.next() || h.isHeader() && !h.next() || !h.whole {
		return Recollection{}
	}
	vouched := h.vouched && e.hasher.answers(h.entry, record)
	if vouched && h.stays(e.retry) {
		return Recollection{Stays: true}
	}
	row := h.parse(h.text)
	if row.status != solver.GaveUp {
		return Recollection{}
	}
	known := Recollection{FoundMoves: row.text("found_moves")}
	if bound := row.number("lower_bound"); vouched || hasChecksum(row.text("error"), &record.Instance, bound) {
		known.LowerBound = bound
	}
	return known
}
