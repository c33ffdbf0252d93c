package outfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"os"

	"github.com/zeebo/xxh3"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// After its header, a journal has an entry for each row of its file. An entry vouches
// that fewest wrote this very row, for this very record, under the header's options.
// It holds a mark, two bytes of the row's hash, and three of the record's.
type entry []byte

const (
	rowHashAt    = 1
	recordHashAt = 3
	entrySize    = 6
)

// A mark is a row's status, which is 0 for a table's header, and two flags.
type mark byte

const (
	// incomplete marks a row that lacks a field because a further search gave up.
	incomplete mark = 0x80 >> iota
	// unconfirmed marks a row that was taken over from a file without a journal. Its entry vouches for nothing.
	unconfirmed
)

func markOf(status solver.Status, isIncomplete bool) mark {
	if isIncomplete {
		return mark(status) | incomplete
	}
	return mark(status)
}

func (m mark) status() solver.Status { return solver.Status(m &^ (incomplete | unconfirmed)) }

// final reports whether no other run could give a better row.
func (m mark) final() bool { return m == mark(m.status()) && !isUnproved(m.status()) }

func isUnproved(status solver.Status) bool { return status == solver.GaveUp || status == solver.Failed }

func (e entry) mark() mark { return mark(e[0]) }

func rowHash(row []byte) uint16 { return uint16(xxh3.Hash(row)) }

func (e entry) isOfRow(row []byte) bool {
	return e != nil && binary.LittleEndian.Uint16(e[rowHashAt:]) == rowHash(row)
}

// sameRecord reports whether two entries are of one record, as far as they tell.
func (e entry) sameRecord(other entry) bool {
	return bytes.HasPrefix(other[recordHashAt:], e[recordHashAt:])
}

// A recordHasher makes the entries of records. They lack the hash of the row.
type recordHasher struct {
	text  []byte
	entry [entrySize]byte
}

// entryOf returns an entry that is valid until the next call.
func (h *recordHasher) entryOf(r *producer.Row, field []byte, m mark) entry {
	h.text = appendRecord(h.text[:0], r, field)
	hash := xxh3.Hash(h.text)
	h.entry = [entrySize]byte{byte(m), 0, 0, byte(hash), byte(hash >> 8), byte(hash >> 16)}
	return h.entry[:]
}

// A rowFile writes a file of rows and its journal.
type rowFile struct {
	file, journal *os.File
	format        format
	entrySize     int
	hasher        recordHasher
	pending       []byte // the entries whose rows are yet to come

	// These count the file's rows that are not final, and those of them that are incomplete.
	retryable, incomplete int64
}

// begin empties the file, and the journal but for its header. The journal is on disk
// first, so that not even a power cut leaves a part of the new rows without it.
func (r *rowFile) begin(h header) error {
	err := cut(r.journal, 0)
	if err == nil {
		err = errors.Join(json.NewEncoder(r.journal).Encode(h), syncFile(r.journal), syncName(r.journal.Name()))
	}
	if err != nil {
		return err
	}
	return cut(r.file, 0)
}

// expectHeader adds the entry of a table's first row, which answers no record.
func (r *rowFile) expectHeader() {
	if r.format.isTable() {
		r.pending = make([]byte, r.entrySize)
	}
}

func (r *rowFile) note(record *producer.Row, field []byte, m mark) {
	r.pending = append(r.pending, r.hasher.entryOf(record, field, m)[:r.entrySize]...)
}

// pendingEntry returns the entry of a row that is yet to come, counted from 0.
func (r *rowFile) pendingEntry(row int) entry { return r.pending[row*r.entrySize:][:r.entrySize] }

func (r *rowFile) count(m mark) {
	if !m.final() {
		r.retryable++
	}
	if m&incomplete != 0 {
		r.incomplete++
	}
}

// Write takes whole rows that have been noted. The journal goes first, so that
// it covers every row in the file even if the process is killed in between.
func (r *rowFile) Write(rows []byte) (int, error) {
	count := 0
	for row := range r.format.rows(rows) {
		e := r.pendingEntry(count)
		binary.LittleEndian.PutUint16(e[rowHashAt:], rowHash(row))
		r.count(e.mark())
		count++
	}
	_, err := r.journal.Write(r.pending[:count*r.entrySize])
	r.pending = r.pending[:copy(r.pending, r.pending[count*r.entrySize:])]
	if err != nil {
		return 0, err
	}
	return r.file.Write(rows)
}

// close returns once both files are on disk.
func (r *rowFile) close() error {
	return errors.Join(syncFile(r.file), syncFile(r.journal), r.file.Close(), r.journal.Close())
}

// discard closes files whose content no longer counts, or has not changed.
func (r *rowFile) discard() {
	_ = r.file.Close()
	_ = r.journal.Close()
}

// markFinished takes away the journal that marks an output as unfinished. With keep,
// it stays under a hidden name, to vouch for the rows when they are retried.
func markFinished(p paths, keep bool) error {
	if keep && hasBytes(p.journal) {
		return rename(p.journal, p.finishedJournal)
	}
	if !keep {
		if err := removeAll(p.finishedJournal); err != nil {
			return err
		}
	}
	return errors.Join(removeAll(p.journal), syncName(p.journal))
}
