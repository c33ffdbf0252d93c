package outfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// compressors has the function that compresses a file, for each ending that asks for it.
var compressors = map[string]func(io.Writer) (io.WriteCloser, error){
	".gz":  func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
	".zst": func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1)) },
}

// CompressionOf returns the ending for which a file of this name is compressed, or "".
func CompressionOf(path string) string {
	if ending := filepath.Ext(path); compressors[strings.ToLower(ending)] != nil {
		return ending
	}
	return ""
}

// compress returns a writer to w that compresses if the name says so. Closing it leaves w open.
func compress(w io.Writer, name string) (io.WriteCloser, error) {
	if compressor := compressors[strings.ToLower(CompressionOf(name))]; compressor != nil {
		return compressor(w)
	}
	return uncompressed{w}, nil
}

type uncompressed struct{ io.Writer }

func (uncompressed) Close() error { return nil }

// A stream is standard output, a device or a pipe, whose reader gets the bytes as they come.
type stream struct {
	io.WriteCloser
	file io.Closer
}

func openStream(config Config) (target, error) {
	if config.Path == "" || config.Path == "-" {
		return stream{uncompressed{config.Stdout}, uncompressed{}}, nil
	}
	file, err := os.OpenFile(config.Path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, RefusalError{err}
	}
	content, err := compress(file, config.Path)
	return stream{content, file}, err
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
	content, err := compress(part, p.output)
	return wholeFile{content, part, p}, err
}

func (w wholeFile) commit() error {
	err := errors.Join(w.Close(), syncFile(w.part), w.part.Close())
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
