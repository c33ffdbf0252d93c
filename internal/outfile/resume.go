package outfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/solver"
)

// Records yields an input's records, as a *dataset.Reader does.
type Records interface {
	Read(*dataset.Record) error
}

func openJournalled(config Config, records Records) (_ *File, err error) {
	want, err := config.header()
	if err != nil {
		return nil, RefusalError{err}
	}
	resume := config.Resume && hasBytes(config.Path)
	if resume && !hasBytes(statePath(config.Path)) {
		return openReplay(config.Path)
	}
	f := new(File)
	defer func() {
		if err != nil {
			f.Abandon()
		}
	}()
	if f.journal, err = openJournal(config.Path, want); err != nil {
		return nil, err
	}
	if f.file, err = os.OpenFile(config.Path, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
		if !resume {
			_ = f.journal.remove()
		}
		return nil, RefusalError{err}
	}
	if f.writer = f.file; resume {
		return f, f.resume(config, want, records)
	}
	// In this order a crash never leaves old rows under a new header.
	if err := cut(f.file, 0); err != nil {
		return nil, err
	}
	return f, f.journal.start(want)
}

func hasBytes(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}

// resume checks that this run is the file's own, and only then cuts the file
// and the journal to the rows that both hold whole.
func (f *File) resume(config Config, want header, records Records) error {
	entries := bufio.NewReader(f.journal.file)
	line, _ := entries.ReadBytes('\n')
	if err := compareHeaders(config.Path, line, want); err != nil {
		return err
	}
	info, err := f.journal.file.Stat()
	if err != nil {
		return err
	}
	entrySize := int64(f.journal.entrySize())
	rows, size, err := dataset.CountRows(f.file, config.Format, (info.Size()-int64(len(line)))/entrySize)
	if err != nil {
		return err
	}
	if err := f.skip(config.Path, rows, entries, records); err != nil {
		return err
	}
	f.Started = size > 0
	return errors.Join(cut(f.file, size), cut(f.journal.file, int64(len(line))+rows*entrySize))
}

func compareHeaders(output string, line []byte, want header) error {
	const advice = "give --force to start again"
	var found header
	switch err := json.Unmarshal(line, &found); {
	case found.Version > stateVersion:
		return refuse("%s has version %d, and this release of fewest knows only %d", statePath(output), found.Version, stateVersion)
	case err != nil || found.Version < 1:
		return refuse("%s is damaged; %s", statePath(output), advice)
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

// skip reads the records that the file already answers.
func (f *File) skip(output string, rows int64, entries io.Reader, records Records) error {
	f.Held = map[solver.Status]int64{}
	var record dataset.Record
	found, want := make([]byte, f.journal.entrySize()), []byte{}
	for row := range rows {
		if _, err := io.ReadFull(entries, found); err != nil {
			return err
		}
		var err error
		if records != nil {
			err = records.Read(&record)
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		status := solver.Status(found[0])
		if want = f.journal.appendEntry(want[:0], &record, status); err != nil || !bytes.Equal(found, want) {
			return refuse("the input differs at index %d from the one that %s was begun with; give --force to start again", row, output)
		}
		f.Held[status]++
	}
	return nil
}
