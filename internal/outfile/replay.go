package outfile

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// A replay resumes a file that has no journal, as a finished one has not. The
// only way to know that it is this run's is to solve again and compare. Past
// the file's end, it appends.
type replay struct {
	file   *os.File
	buffer []byte
}

func openReplay(path string) (*File, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, RefusalError{err}
	}
	r := &replay{file: file}
	return &File{writer: r, file: file, replay: r}, nil
}

func (r *replay) Write(p []byte) (int, error) {
	r.buffer = append(r.buffer[:0], p...)
	held, err := io.ReadFull(r.file, r.buffer)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return 0, err
	}
	if !bytes.Equal(r.buffer[:held], p[:held]) {
		return 0, r.differs()
	}
	added, err := r.file.Write(p[held:])
	return held + added, err
}

// finish checks that the file has no more than the run wrote.
func (r *replay) finish() error {
	if n, _ := r.file.Read(make([]byte, 1)); n > 0 {
		return r.differs()
	}
	return nil
}

func (r *replay) differs() error {
	return refuse("%s holds the results of another input or other options; give --force to replace it", r.file.Name())
}
