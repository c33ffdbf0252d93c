package outfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"

	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
)

// A format is one whose files can be cut into rows, and so resumed.
type format string

// isTable reports whether the first row is a header, and cells may be quoted.
func (f format) isTable() bool { return f == write.CSV || f == write.TSV }

// cutRow returns the first row with its line break, or nil if that is cut
// short, and the rest. A row of a table ends only where its quotes are closed.
func (f format) cutRow(text []byte) (row, rest []byte) {
	for end, quotes := 0, 0; ; {
		line := bytes.IndexByte(text[end:], '\n') + 1
		if line == 0 {
			return nil, text
		}
		if f.isTable() {
			quotes += bytes.Count(text[end:end+line], []byte{'"'})
		}
		end += line
		if quotes%2 == 0 {
			return text[:end], text[end:]
		}
	}
}

// A position is the end of a row in its file, and of its entry among those of the journal.
type position struct{ rows, entries int64 }

// A rowFile writes a file of rows and its journal. It touches neither before its
// first row, so that a run that fails at its start costs the user nothing.
type rowFile struct {
	path    string
	format  format
	journal journal
	from    position // what lies before it stays, and the rest is written over
	// outdated lists the files to remove before anything is written.
	outdated []string
	hasher   recordHasher
	pending  []byte // the entries whose rows are yet to come

	rows, entries *os.File // nil until they are opened
}

func newRowFile(path string, f format, j journal, from position) *rowFile {
	r := &rowFile{path: path, format: f, journal: j, from: from}
	if f.isTable() && from.rows == 0 {
		r.pending = make([]byte, j.entrySize()) // the header answers no record
	}
	return r
}

// open opens the files, unless that is done. A new journal is on disk first,
// so that not even a power cut leaves a part of the new rows without it.
func (r *rowFile) open() (err error) {
	if r.entries != nil {
		return nil
	}
	if err := removeAll(r.outdated...); err != nil {
		return err
	}
	if r.entries, err = openAt(r.journal.path, r.journal.entriesAt+r.from.entries); err != nil {
		return err
	}
	if r.journal.entriesAt == 0 {
		if err := errors.Join(json.NewEncoder(r.entries).Encode(r.journal), syncFile(r.entries), syncName(r.journal.path)); err != nil {
			return err
		}
	}
	r.rows, err = openAt(r.path, r.from.rows)
	return err
}

func (r *rowFile) note(record *producer.Row, added *write.Additions, m mark) {
	r.pending = r.hasher.appendEntry(r.pending, &r.journal, record, added, m)
}

// pendingEntry returns the entry of a row that is yet to come, counted from 0.
func (r *rowFile) pendingEntry(row int) entry {
	size := r.journal.entrySize()
	return r.pending[row*size:][:size]
}

// Write takes whole rows that have been noted. The journal goes first, so that
// it covers every row in the file even if the process is killed in between.
func (r *rowFile) Write(rows []byte) (int, error) {
	if err := r.open(); err != nil {
		return 0, err
	}
	count := 0
	for row, rest := r.format.cutRow(rows); row != nil; row, rest = r.format.cutRow(rest) {
		r.pendingEntry(count).setRow(row)
		count++
	}
	size := count * r.journal.entrySize()
	_, err := r.entries.Write(r.pending[:size])
	r.pending = r.pending[:copy(r.pending, r.pending[size:])]
	if err != nil {
		return 0, err
	}
	return r.rows.Write(rows)
}

// commit returns once both files are on disk.
func (r *rowFile) commit() error {
	return errors.Join(r.open(), closeSynced(r.rows), closeSynced(r.entries))
}

func (r *rowFile) abandon() {
	_ = closeSynced(r.rows) // they may not be open
	_ = closeSynced(r.entries)
}
