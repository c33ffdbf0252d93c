// Package outfile opens the place where results go. It keeps three promises: a
// file has one writer, a file that was cut off never looks whole, and a file
// that is reported finished is on disk.
//
// A file of rows (JSON Lines or CSV) is written in place, beside a journal that
// says which record each row answers. The journal marks the file as unfinished,
// and lets a later run go on with it. Any other file is written under a hidden
// name and renamed when it is whole. A run that must check or improve the rows of
// an earlier one revises them: see revision.
package outfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A RefusalError is an error that the user's choice of file or flags causes. No
// row has been changed.
type RefusalError struct{ error }

func refuse(format string, args ...any) error { return RefusalError{fmt.Errorf(format, args...)} }

const forceAdvice = "give --force to start again"

// Config says where results go.
type Config struct {
	// Path is "" or "-" for Stdout. A file whose name ends in .gz or .zst is compressed.
	Path   string
	Stdout io.Writer
	// Format is that of the content. Only jsonl, csv and tsv can be resumed.
	Format        string
	Resume, Force bool
	// Retry, with Resume, makes the file's unproved rows anew.
	Retry bool
	// Inputs lists the files that the run reads, with "-" for Stdin.
	Inputs []string
	Stdin  *os.File
	// Options holds each option that changes the answers or their form. If it
	// is nil, the run cannot be resumed.
	Options map[string]string
}

// A target takes the bytes of an output. Exactly one of its two endings is called.
type target interface {
	io.Writer
	commit() error
	abandon()
}

// A File is an open output.
type File struct {
	// Held counts, by status, the rows that the run need not write, since the file starts with them.
	Held map[solver.Status]int64
	// Header is the first row of a table that is being resumed, and otherwise nil.
	Header []string
	// Earlier has the rows that the run is revising, and is otherwise nil.
	Earlier *Earlier
	// Backup takes the answers that are ready before their turn. It is nil for a stream.
	Backup *Backup

	target
	rows       *rowFile  // nil unless the target has a journal
	revision   *revision // nil unless it is the target
	release    func()    // is called last
	finished   bool
	incomplete int64 // the rows that were noted as incomplete
}

// Open opens the output. To resume, it reads from records those that the file
// already answers. Records is nil if there are no Inputs.
func Open(config Config, records producer.Source) (*File, error) {
	switch {
	case config.Resume && config.Force:
		return nil, refuse("--resume goes on with a run and --force starts it again: give one")
	case config.Retry && !config.Resume:
		return nil, refuse("--retry goes over the file of an earlier run, so it needs --resume")
	case config.Resume && (config.isStream() || !config.resumable()):
		return nil, refuse("--resume needs -o with a JSON Lines, CSV or TSV file that is not compressed; other files appear whole or not at all")
	case config.isStream():
		s, err := openStream(config)
		return &File{target: s, release: func() {}}, err
	}
	paths := pathsOf(config.Path)
	for _, path := range paths.all() {
		if config.isInput(path) {
			return nil, refuse("%s is an input of this run; choose another name for -o", path)
		}
	}
	unlock, err := lock(paths)
	if err != nil {
		return nil, err
	}
	f := new(File)
	if err := f.open(config, paths, records); err != nil {
		unlock()
		return nil, err
	}
	if config.Force {
		_ = os.Remove(paths.backup) // there may be none
	}
	f.Backup = openBackup(paths.backup)
	f.release = func() {
		f.Backup.close(f.finished)
		unlock()
	}
	return f, nil
}

func (f *File) open(config Config, paths paths, records producer.Source) (err error) {
	switch {
	case config.Resume && hasBytes(paths.output):
		return f.resume(config, paths, records)
	case !config.Resume && !config.Force && paths.unfinished():
		return refuse("%s holds an unfinished run; give --resume to go on with it, or --force to start again", config.Path)
	case config.resumable():
		return f.start(config, paths)
	}
	f.target, err = openWhole(paths)
	return err
}

func (c Config) resumable() bool {
	return c.Options != nil && slices.Contains([]format{jsonLines, csv, tsv}, format(c.Format)) && CompressionOf(c.Path) == ""
}

// isStream reports whether the output is no file of its own: standard output, a device or a pipe.
func (c Config) isStream() bool {
	info, err := os.Stat(c.Path)
	isDescriptor := strings.HasPrefix(c.Path, "/dev/std") || strings.HasPrefix(c.Path, "/dev/fd/") // even if it leads to a file
	return c.Path == "" || c.Path == "-" || isDescriptor || err == nil && !info.Mode().IsRegular()
}

func (c Config) isInput(path string) bool {
	written, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(c.Inputs, func(input string) bool {
		info, err := c.stat(input)
		return err == nil && os.SameFile(info, written)
	})
}

func (c Config) stat(input string) (fs.FileInfo, error) {
	if input == "-" {
		return c.Stdin.Stat()
	}
	return os.Stat(input)
}

// Note records that the next row answers this record and its graded field, if any. Call it before writing the row.
// Incomplete says that the row lacks a field because a further search gave up.
func (f *File) Note(record *producer.Row, field []byte, status solver.Status, incomplete bool) {
	if incomplete {
		f.incomplete++
	}
	if f.rows != nil {
		f.rows.note(record, field, markOf(status, incomplete))
	}
}

// Commit closes a finished output, and returns once it is on disk.
func (f *File) Commit() error {
	defer f.release()
	err := f.commit()
	f.finished = err == nil
	return err
}

// Abandon closes an unfinished output. The error that ended the run is the one to report, so it has none.
func (f *File) Abandon() {
	defer f.release()
	f.abandon()
}

// Overruled counts by status the rows that the file has in the end, less those
// that were written to it. They differ where an earlier run's row has stayed.
func (f *File) Overruled() map[solver.Status]int64 {
	if f.revision == nil {
		return nil
	}
	return f.revision.overruled
}

// Incomplete counts the file's rows that lack a field because a further search gave up.
func (f *File) Incomplete() int64 {
	if f.rows == nil {
		return f.incomplete
	}
	return f.rows.incomplete
}

// Unconfirmed returns an error if the file keeps an earlier run's answer that
// no journal vouches for and that this run could not prove again.
func (f *File) Unconfirmed() error {
	if f.revision == nil || f.revision.unconfirmed == 0 {
		return nil
	}
	return f.revision.unconfirmedError()
}

// Resumable reports whether the output is unfinished and can be gone on with.
func (f *File) Resumable() bool { return f.rows != nil && !f.finished }
