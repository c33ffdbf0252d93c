package outfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/fewest/fewest/solver"
)

// A revision goes over the rows of an earlier run: to retry those that are unproved, or
// to check those that no journal vouches for. The run makes a row for every record, and
// the revision writes the better of each pair to a part file, which has its own journal.
//
// However the run ends, the part is then filled up with the earlier rows that it has not
// reached, and replaces the output. If the run is killed, the next one does that first.
type revision struct {
	config Config
	paths  paths
	held   *heldRows
	ahead  *heldRows // the same rows, for Earlier
	part   *rowFile
	chosen []byte

	changed bool // the part has a row that the output lacks
	refused bool // the output is another run's, so the part is worth nothing
	// overruled counts by status the rows that the file has in the end, less those that the run made.
	overruled map[solver.Status]int64
	// unconfirmed counts the answers that stay although nothing vouches for them.
	unconfirmed, firstUnconfirmed int64
}

func (f *File) revise(config Config, p paths, journal foundJournal) (err error) {
	r := &revision{config: config, paths: p, overruled: map[solver.Status]int64{}}
	if err := r.open(journal); err != nil {
		r.drop()
		return err
	}
	f.target, f.rows, f.revision, f.Earlier = r, r.part, r, &Earlier{rows: r.ahead, retry: config.Retry}
	return nil
}

func (r *revision) open(journal foundJournal) (err error) {
	r.part = &rowFile{format: format(r.config.Format), entrySize: journal.entrySize()}
	r.part.expectHeader()
	h := journal.header // the part takes over its entries, so it must have their size
	if journal.entrySize() == entrySize {
		if h, err = r.config.header(journalVersion); err != nil {
			return err
		}
	}
	if r.held, err = openHeld(r.paths.output, r.part.format, journal); err != nil {
		return err
	}
	if r.ahead, err = openHeld(r.paths.output, r.part.format, journal); err != nil {
		return err
	}
	if r.part.file, err = createPart(r.paths); err != nil {
		return err
	}
	if r.part.journal, err = os.Create(r.paths.partJournal); err != nil {
		return RefusalError{err}
	}
	return r.part.begin(h)
}

// Write takes whole rows that have been noted.
func (r *revision) Write(rows []byte) (int, error) {
	r.chosen = r.chosen[:0]
	count := 0
	for made := range r.part.format.rows(rows) {
		row := made
		if r.held.next() {
			var err error
			if row, err = r.choose(made, r.part.pendingEntry(count)); err != nil {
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
	held := r.held
	if held.vouched && !held.entry.sameRecord(e) {
		// In a finished file, a retry may find another board in the place of one that gave up.
		if held.journal.unfinished || !r.config.Retry || !isUnproved(held.entry.mark().status()) {
			return nil, otherInput(r.config.Path, held.number)
		}
		held.vouched = false
	}
	switch {
	case held.stays(r.config.Retry) && !held.isHeader():
		return r.keep(e, held.entry.mark()), nil
	case bytes.HasPrefix(made, held.text):
		return made, nil
	case !held.whole || held.isHeader():
		return nil, r.differs()
	}
	before, now := held.parse(held.text), held.parse(made)
	heldMark := markOf(before.status, false) | unconfirmed
	if held.vouched {
		heldMark = held.entry.mark()
	}
	anyShortest := r.config.Options["any-shortest"] != ""
	switch {
	case before.status == 0 || !slices.Equal(before.record, now.record):
		return nil, r.differs()
	case isUnproved(before.status):
		// Bounds that nothing vouches for may be another board's, so they never beat new ones.
		if r.config.Retry && (!held.vouched || !isUnproved(now.status) || !before.saysMoreThan(now)) {
			return made, nil
		}
		return r.keep(e, heldMark), nil
	case isUnproved(now.status):
		if !held.vouched {
			r.noteUnconfirmed()
		}
		return r.keep(e, heldMark), nil
	case !before.agreesWith(now, anyShortest):
		return nil, r.differs()
	case len(before.result) > len(now.result):
		return r.keep(e, markOf(before.status, false)), nil
	case r.config.Retry || anyShortest: // the held row's own moves have not been checked
		return made, nil
	}
	return r.keep(e, markOf(before.status, len(before.result) < len(now.result))|e.mark()), nil
}

// keep chooses the held row in hand.
func (r *revision) keep(made entry, m mark) []byte {
	r.overruled[made.mark().status()]--
	r.overruled[m.status()]++
	made[0] = byte(m)
	return r.held.text
}

func (r *revision) differs() error {
	return refuse("row %d of %s is not what this input and these options give; give --force to replace the file", r.held.number, r.config.Path)
}

func (r *revision) noteUnconfirmed() {
	if r.unconfirmed++; r.unconfirmed == 1 {
		r.firstUnconfirmed = r.held.number
	}
}

func (r *revision) unconfirmedError() error {
	return fmt.Errorf("cannot confirm %d of the answers in %s, the first in row %d: no journal shows that they are of this input, "+
		"and solving them again gave up; give more --timeout or --search-memory", r.unconfirmed, r.config.Path, r.firstUnconfirmed)
}

func (r *revision) commit() error {
	if r.held.next() {
		r.drop()
		return r.differs()
	}
	r.closeHeld()
	if err := errors.Join(r.held.err(), r.part.close()); err != nil {
		return err
	}
	if !r.changed {
		if err := errors.Join(os.Remove(r.paths.part), syncOutput(r.paths)); err != nil {
			return err
		}
	}
	if err := replaceByPart(r.paths); err != nil {
		return err
	}
	return markFinished(r.paths, len(r.config.Inputs) > 0 && r.part.retryable > 0)
}

// syncOutput is for an output that stays as it is. The run that wrote it may have been killed.
func syncOutput(p paths) error {
	file, err := os.OpenFile(p.output, os.O_WRONLY, 0)
	if err != nil {
		return nil //nolint:nilerr // then it was not fewest that wrote it last
	}
	return errors.Join(syncFile(file), file.Close())
}

// abandon keeps what the run has gained. If that fails, as on a full disk, the part stays for the next run.
func (r *revision) abandon() {
	if r.refused || r.held.number == 0 {
		r.drop()
		return
	}
	r.closeHeld()
	_ = r.part.close()
	_ = recoverRevision(r.config, r.paths)
}

// drop ends the revision and leaves the output as it was.
func (r *revision) drop() {
	r.closeHeld()
	r.part.discard()
	_ = removeAll(r.paths.partJournal, r.paths.part)
}

// closeHeld comes before any rename, since Windows replaces no open file.
func (r *revision) closeHeld() {
	for _, rows := range []*heldRows{r.held, r.ahead} {
		if rows != nil {
			rows.close()
		}
	}
}
