package outfile

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/zeebo/xxh3"

	"github.com/fewest/fewest/cmd/internal/outfile/internal/lock"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/solver"
)

func journalPath(output string) string { return output + read.StateEnding }

// An entry stands for a row: its status, which is 0 for a CSV header, two bytes
// of its hash, and three of its record's. Version 1 has those only for a pipe.
const (
	rowHashAt    = 1
	recordHashAt = 3
	entrySize    = 6
)

// A journal lies beside an unfinished output. After its header it has an entry for each row.
type journal struct {
	file      *os.File
	lock      io.Closer
	format    format
	entrySize int
	pending   []byte // entries whose rows are yet to come
	scratch   []byte
}

// openJournal also keeps a second run off the same output.
func openJournal(config Config) (*journal, error) {
	file, err := os.OpenFile(journalPath(config.Path), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, RefusalError{err}
	}
	held, err := lockFor(config.Path, file.Name())
	if err != nil {
		_ = file.Close() // nothing was written
		return nil, err
	}
	return &journal{file: file, lock: held, format: format(config.Format), entrySize: entrySize}, nil
}

// lockFor locks a file on behalf of an output.
func lockFor(output, path string) (io.Closer, error) {
	held, ok := lock.Try(path)
	if !ok {
		return nil, refuse("another run is writing %s", output)
	}
	return held, nil
}

// start empties the journal but for its header.
func (j *journal) start(h header) error {
	if err := cut(j.file, 0); err != nil {
		return err
	}
	return json.NewEncoder(j.file).Encode(h)
}

func rowHash(row []byte) uint16 { return uint16(xxh3.Hash(row)) }

func (j *journal) recordHash(r *read.Record) uint64 {
	j.scratch = appendRecord(j.scratch[:0], r)
	return xxh3.Hash(j.scratch)
}

// appendEntry leaves the row's hash to write.
func (j *journal) appendEntry(entries []byte, r *read.Record, status solver.Status) []byte {
	hash := j.recordHash(r)
	return append(entries, byte(status), 0, 0, byte(hash), byte(hash>>8), byte(hash>>16))[:len(entries)+j.entrySize]
}

// write writes the entries of whole rows.
func (j *journal) write(rows []byte) error {
	done := 0
	for row := range j.format.rows(rows) {
		binary.LittleEndian.PutUint16(j.pending[done+rowHashAt:], rowHash(row))
		done += j.entrySize
	}
	_, err := j.file.Write(j.pending[:done])
	j.pending = j.pending[:copy(j.pending, j.pending[done:])]
	return err
}

func (j *journal) close() error { return errors.Join(j.file.Close(), j.lock.Close()) }

func (j *journal) remove() error {
	_ = j.close() // what it holds no longer counts
	return os.Remove(j.file.Name())
}

// cut shortens a file and moves to its end. It leaves one of that size alone,
// since ext4 takes a cut to nothing as a sign to write the file out when it is closed.
func cut(file *os.File, size int64) error {
	if end, err := file.Seek(0, io.SeekEnd); err != nil || end == size {
		return err
	}
	if err := file.Truncate(size); err != nil {
		return err
	}
	_, err := file.Seek(size, io.SeekStart)
	return err
}
