package outfile

import (
	"errors"
	"io"
	"os"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// An inPlace is a file of rows that grows under its own name.
type inPlace struct {
	*rowFile
	paths paths
	// fresh is the journal's header until the first row comes. Only then is an old
	// file emptied, so that a run that fails at its start costs the user nothing.
	fresh *header
	// created is set if there was no output before.
	created bool
	// canRetry is set if the command has --retry, for which a finished file keeps its journal.
	canRetry bool
}

func (f *File) openInPlace(config Config, p paths) (*inPlace, error) {
	t := &inPlace{paths: p, created: !exists(p.output), canRetry: len(config.Inputs) > 0}
	journal, err := os.OpenFile(p.journal, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, RefusalError{err}
	}
	t.rowFile = &rowFile{journal: journal, format: format(config.Format), entrySize: entrySize}
	if t.file, err = os.OpenFile(p.output, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		t.leave()
		return nil, RefusalError{err}
	}
	f.target, f.rows = t, t.rowFile
	return t, nil
}

// start opens a file of rows for a new run.
func (f *File) start(config Config, p paths) error {
	h, err := config.header(journalVersion)
	if err != nil {
		return err
	}
	t, err := f.openInPlace(config, p)
	if err == nil {
		t.fresh = &h
		t.expectHeader()
	}
	return err
}

// resume opens a file that has rows. If its journal vouches for them all, the run goes
// on after the last. Otherwise, and to retry, the run revises them from the first.
func (f *File) resume(config Config, p paths, records producer.Source) error {
	if err := recoverRevision(config, p); err != nil {
		return err
	}
	journal, err := config.findJournal(p)
	if err != nil {
		return err
	}
	if config.Retry || !journal.unfinished {
		return f.revise(config, p, journal)
	}
	switch vouched, err := vouchesForAll(config, journal); {
	case err != nil:
		return err
	case !vouched:
		return f.revise(config, p, journal)
	}
	t, err := f.openInPlace(config, p)
	if err != nil {
		return err
	}
	if err := f.skipHeld(config, journal, records); err != nil {
		t.leave()
		return err
	}
	return nil
}

// vouchesForAll reports whether an unfinished file's journal vouches for all its whole rows.
// After a power cut it may end before them. A row that differs from its entry is refused.
func vouchesForAll(config Config, journal foundJournal) (bool, error) {
	rows, err := openHeld(config.Path, format(config.Format), journal)
	if err != nil {
		return false, err
	}
	defer rows.close()
	for rows.next() && rows.whole {
		switch {
		case rows.entry != nil && !rows.entry.isOfRow(rows.text):
			return false, refuse("row %d of %s is not what the run wrote; %s", rows.number, config.Path, forceAdvice)
		case !rows.vouched:
			return false, nil
		}
	}
	return true, rows.err()
}

// skipHeld reads the records that the file answers, and checks that they are its own.
// Only then does it cut the file and the journal to the rows that both hold whole.
func (f *File) skipHeld(config Config, journal foundJournal, records producer.Source) error {
	rows, err := openHeld(config.Path, format(config.Format), journal)
	if err != nil {
		return err
	}
	defer rows.close()
	f.Held, f.rows.entrySize = map[solver.Status]int64{}, journal.entrySize()
	size, journalSize := int64(0), journal.entriesAt
	var record producer.Row
	for rows.next() && rows.whole {
		size, journalSize = size+int64(len(rows.text)), journalSize+int64(len(rows.entry))
		if rows.isHeader() {
			f.Header = rows.columns
			continue
		}
		f.rows.count(rows.entry.mark())
		f.Held[rows.entry.mark().status()]++
		if records == nil {
			continue
		}
		switch err := records.Read(&record); {
		case errors.Is(err, io.EOF), err == nil && !f.rows.hasher.answers(rows.entry, &record):
			return otherInput(config.Path, rows.number)
		case err != nil:
			return err
		}
	}
	if err := rows.err(); err != nil {
		return err
	}
	if size == 0 {
		f.rows.expectHeader()
	}
	return errors.Join(cut(f.rows.file, size), cut(f.rows.journal, journalSize))
}

func otherInput(path string, row int64) error {
	return refuse("the input differs at row %d of %s from the one that it was begun with; %s", row, path, forceAdvice)
}

// answers reports whether an entry is that of a record as it is read.
func (h *recordHasher) answers(e entry, record *producer.Row) bool {
	field := read.FieldsOf(record).Field
	if e.mark().status() == solver.Invalid && field != nil {
		// Grading refuses some replies, and such a row comes back as any invalid one does.
		record = &producer.Row{ID: record.ID, Note: record.Note, Invalid: "refused"}
	}
	return e.sameRecord(h.entryOf(record, field, 0))
}

func (t *inPlace) ensureBegun() error {
	if t.fresh == nil {
		return nil
	}
	if err := removeAll(t.paths.partJournal, t.paths.part, t.paths.finishedJournal); err != nil {
		return err
	}
	h := *t.fresh
	t.fresh = nil
	return t.begin(h)
}

func (t *inPlace) Write(rows []byte) (int, error) {
	if err := t.ensureBegun(); err != nil {
		return 0, err
	}
	return t.rowFile.Write(rows)
}

// commit has the rows on disk before the journal goes.
func (t *inPlace) commit() error {
	if err := errors.Join(t.ensureBegun(), t.close()); err != nil {
		return err
	}
	return markFinished(t.paths, t.canRetry && t.retryable > 0)
}

func (t *inPlace) abandon() {
	if t.fresh != nil {
		t.leave()
		return
	}
	_ = t.close()
}

// leave closes files that the run has not written, and removes those that it created.
func (t *inPlace) leave() {
	t.discard()
	if t.created {
		_ = os.Remove(t.paths.output)
	}
	if !hasBytes(t.paths.journal) {
		_ = os.Remove(t.paths.journal)
	}
}
