package producer

import "os"

// A spool keeps blocks of bytes in a temporary file, which it makes for the first.
// After one failure it takes no more.
type spool struct {
	file *os.File
	size int64
	err  error
}

// An extent is the place of a block in a spool.
type extent struct{ offset, size int64 }

func (s *spool) add(block []byte) (extent, error) {
	if s.file == nil && s.err == nil {
		if s.file, s.err = os.CreateTemp("", "fewest-rows-"); s.err == nil {
			_ = os.Remove(s.file.Name()) // where an open file can go, not even SIGKILL leaves it behind
		}
	}
	at := extent{s.size, int64(len(block))}
	if s.err == nil {
		_, s.err = s.file.WriteAt(block, at.offset)
		s.size += at.size
	}
	return at, s.err
}

func (s *spool) read(at extent) ([]byte, error) {
	block := make([]byte, at.size)
	_, err := s.file.ReadAt(block, at.offset)
	return block, err
}

// close drops all blocks. The spool can be used again.
func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close()
		_ = os.Remove(s.file.Name())
	}
	*s = spool{}
}
