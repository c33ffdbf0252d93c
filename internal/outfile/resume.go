package outfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/solver"
)

const advice = "give --force to start again"

func openJournalled(config Config, records dataset.Records) (*File, error) {
	want, err := config.header()
	if err != nil {
		return nil, RefusalError{err}
	}
	resume := config.Resume && hasBytes(config.Path)
	if resume && config.Retry {
		return openRetry(config, want)
	}
	if resume && !exists(statePath(config.Path)) {
		return openReplay(config)
	}
	j, err := openJournal(config, want)
	if err != nil {
		return nil, err
	}
	f := &File{journal: j}
	if f.file, err = os.OpenFile(config.Path, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		f.Abandon()
		return nil, RefusalError{err}
	}
	// An empty journal is that of a run that was killed before its first row.
	if f.writer = f.file; resume && hasBytes(statePath(config.Path)) {
		if err := f.resume(config, want, records); err != nil {
			f.Abandon()
			return nil, err
		}
	} else {
		// In this order a crash never leaves old rows under a new header.
		f.begin = func() error { return errors.Join(cut(f.file, 0), j.start(want)) }
	}
	if !f.Started {
		j.expectHeader()
	}
	return f, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func hasBytes(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}

// resume checks that this run is the file's own, and only then cuts the file
// and the journal to the rows that both hold whole.
func (f *File) resume(config Config, want header, records dataset.Records) error {
	entries := bufio.NewReader(f.journal.file)
	line, _ := entries.ReadBytes('\n')
	if err := compareHeaders(config.Path, line, want); err != nil {
		return err
	}
	f.Held = map[solver.Status]int64{}
	size, journalSize := int64(0), int64(len(line))
	rows, entry := f.journal.format.scanner(f.file), make([]byte, f.journal.entrySize())
	var record dataset.Record
	for number := 1; rows.Scan() && f.journal.format.whole(rows.Bytes()); number++ {
		if _, err := io.ReadFull(entries, entry); err != nil || !stamped(entry, rows.Bytes()) {
			return refuse("row %d of %s is not what the run wrote; %s", number, config.Path, advice)
		}
		if status := solver.Status(entry[0]); status != 0 {
			if same, err := f.journal.skip(records, &record, entry); err != nil {
				return err
			} else if !same {
				return refuse("the input differs at row %d of %s from the one that it was begun with; %s", number, config.Path, advice)
			}
			f.Held[status]++
		}
		size, journalSize = size+int64(len(rows.Bytes())), journalSize+int64(len(entry))
	}
	if err := rows.Err(); err != nil {
		return err
	}
	f.Started = size > 0
	return errors.Join(cut(f.file, size), cut(f.journal.file, journalSize))
}

func stamped(entry, row []byte) bool {
	var want [3]byte
	stamp(want[:], row)
	return [2]byte(entry[1:]) == [2]byte(want[1:])
}

func compareHeaders(output string, line []byte, want header) error {
	var found header
	switch err := json.Unmarshal(line, &found); {
	case found.Version > stateVersion:
		return refuse("%s has version %d, and this release of fewest knows only %d", statePath(output), found.Version, stateVersion)
	case err != nil || found.Version < 1:
		return refuse("%s is damaged; %s", statePath(output), advice)
	}
	// Some resume files describe the first rows' own goals too: "from field goal, else last".
	if own, described := strings.CutPrefix(found.Options["goal"], "from field "); described {
		_, fallback, _ := strings.Cut(own, ", else ")
		found.Options["goal"] = cmp.Or(fallback, want.Options["goal"])
	}
	for _, name := range slices.Sorted(maps.Keys(want.Options)) {
		// An option that a later release added is missing, and counts as not given.
		if found.Options[name] != want.Options[name] {
			return refuse("%s was begun with --%s %q, not %q; %s", output, name, found.Options[name], want.Options[name], advice)
		}
	}
	switch {
	case found.Digest == want.Digest:
		return nil
	case found.Digest == "" || want.Digest == "":
		return refuse("%s was begun with its input given another way: once by name, once through a pipe; %s", output, advice)
	}
	return refuse("the input differs from the one that %s was begun with; %s", output, advice)
}

// skip reads a record that the file already answers, and reports whether it is the entry's.
func (j *journal) skip(records dataset.Records, record *dataset.Record, entry []byte) (bool, error) {
	if records == nil {
		return true, nil
	}
	if err := records.Read(record); errors.Is(err, io.EOF) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	var want [6]byte
	return bytes.Equal(j.appendEntry(want[:0], record, 0)[3:], entry[3:]), nil
}
