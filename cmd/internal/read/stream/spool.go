package stream

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// A Spool is a temporary file that leaves nothing behind.
type Spool struct {
	file     *os.File
	size     int64
	unlinked bool
}

// NewSpool returns an empty Spool.
func NewSpool() (*Spool, error) {
	file, err := os.CreateTemp("", "fewest-spool-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary file; set TMPDIR to a folder that can be written: %w", err)
	}
	// Where an open file can lose its name, not even a crash leaves it behind.
	return &Spool{file: file, unlinked: os.Remove(file.Name()) == nil}, nil
}

func (s *Spool) Write(p []byte) (int, error) {
	n, err := s.file.Write(p)
	s.size += int64(n)
	return n, err
}

// Content returns what has been written.
func (s *Spool) Content() *io.SectionReader { return io.NewSectionReader(s.file, 0, s.size) }

// Close removes the file.
func (s *Spool) Close() error {
	if err := s.file.Close(); err != nil || s.unlinked {
		return err
	}
	return os.Remove(s.file.Name())
}

// maxRatio is several times what compression achieves on the plainest Parquet.
const maxRatio = 500

var errInflated = fmt.Errorf("it unpacks to over %d times its size: refused as a compression bomb", maxRatio)

// Spool copies the unread content.
func (s *Content) Spool() (*Spool, error) {
	spool, err := NewSpool()
	for err == nil {
		if _, err = io.CopyN(spool, s, MaxRecord); errors.Is(err, io.EOF) {
			return spool, nil
		}
		if spool.size > maxBarren && spool.size > maxRatio*s.packed.own {
			err = errInflated
		}
		if err != nil {
			_ = spool.Close() // the first failure is the one to report
		}
	}
	return nil, err
}
