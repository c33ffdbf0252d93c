package outfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
)

// A revision goes over the rows of an earlier run: to retry those that are unproved, or
// to check those that no journal vouches for. The run makes a row for every record, and
// the revision writes the better of each pair to a part file, which has its own journal.
//
// If the run ends early, the part is filled up with the earlier rows that it has not reached,
// and replaces the output, which is then unfinished. If the run is killed, the next one does that first.
type revision struct {
	file   *File
	held   *heldRows
	ahead  *heldRows // the same rows, for Spare
	part   *rowFile
	chosen []byte

	changed bool // the part must replace the output
	refused bool // the output is another run's, so the part is worth nothing
	// unconfirmed counts the answers that stay although nothing vouches for them.
	unconfirmed, firstUnconfirmed int64
}

func (f *File) revise(j journal) error {
	partJournal, err := f.config.newJournal(f.paths.partJournal, j.Version) // it may take over entries
	if err != nil {
		return err
	}
	part, err := createPart(f.paths)
	if err != nil {
		return err
	}
	f.rows = newRowFile(f.paths.part, format(f.config.Format), partJournal, position{})
	// The rows of an unfinished output may not be on disk, and those of the part will be.
	r := &revision{file: f, held: f.heldRows(j), ahead: f.heldRows(j), part: f.rows, changed: j.unfinished}
	f.target, f.revision = r, r
	if err = errors.Join(part.Close(), r.held.err()); err != nil {
		r.drop()
	}
	return err
}

// Write takes whole rows that have been noted.
func (r *revision) Write(rows []byte) (_ int, err error) {
	r.chosen = r.chosen[:0]
	count := 0
	for row, rest := r.part.format.cutRow(rows); row != nil; row, rest = r.part.format.cutRow(rest) {
		if r.held.next() {
			if row, err = r.choose(row, r.part.pendingEntry(count)); err != nil {
				r.refused = true
				return 0, err
			}
		}
		r.changed = r.changed || r.held.ended || !bytes.Equal(row, r.held.text)
		r.chosen = append(r.chosen, row...)
		count++
	}
	if err := r.held.err(); err != nil {
		return 0, err
	}
	if _, err := r.part.Write(r.chosen); err != nil {
		return 0, err
	}
	return len(rows), nil
}

// choose returns the held row in hand or the one that the run made, and gives the
// latter's entry the mark of its choice. It refuses rows that are not of the same run.
func (r *revision) choose(made []byte, e entry) ([]byte, error) {
	held, retry := r.held, r.file.config.Retry
	if held.vouched && !held.entry.sameRecord(e) {
		// A retry may find another board in the place of one that gave up.
		if !retry || !isUnproved(held.entry.mark().status()) {
			return nil, r.file.otherInput(held)
		}
		held.vouched = false
	}
	switch {
	case held.stays(retry) && !held.isHeader():
		return r.keep(e, held.entry.mark()), nil
	case bytes.HasPrefix(made, held.text):
		return made, nil
	case !held.whole || held.isHeader():
		return nil, r.differs()
	}
	before, now := held.parse(held.text), held.parse(made)
	heldMark := mark(before.status) | unconfirmed
	if held.vouched {
		heldMark = held.entry.mark()
	}
	anyShortest := r.file.config.Options["any-shortest"] != ""
	switch {
	case before.status == 0 || !slices.Equal(before.record, now.record):
		return nil, r.differs()
	case isUnproved(before.status):
		// Bounds that nothing vouches for may be another board's, so they never beat new ones.
		if retry && (!held.vouched || !isUnproved(now.status) || !before.saysMoreThan(now)) {
			return made, nil
		}
		return r.keep(e, heldMark), nil
	case isUnproved(now.status):
		if !held.vouched {
			r.unconfirmed, r.firstUnconfirmed = r.unconfirmed+1, cmp.Or(r.firstUnconfirmed, held.number)
		}
		return r.keep(e, heldMark), nil
	case !before.agreesWith(now, anyShortest):
		return nil, r.differs()
	case len(before.result) > len(now.result): // a further search gave up this time, and did not before
		return r.keep(e, mark(before.status)), nil
	case retry || anyShortest: // the held row's own moves have not been checked
		return made, nil
	case len(before.result) < len(now.result):
		return r.keep(e, e.mark()|incomplete), nil
	}
	return r.keep(e, e.mark()), nil
}

