// Package outfile opens the place where results go, so that nothing of the
// user's is overwritten by mistake and an interrupted run can go on.
package outfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/solver"
)

// A RefusalError is an error that the user's choice of file or flags causes. No
// file has been changed.
type RefusalError struct{ error }

func refuse(format string, args ...any) error { return RefusalError{fmt.Errorf(format, args...)} }

// Config says where results go.
type Config struct {
	Path   string // "" or "-" for Stdout
	Stdout io.Writer
	// Format is jsonl or csv, which can be resumed; parquet, which appears
	// whole or not at all; or anything else, which is simply written.
	Format        string
	Resume, Force bool
	// Retry, with Resume, replaces the file by one in which its unproved rows are made anew.
	Retry bool
	// Inputs lists the files that the run reads, with "-" for Stdin.
	Inputs []string
	Stdin  *os.File
	// Options holds each option that changes the answers or their form. If it
	// is nil, the run cannot be resumed.
	Options map[string]string
}

// A File is an open output.
type File struct {
	// Held counts, by status, the rows that a resumed file already has.
	Held map[solver.Status]int64
	// Started is true if the file already has its header, if its format has one.
	Started bool
	// Earlier has the rows of the file that a retry replaces, and is otherwise nil.
	Earlier *HeldRows

	writer io.Writer
	file   *os.File
	// begin empties the file. It waits for the first row, so that a run that
	// fails at its start costs the user nothing.
	begin   func() error
	final   string // the name that file gets when it is whole
	journal *journal
	replay  *replay
	inputs  []io.Closer // what a retry reads and locks
}

// Open opens the output. To resume, it reads from records those that the file
// already answers. Records is nil if there are no Inputs.
func Open(config Config, records read.Records) (*File, error) {
	resumable := config.Options != nil && (format(config.Format) == jsonLines || format(config.Format) == csv)
	info, err := os.Stat(config.Path)
	plain := config.Path != "" && config.Path != "-" && (err != nil || info.Mode().IsRegular())
	switch {
	case config.Resume && config.Force:
		return nil, refuse("--resume goes on with a run and --force starts it again: give one")
	case config.Retry && !config.Resume:
		return nil, refuse("--retry goes over the file of an earlier run, so it needs --resume")
	case config.Resume && (!plain || !resumable):
		return nil, refuse("--resume needs -o with a JSON Lines or CSV file")
	case config.Path == "" || config.Path == "-":
		return &File{writer: config.Stdout}, nil
	case !plain: // a device or a pipe
		return create(config.Path, 0)
	}
	if err := config.guard(); err != nil {
		return nil, err
	}
	switch {
	case resumable:
		return openResumable(config, records)
	case config.Format == "parquet":
		return createWhole(config.Path)
	}
	f, err := create(config.Path, 0)
	if err == nil {
		f.begin = func() error { return errors.Join(removeJournal(config.Path), cut(f.file, 0)) }
	}
	return f, err
}

// guard refuses to overwrite an input or an unfinished run.
func (c Config) guard() error {
	for _, path := range []string{c.Path, journalPath(c.Path), partPath(c.Path)} {
		if c.isInput(path) {
			return refuse("%s is an input of this run; choose another name for -o", path)
		}
	}
	if !exists(journalPath(c.Path)) {
		return nil
	}
	held, err := lockFor(c.Path, journalPath(c.Path))
	if err != nil {
		return err
	}
	_ = held.Close() // it was only tried
	if hasBytes(journalPath(c.Path)) && exists(c.Path) && !c.Resume && !c.Force {
		return refuse("%s holds an unfinished run; give --resume to go on with it, or --force to start again", c.Path)
	}
	return nil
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

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func hasBytes(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Size() > 0
}

func create(path string, flags int) (*File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flags, 0o666)
	if err != nil {
		return nil, RefusalError{err}
	}
	return &File{writer: file, file: file}, nil
}

// createWhole writes under another name until Commit. The name is fixed, so
// the next run replaces what a killed one left.
func createWhole(path string) (*File, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	f, err := create(partPath(path), os.O_TRUNC)
	if err != nil {
		return nil, err
	}
	f.final = path
	return f, nil
}

func partPath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".part")
}

// Note records that the next row answers this record. Call it before writing the row.
func (f *File) Note(record *read.Record, status solver.Status) {
	if f.journal != nil {
		f.journal.pending = f.journal.appendEntry(f.journal.pending, record, status)
	}
}

// Write takes whole rows. The journal goes first, so it covers every row in the file.
func (f *File) Write(p []byte) (int, error) {
	err := f.ensureBegun()
	if err == nil && f.journal != nil {
		err = f.journal.write(p)
	}
	if err != nil {
		return 0, err
	}
	return f.writer.Write(p)
}

func (f *File) ensureBegun() (err error) {
	if f.begin != nil {
		err, f.begin = f.begin(), nil
	}
	return err
}

// Commit closes a finished output.
func (f *File) Commit() error {
	err := f.commit()
	if err != nil {
		f.Abandon()
	}
	return err
}

func (f *File) commit() error {
	if f.file == nil {
		return nil
	}
	err := f.ensureBegun()
	if err == nil && f.replay != nil {
		err = f.replay.finish()
	}
	if err == nil && f.final != "" {
		err = f.file.Sync()
	}
	f.closeInputs() // Windows replaces no open file
	switch err := errors.Join(err, f.file.Close()); {
	case err != nil:
		return err
	case f.journal != nil:
		return f.journal.remove()
	case f.final == "":
		return nil
	}
	if err := os.Rename(f.file.Name(), f.final); err != nil {
		return err
	}
	return removeJournal(f.final)
}

// removeJournal removes any that is left of the run whose output is being replaced.
func removeJournal(output string) error {
	if !exists(journalPath(output)) {
		return nil
	}
	return os.Remove(journalPath(output))
}

func (f *File) closeInputs() {
	for _, input := range f.inputs {
		_ = input.Close() // it was only read
	}
	f.inputs = nil
}

// Abandon closes an unfinished output. The error that ended the run is the one to report, so it has none.
func (f *File) Abandon() {
	f.closeInputs()
	if f.file != nil {
		_ = f.file.Close()
	}
	if f.final != "" {
		_ = os.Remove(f.file.Name())
	}
	switch {
	case f.journal == nil:
	case hasBytes(f.journal.file.Name()):
		_ = f.journal.close()
	default:
		_ = f.journal.remove()
	}
}

// Overruled counts by status the rows that the file has in the end, less those
// that were written to it. They differ where an earlier run's row has stayed.
func (f *File) Overruled() map[solver.Status]int64 {
	if f.replay == nil {
		return nil
	}
	return f.replay.overruled
}

// Resumable reports whether an abandoned output can be gone on with.
func (f *File) Resumable() bool { return f.journal != nil }
