package outfile

import (
	"cmp"
	"errors"
	"io"

	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// start opens a file of rows for a new run.
func (f *File) start() error {
	j, err := f.config.newJournal(f.paths.journal, journalVersion)
	if err != nil {
		return err
	}
	return f.growFrom(j, position{})
}

// growFrom makes the output itself the target.
func (f *File) growFrom(j journal, from position) error {
	f.rows = newRowFile(f.paths.output, format(f.config.Format), j, from)
	f.rows.outdated = []string{f.paths.partJournal, f.paths.part, f.paths.finishedJournal}
	f.target = f.rows
	return checkWritable(f.paths)
}

// resume opens a file that has rows. If it is unfinished and its journal vouches for them all,
// the run goes on after the last. Otherwise, and to retry, the run revises them from the first.
func (f *File) resume(records producer.Source) error {
	if err := f.recoverRevision(); err != nil {
		return err
	}
	j, err := f.config.findJournal(f.paths)
	if err != nil {
		return err
	}
	if f.config.Retry || !j.unfinished {
		return f.revise(j)
	}
	switch vouched, err := f.vouchesForAll(j); {
	case err != nil:
		return err
	case !vouched:
		return f.revise(j)
	}
	return f.skipHeld(j, records)
}

func (f *File) heldRows(j journal) *heldRows {
	return openHeld(f.paths.output, format(f.config.Format), j)
}

// vouchesForAll reports whether an unfinished file's journal vouches for all its rows.
// After a power cut it may end before them. A row that differs from its entry is refused.
func (f *File) vouchesForAll(j journal) (bool, error) {
	held := f.heldRows(j)
	defer held.close()
	for held.next() {
		switch {
		case held.entry != nil && !held.entry.isOfRow(held.text):
			return false, refuse("row %d of %s is not what the run wrote; %s", held.number, f.config.Path, forceAdvice)
		case !held.vouched:
			return false, nil
		}
	}
	return true, held.err()
}

// skipHeld reads the records that the file answers, and checks that they are its own.
func (f *File) skipHeld(j journal, records producer.Source) error {
	held := f.heldRows(j)
	defer held.close()
	var record producer.Row
	for held.nextAnswer() {
		f.marks[held.entry.mark()]++
		if records == nil {
			continue
		}
		switch err := records.Read(&record); {
		case errors.Is(err, io.EOF), err == nil && !f.answers(held, &record):
			return f.otherInput(held)
		case err != nil:
			return err
		}
	}
	f.Header = held.columns
	if err := cmp.Or(held.err(), f.growFrom(j, held.end)); err != nil {
		return err
	}
	return f.rows.open() // which cuts off a part of a row, since the caller may read the file
}

func (f *File) otherInput(held *heldRows) error {
	return refuse("the input differs at row %d of %s from the one that it was begun with; %s", held.number, f.config.Path, forceAdvice)
}

// answers reports whether the entry of the row in hand is that of a record as it is read.
func (f *File) answers(held *heldRows, record *producer.Row) bool {
	var added write.Additions
	if f.config.Graded != nil {
		added = f.config.Graded(record)
	}
	if held.entry.mark().status() == solver.Invalid && added.Field != nil {
		// Earlier releases refused some replies while grading them, and noted such a record as an invalid one.
		record = &producer.Row{ID: record.ID, Note: record.Note, Invalid: "refused"}
	}
	var room [entrySize]byte
	return held.entry.sameRecord(held.hasher.appendEntry(room[:0], &held.journal, record, &added, 0))
}