// keep chooses the held row in hand, and gives it a mark.
func (r *revision) keep(made entry, m mark) []byte {
	r.file.marks[made.mark()]--
	r.file.marks[m]++
	made[0] = byte(m)
	return r.held.text
}

func (r *revision) differs() error {
	return refuse("row %d of %s is not what this input and these options give; give --force to replace the file", r.held.number, r.file.config.Path)
}

// Unconfirmed returns an error if the file keeps an earlier run's answer that
// no journal vouches for and that this run could not prove again.
func (f *File) Unconfirmed() error {
	if f.revision == nil || f.revision.unconfirmed == 0 {
		return nil
	}
	return fmt.Errorf("cannot confirm %d of the answers in %s, the first in row %d: no journal shows that they are of this input, "+
		"and solving them again gave up; give more --timeout or --search-memory", f.revision.unconfirmed, f.config.Path, f.revision.firstUnconfirmed)
}

func (r *revision) commit() error {
	if r.held.next() {
		r.drop()
		return r.differs()
	}
	r.closeHeld()
	err := errors.Join(r.held.err(), r.part.commit())
	if err == nil && !r.changed {
		err = os.Remove(r.part.path)
	}
	if err != nil {
		return err
	}
	return replaceByPart(r.file.paths)
}

// abandon keeps what the run has gained. If that fails, as on a full disk, the part stays for the next run.
func (r *revision) abandon() {
	if r.refused || r.held.number == 0 {
		r.drop()
		return
	}
	r.closeHeld()
	r.part.abandon()
	_ = r.file.recoverRevision()
}

// drop ends the revision and leaves the output as it was.
func (r *revision) drop() {
	r.closeHeld()
	r.part.abandon()
	_ = removeAll(r.part.journal.path, r.part.path)
}

// closeHeld comes before any rename, since Windows replaces no open file.
func (r *revision) closeHeld() {
	r.held.close()
	r.ahead.close()
}

// recoverRevision puts the rows of a revision that did not finish, if there is one, into
// the output. It can itself be cut off at any point, and then be called again.
func (f *File) recoverRevision() error {
	if !hasBytes(f.paths.partJournal) {
		return nil
	}
	if exists(f.paths.part) {
		if err := f.fillPart(); err != nil {
			return err
		}
	}
	return replaceByPart(f.paths)
}

// fillPart cuts the part to the rows that its journal covers, and adds the output's from there on.
func (f *File) fillPart() error {
	partJournal, partErr := f.config.ownJournal(f.paths.partJournal, true)
	j, err := f.config.findJournal(f.paths)
	if err := cmp.Or(partErr, err); err != nil {
		return err
	}
	revised, held := openHeld(f.paths.part, format(f.config.Format), partJournal), f.heldRows(j)
	defer revised.close()
	defer held.close()
	var end position
	for revised.next() && revised.entry.isOfRow(revised.text) {
		end = revised.end
		held.next()
	}
	if err := revised.err(); err != nil {
		return err
	}
	part := &rowFile{path: f.paths.part, format: held.format, journal: partJournal, from: end}
	return errors.Join(copyRest(part, held), part.commit())
}

// copyRest copies the rows after the one in hand. Those that nothing vouches for are marked unconfirmed.
func copyRest(to *rowFile, held *heldRows) error {
	const batchSize = 1 << 20
	var batch []byte
	for !held.ended {
		for batch = batch[:0]; len(batch) < batchSize && held.next(); {
			e := held.entry
			if !held.vouched {
				e = make(entry, to.journal.entrySize())
				e[0] = byte(unconfirmed)
			}
			batch, to.pending = append(batch, held.text...), append(to.pending, e...)
		}
		if _, err := to.Write(batch); err != nil {
			return err
		}
	}
	return held.err()
}

// replaceByPart makes the part the output, unless that has been done, and then does the same for its
// journal. The output counts as unfinished from before the first step, in case the second never comes.
func replaceByPart(p paths) error {
	if !exists(p.journal) {
		if err := os.WriteFile(p.journal, nil, 0o666); err != nil {
			return err
		}
	}
	if exists(p.part) {
		if err := rename(p.part, p.resolved); err != nil {
			return err
		}
	}
	return rename(p.partJournal, p.journal)
}
