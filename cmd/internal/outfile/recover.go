package outfile

import (
	"bufio"
	"errors"
	"os"
)

// recoverRevision puts the rows of a revision that did not finish, if there is one, into
// the output. It can itself be cut off at any point, and then be called again.
func recoverRevision(config Config, p paths) error {
	if !hasBytes(p.partJournal) {
		return nil
	}
	if exists(p.part) {
		if err := fillPart(config, p); err != nil {
			return err
		}
	}
	return replaceByPart(p)
}

// fillPart cuts the part to the rows that its journal covers, and adds the output's from there on.
func fillPart(config Config, p paths) (err error) {
	partJournal, err := config.readJournal(p.partJournal, true)
	if err != nil {
		return err
	}
	journal, err := config.findJournal(p)
	if err != nil {
		return err
	}
	revised, err := openHeld(p.part, format(config.Format), partJournal)
	if err != nil {
		return err
	}
	defer revised.close()
	held, err := openHeld(p.output, format(config.Format), journal)
	if err != nil {
		return err
	}
	defer held.close()

	size, journalSize := int64(0), partJournal.entriesAt
	for revised.next() && revised.entry.isOfRow(revised.text) {
		size, journalSize = size+int64(len(revised.text)), journalSize+int64(len(revised.entry))
		// A part that is longer than the output is of a run that had rows still to add.
		if longer := !held.next() || !held.whole; longer && !journal.unfinished {
			if err := os.WriteFile(p.journal, nil, 0o666); err != nil {
				return err
			}
			journal.unfinished = true
		}
	}
	if err := revised.err(); err != nil {
		return err
	}
	part := new(rowFile)
	defer part.discard()
	if part.file, err = os.OpenFile(p.part, os.O_WRONLY, 0); err != nil {
		return err
	}
	if part.journal, err = os.OpenFile(p.partJournal, os.O_WRONLY, 0); err != nil {
		return err
	}
	if err := errors.Join(cut(part.file, size), cut(part.journal, journalSize)); err != nil {
		return err
	}
	rows, entries := bufio.NewWriter(part.file), bufio.NewWriter(part.journal)
	for held.next() {
		_, _ = rows.Write(held.text) // Flush reports a fault
		_, _ = entries.Write(held.entry)
	}
	return errors.Join(held.err(), rows.Flush(), entries.Flush(), part.close())
}

// replaceByPart makes the part the output, unless that has been done, and then does the same for its journal.
func replaceByPart(p paths) error {
	if exists(p.part) {
		if err := rename(p.part, p.resolved); err != nil {
			return err
		}
	}
	if exists(p.journal) {
		return rename(p.partJournal, p.journal)
	}
	return rename(p.partJournal, p.finishedJournal)
}
