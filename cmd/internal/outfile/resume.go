package outfile

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/solver"
)

const forceAdvice = "give --force to start again"

// openResumable opens a file of rows: to start it, to go on with it, or to go over it.
func openResumable(config Config, records read.Records) (*File, error) {
	resume := config.Resume && hasBytes(config.Path)
	switch {
	case resume && config.Retry:
		return openRetry(config)
	case resume && !exists(journalPath(config.Path)):
		return openReplay(config)
	}
	j, err := openJournal(config)
	if err != nil {
		return nil, err
	}
	f := &File{journal: j}
	f.file, err = os.OpenFile(config.Path, os.O_RDWR|os.O_CREATE, 0o666)
	switch {
	case err != nil:
		err = RefusalError{err}
	case resume && hasBytes(j.file.Name()): // an empty journal is that of a run that was killed before its first row
		err = f.resume(config, records)
	default:
		var h header
		h, err = config.header(journalVersion)
		// In this order a crash never leaves old rows under a new header.
		f.begin = func() error { return errors.Join(cut(f.file, 0), j.start(h)) }
	}
	if err != nil {
		f.Abandon()
		return nil, err
	}
	f.writer = f.file
	if j.format == csv && !f.Started {
		j.pending = make([]byte, j.entrySize) // for the header
	}
	return f, nil
}

// resume checks that this run is the file's own, and only then cuts the file
// and the journal to the rows that both hold whole.
func (f *File) resume(config Config, records read.Records) error {
	j, entries := f.journal, bufio.NewReader(f.journal.file)
	line, _ := entries.ReadBytes('\n') // a part of a line is refused as damaged
	h, err := config.checkHeader(line)
	if err != nil {
		return err
	}
	if h.Version == 1 && h.Digest != "" {
		j.entrySize = recordHashAt
	}
	f.Held = map[solver.Status]int64{}
	size, journalSize := int64(0), int64(len(line))
	rows, entry := j.format.scanner(f.file), make([]byte, j.entrySize)
	var record read.Record
	for number := 1; rows.Scan() && j.format.whole(rows.Bytes()); number++ {
		_, err := io.ReadFull(entries, entry)
		if err != nil || binary.LittleEndian.Uint16(entry[rowHashAt:]) != rowHash(rows.Bytes()) {
			return refuse("row %d of %s is not what the run wrote; %s", number, config.Path, forceAdvice)
		}
		size, journalSize = size+int64(len(rows.Bytes())), journalSize+int64(len(entry))
		status := solver.Status(entry[0])
		if status == 0 {
			continue
		}
		f.Held[status]++
		if records == nil {
			continue
		}
		switch err := records.Read(&record); {
		case errors.Is(err, io.EOF), err == nil && !j.isOf(entry, record):
			return refuse("the input differs at row %d of %s from the one that it was begun with; %s", number, config.Path, forceAdvice)
		case err != nil:
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	f.Started = size > 0
	return errors.Join(cut(f.file, size), cut(j.file, journalSize))
}

// isOf reports whether an entry is that of a record, as far as it tells.
func (j *journal) isOf(entry []byte, record read.Record) bool {
	if solver.Status(entry[0]) == solver.Invalid && record.Field != nil {
		// Grading refuses some replies, and such a row comes back as any invalid one does.
		record.Instance, record.Invalid = solver.Instance{}, "refused"
	}
	want := j.appendEntry(make([]byte, 0, entrySize), &record, 0)
	return bytes.Equal(want[recordHashAt:], entry[recordHashAt:])
}
