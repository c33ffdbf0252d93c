package outfile

import (
	"errors"
	"io"
	"os"

	"github.com/fewest/fewest/cmd/internal/write"
)

// A stream is standard output, a device or a pipe, whose reader gets the bytes as they come.
type stream struct {
	io.WriteCloser
	file io.Closer
}

func openStream(config Config) (target, error) {
	out, closer := config.Stdout, io.Closer(io.NopCloser(nil))
	if config.Path != "" && config.Path != "-" {
		file, err := os.OpenFile(config.Path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return nil, RefusalError{err}
		}
		out, closer = file, file
	}
	return stream{write.Compress(out, config.Path), closer}, nil
}

func (s stream) commit() error { return errors.Join(s.Close(), s.file.Close()) }

// abandon gives an archive no end, so that its reader can tell that it was cut off.
func (s stream) abandon() { _ = s.file.Close() }

// A wholeFile is written under a hidden name, and takes the output's place when it is finished.
// That name is fixed, so the next run replaces what a killed one left.
type wholeFile struct {
	io.WriteCloser
	part  *os.File
	paths paths
}

func openWhole(p paths) (target, error) {
	if err := checkWritable(p); err != nil {
		return nil, err
	}
	part, err := createPart(p)
	if err != nil {
		return nil, err
	}
	return wholeFile{write.Compress(part, p.output), part, p}, nil
}

func (w wholeFile) commit() error {
	err := errors.Join(w.Close(), closeSynced(w.part))
	if err == nil {
		err = rename(w.paths.part, w.paths.resolved)
	}
	if err != nil {
		w.abandon()
		return err
	}
	return removeAll(w.paths.journal, w.paths.finishedJournal) // of the output that was replaced
}

func (w wholeFile) abandon() {
	_ = w.part.Close()
	_ = os.Remove(w.paths.part)
}
