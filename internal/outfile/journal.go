package outfile

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/zeebo/xxh3"

	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/outfile/internal/lock"
	"github.com/fewest/fewest/internal/queue"
	"github.com/fewest/fewest/solver"
)

// stateVersion is the version of the journal's format.
const stateVersion = 1

func statePath(output string) string { return output + dataset.StateEnding }

// A header is a journal's first line.
type header struct {
	Version int               `json:"version"`
	Options map[string]string `json:"options"`
	// Digest is of the inputs' bytes, or empty if one of them is a pipe.
	Digest string `json:"digest"`
}

// A journal lies beside an unfinished output. After its header it has an entry
// for each row: the status, two bytes of the row's hash, and, if the header has
// no digest, three bytes of the record's. A CSV header has the status 0.
type journal struct {
	file    *os.File
	lock    io.Closer
	format  format
	hashed  bool
	pending []byte // entries whose rows are yet to come
	scratch []byte
}

func (c Config) header() (header, error) {
	h, hash := header{Version: stateVersion, Options: c.Options}, xxh3.New()
	buffer := make([]byte, 128<<10)
	for _, input := range c.Inputs {
		info, err := c.stat(input)
		if err != nil || input == "-" || !info.Mode().IsRegular() {
			return h, err
		}
		file, err := os.Open(input)
		if err != nil {
			return h, err
		}
		size, err := io.CopyBuffer(hash, struct{ io.Reader }{file}, buffer)
		if err = errors.Join(err, file.Close()); err != nil {
			return h, err
		}
		_, _ = fmt.Fprintf(hash, "\n%d\n", size)
	}
	h.Digest = fmt.Sprintf("%x", hash.Sum128().Bytes())
	return h, nil
}

// openJournal opens the state file, and keeps a second run off the same output.
func openJournal(config Config, h header) (*journal, error) {
	file, err := os.OpenFile(statePath(config.Path), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, RefusalError{err}
	}
	j := &journal{file: file, format: format(config.Format), hashed: h.Digest == ""}
	if j.lock, err = lockState(config.Path); err != nil {
		_ = file.Close()
		return nil, err
	}
	return j, nil
}

func lockState(output string) (io.Closer, error) {
	held, ok := lock.Try(statePath(output))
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

func (j *journal) entrySize() int {
	if j.hashed {
		return 6
	}
	return 3
}

// appendEntry leaves the row's hash to stamp.
func (j *journal) appendEntry(entries []byte, r *dataset.Record, status solver.Status) []byte {
	entries = append(entries, byte(status), 0, 0)
	if !j.hashed {
		return entries
	}
	b := queue.AppendInstance(queue.AppendText(j.scratch[:0], r.ID), &r.Instance)
	b = queue.AppendNumber(b, min(len(r.Invalid), 1)) // not its words, which a later release may change
	j.scratch = append(queue.AppendText(b, r.Field), r.Kept...)
	hash := xxh3.Hash(j.scratch)
	return append(entries, byte(hash), byte(hash>>8), byte(hash>>16))
}

func (j *journal) add(r *dataset.Record, status solver.Status) {
	j.pending = j.appendEntry(j.pending, r, status)
}

// expectHeader is add for the line that a CSV file starts with.
func (j *journal) expectHeader() {
	if j.format == csv {
		j.pending = make([]byte, j.entrySize())
	}
}

func stamp(entry, row []byte) { binary.LittleEndian.PutUint16(entry[1:], uint16(xxh3.Hash(row))) }

// record writes the entries of whole rows.
func (j *journal) record(rows []byte) error {
	done := 0
	for row := range j.format.rows(rows) {
		stamp(j.pending[done:], row)
		done += j.entrySize()
	}
	_, err := j.file.Write(j.pending[:done])
	j.pending = j.pending[:copy(j.pending, j.pending[done:])]
	return err
}

func (j *journal) close() {
	_ = j.file.Close()
	_ = j.lock.Close()
}

func (j *journal) remove() error {
	j.close()
	return os.Remove(j.file.Name())
}

// cut shortens a file and moves to its end.
func cut(file *os.File, size int64) error {
	if err := file.Truncate(size); err != nil {
		return err
	}
	_, err := file.Seek(size, io.SeekStart)
	return err
}
