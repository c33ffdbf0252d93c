package producer

import (
	"io"
	"os"
)

// A spool keeps pages in a temporary file. One that cannot is still safe to add
// to, since its pages are seldom needed.
type spool struct {
	file  *os.File
	sizes []int
	err   error // why it does not have them all
}

func newSpool() *spool {
	file, err := os.CreateTemp("", "fewest-submit-")
	if err == nil {
		_ = os.Remove(file.Name()) // where an open file can go, not even SIGKILL leaves it behind
	}
	return &spool{file: file, err: err}
}

func (s *spool) add(pg *page) {
	if s.err == nil {
		_, s.err = s.file.Write(pg.data)
		s.sizes = append(s.sizes, len(pg.data))
	}
}

// each reads the pages back.
func (s *spool) each(emit func(*page) error) error {
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	first := int64(0)
	for _, size := range s.sizes {
		data := make([]byte, size)
		if _, err := io.ReadFull(s.file, data); err != nil {
			return err
		}
		pg, err := loadPage(first, data)
		if err != nil {
			return err
		}
		first = pg.end()
		if err := emit(pg); err != nil {
			return err
		}
	}
	return nil
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
