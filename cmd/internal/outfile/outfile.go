// Package outfile opens the place where results go. It keeps three promises: a
// file has one writer, a file that was cut off never looks whole, and a file
// that is reported finished is on disk.
//
// A file of rows (JSON Lines, CSV or TSV) grows in place, beside a journal that
// says which record each row answers. The journal marks the file as unfinished,
// and lets a later run go on with it. Any other file is written as a hidden
// part file, and renamed when it is whole. A run that must check or improve the
// rows of an earlier one uses both ways: see revision.
package outfile

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/write"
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
	// Format is that of the content.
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
	// Graded, in a run that grades, returns the Additions that a record has from the start.
	Graded func(record *producer.Row) write.Additions
}

// A target takes the bytes of an output. Exactly one of its two endings is called.
type target interface {
	io.Writer
	commit() error
	abandon()
}

// A File is an open output.
type File struct {
	// Header is the first row of a table that is being resumed, and otherwise nil.
	Header []string
	// Backup takes the answers that are ready before their turn. It is nil for a stream.
	Backup *Backup

	target
	config   Config
	paths    paths
	unlock   func()
	rows     *rowFile  // nil unless the target has a journal
	revision *revision // nil unless it is the target
	marks    tally     // of the rows so far, those of earlier runs included
	finished bool
}

// Open opens the output. To resume, it reads from records those that the file
// already answers. Records is nil if there are no Inputs.
func Open(config Config, records producer.Source) (f *File, err error) {
	f = &File{config: config, paths: pathsOf(config.Path)}
	switch {
	case config.Resume && config.Force:
		return nil, refuse("--resume goes on with a run and --force starts it again: give one")
	case config.Retry && !config.Resume:
		return nil, refuse("--retry goes over the file of an earlier run, so it needs --resume")
	case config.Resume && (config.isStream() || !config.resumable()):
		return nil, refuse("--resume needs -o with a JSON Lines, CSV or TSV file that is not compressed; other files appear whole or not at all")
	case config.isStream():
		f.target, err = openStream(config)
		return f, err
	}
	if at := slices.IndexFunc(f.paths.all(), config.isInput); at >= 0 {
		return nil, refuse("%s is an input of this run; choose another name for -o", f.paths.all()[at])
	}
	if f.unlock, err = lock(f.paths); err != nil {
		return nil, err
	}
	switch {
	case config.Resume && hasBytes(f.paths.output):
		err = f.resume(records)
	case !config.Resume && !config.Force && f.paths.unfinished():
		err = refuse("%s holds an unfinished run; give --resume to go on with it, or --force to start again", config.Path)
	case config.resumable():
		err = f.start()
	default:
		f.target, err = openWhole(f.paths)
	}
	if err != nil {
		f.unlock()
		return nil, err
	}
	if config.Force {
		_ = os.Remove(f.paths.backup) // there may be none
	}
	f.Backup = openBackup(f.paths.backup)
	return f, nil
}

func (c Config) resumable() bool {
	return c.Options != nil && (c.Format == write.JSONLines || format(c.Format).isTable()) && write.CompressionOf(c.Path) == ""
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

// Note says that the next row answers this record with this status. Call it before writing the row.
func (f *File) Note(record *producer.Row, status solver.Status) {
	m, added := mark(status), write.AdditionsOf(record)
	if added.Incomplete {
		m |= incomplete
	}
	f.marks[m]++
	if f.rows != nil {
		f.rows.note(record, added, m)
	}
}

// Counts counts the output's rows by status, with those of earlier runs. It also
// counts the rows that lack a field because a further search gave up.
func (f *File) Counts() (statuses map[solver.Status]int64, incompleteRows int64) {
	statuses = map[solver.Status]int64{}
	for m, rows := range f.marks.all() {
		statuses[m.status()] += rows
		if m&incomplete != 0 {
			incompleteRows += rows
		}
	}
	return statuses, incompleteRows
}

// Commit closes a finished output, and returns once it is on disk.
func (f *File) Commit() error {
	defer f.release()
	err := f.commit()
	if err == nil && f.rows != nil {
		err = markFinished(f.paths, len(f.config.Inputs) > 0 && !f.marks.final()) // only commands with inputs have --retry
	}
	f.finished = err == nil
	return err
}

// Abandon closes an unfinished output. The error that ended the run is the one to report, so it has none.
func (f *File) Abandon() {
	f.abandon()
	f.release()
}

func (f *File) release() {
	if f.unlock != nil {
		f.Backup.close(f.finished)
		f.unlock()
	}
}

// Resumable reports whether the output is unfinished and can be gone on with.
func (f *File) Resumable() bool { return f.rows != nil && !f.finished }
