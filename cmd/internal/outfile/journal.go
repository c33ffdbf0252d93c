package outfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/fewest/fewest/solver"
)

// journalVersion is that of the journals that this release starts. A file keeps the version that it was begun with.
const journalVersion = 3

// A journal is a line of JSON, its header, and then an entry for each row of its file.
type journal struct {
	Version int               `json:"version"`
	Options map[string]string `json:"options"`
	// Digest is of the inputs' sizes and ends, or empty if one of them is a pipe.
	Digest string `json:"digest"`

	path      string // "" if the file has no journal
	entriesAt int64  // 0 until the header is written
	// unfinished is set if the journal marks its file as unfinished.
	unfinished bool
}

// An entry vouches that fewest wrote this very row, for this very record, under the
// header's options. It holds a mark, two bytes of the row's hash, and three of the record's.
type entry []byte

const (
	rowHashAt    = 1
	recordHashAt = 3
	entrySize    = 6
)

func (e entry) mark() mark { return mark(e[0]) }

func (e entry) setRow(row []byte) {
	binary.LittleEndian.PutUint16(e[rowHashAt:], uint16(xxh3.Hash(row)))
}

func (e entry) isOfRow(row []byte) bool {
	return e != nil && binary.LittleEndian.Uint16(e[rowHashAt:]) == uint16(xxh3.Hash(row))
}

// sameRecord reports whether two entries are of one record, as far as they tell.
func (e entry) sameRecord(other entry) bool {
	return bytes.HasPrefix(other[recordHashAt:], e[recordHashAt:])
}

// A mark is a row's status, which is 0 for a table's header, and two flags.
type mark byte

const (
	// incomplete marks a row that lacks a field because a further search gave up.
	incomplete mark = 0x80 >> iota
	// unconfirmed marks a row that was taken over with no journal to vouch for it. Its entry vouches for nothing.
	unconfirmed
)

func (m mark) status() solver.Status { return solver.Status(m &^ (incomplete | unconfirmed)) }

// final reports whether no other run could give a better row.
func (m mark) final() bool { return m == mark(m.status()) && !isUnproved(m.status()) }

func isUnproved(status solver.Status) bool { return status == solver.GaveUp || status == solver.Failed }

// A tally counts rows by their marks.
type tally [math.MaxUint8 + 1]int64

func (t *tally) all() iter.Seq2[mark, int64] {
	return func(yield func(mark, int64) bool) {
		for m, rows := range t {
			if rows > 0 && !yield(mark(m), rows) {
				return
			}
		}
	}
}

func (t *tally) final() bool {
	for m := range t.all() {
		if !m.final() {
			return false
		}
	}
	return true
}

// newJournal returns this run's journal in a version of the format. It is not yet written.
func (c Config) newJournal(path string, version int) (journal, error) {
	j, hash := journal{Version: version, Options: c.Options, path: path}, xxh3.New()
	for _, input := range c.Inputs {
		info, err := c.stat(input)
		if err != nil {
			return j, RefusalError{err}
		}
		if input == "-" || !info.Mode().IsRegular() {
			return j, nil
		}
		if err := copyFrom(hash, input, max(info.Size()-j.digestedTail(), 0)); err != nil {
			return j, RefusalError{err}
		}
		fmt.Fprintf(hash, "\n%d\n", info.Size())
	}
	j.Digest = fmt.Sprintf("%x", hash.Sum128().Bytes())
	return j, nil
}

// copyFrom copies a file from an offset on.
func copyFrom(w io.Writer, path string, offset int64) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, io.NewSectionReader(file, offset, math.MaxInt64))
	return errors.Join(err, file.Close())
}

// findJournal returns the journal of an output. That of an unfinished one must be this run's.
// That of a finished one only saves work, so it is passed over if it is another run's.
func (c Config) findJournal(p paths) (journal, error) {
	if hasBytes(p.journal) { // an empty one is of a run that was killed before its first row
		return c.ownJournal(p.journal, true)
	}
	if j, err := c.ownJournal(p.finishedJournal, false); err == nil {
		return j, nil
	}
	return journal{Version: journalVersion}, nil
}

func readJournal(path string) (journal, error) {
	j := journal{path: path}
	file, err := os.Open(path)
	if err != nil {
		return j, RefusalError{err}
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadBytes('\n') // a part of a line is refused as damaged
	j.entriesAt = int64(len(line))
	switch err := json.Unmarshal(line, &j); {
	case j.Version > journalVersion:
		return j, refuse("%s has version %d, and this release of fewest knows only up to %d", path, j.Version, journalVersion)
	case err != nil || j.Version < 1:
		return j, refuse("%s is damaged; %s", path, forceAdvice)
	}
	return j, nil
}

// ownJournal reads a journal's header, and refuses it if it is another run's.
func (c Config) ownJournal(path string, unfinished bool) (journal, error) {
	j, err := readJournal(path)
	if err != nil {
		return j, err
	}
	j.unfinished = unfinished
	for _, name := range slices.Sorted(maps.Keys(c.Options)) {
		// An option that a later release added is missing, and counts as not given.
		if stored := j.option(name, c.Options[name]); stored != c.Options[name] {
			return j, refuse("%s was begun with --%s %q, not %q; %s", c.Path, name, stored, c.Options[name], forceAdvice)
		}
	}
	if !unfinished && j.Version > 1 {
		return j, nil // records may be added to the input of a finished file
	}
	switch want, err := c.newJournal(path, j.Version); {
	case err != nil || j.Digest == want.Digest:
		return j, err
	case j.Digest == "" || want.Digest == "":
		return j, refuse("%s was begun with its input given another way: once by name, once through a pipe; %s", c.Path, forceAdvice)
	}
	return j, refuse("the input differs from the one that %s was begun with; %s", c.Path, forceAdvice)
}

// markFinished takes away the journal that marks an output as unfinished. With keep,
// it stays under a hidden name, to vouch for the rows when they are retried.
func markFinished(p paths, keep bool) error {
	if keep {
		return rename(p.journal, p.finishedJournal)
	}
	return errors.Join(removeAll(p.finishedJournal, p.journal), syncName(p.journal))
}
