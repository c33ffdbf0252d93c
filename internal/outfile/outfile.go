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

	"github.com/fewest/fewest/internal/dataset"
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

	writer  io.Writer
	file    *os.File
	final   string // the name that file gets when it is whole
	journal *journal
	replay  *replay
}

// Open opens the output. To resume, it reads from records those that the file
// already answers. Records is nil if there are no Inputs.
func Open(config Config, records Records) (*File, error) {
	resumable := config.Options != nil && (config.Format == "jsonl" || config.Format == "csv")
	info, err := os.Stat(config.Path)
	plain := config.Path != "" && config.Path != "-" && (err != nil || info.Mode().IsRegular())
	switch {
	case config.Resume && config.Force:
		return nil, refuse("--resume goes on with a run and --force starts it again: give one")
	case config.Resume && (!plain || !resumable):
		return nil, refuse("--resume needs -o with a JSON Lines or CSV file")
	case config.Path == "" || config.Path == "-":
		return &File{writer: config.Stdout}, nil
	case !plain: // a device or a pipe
		return create(config.Path)
	}
	if err := config.guard(info); err != nil {
		return nil, err
	}
	switch {
	case resumable:
		return openJournalled(config, records)
	case config.Format == "parquet":
		return createWhole(config.Path)
	}
	_ = os.Remove(statePath(config.Path))
	return create(config.Path)
}

// guard refuses to overwrite an input or an unfinished run.
func (c Config) guard(output fs.FileInfo) error {
	for _, input := range c.Inputs {
		if info, err := c.stat(input); err == nil && output != nil && os.SameFile(info, output) {
			return refuse("%s is an input of this run; choose another name for -o", c.Path)
		}
	}
	if _, err := os.Stat(statePath(c.Path)); err == nil && output != nil && !c.Resume && !c.Force {
		return refuse("%s holds an unfinished run; give --resume to go on with it, or --force to start again", c.Path)
	}
	return nil
}

func (c Config) stat(input string) (fs.FileInfo, error) {
	if input == "-" {
		return c.Stdin.Stat()
	}
	return os.Stat(input)
}

func create(path string) (*File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return nil, RefusalError{err}
	}
	return &File{writer: file, file: file}, nil
}

// createWhole writes under another name until Commit. The name is fixed, so
// the next run replaces what a killed one left.
func createWhole(path string) (*File, error) {
	f, err := create(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".part"))
	if err != nil {
		return nil, err
	}
	f.final = path
	return f, nil
}

// Note records that the next row answers this record. Call it before writing the row.
func (f *File) Note(record *dataset.Record, status solver.Status) {
	if f.journal != nil {
		f.journal.add(record, status)
	}
}

// Write implements io.Writer. The journal goes first, so it covers every row in the file.
func (f *File) Write(p []byte) (int, error) {
	if f.journal != nil {
		if err := f.journal.flush(); err != nil {
			return 0, err
		}
	}
	return f.writer.Write(p)
}

// Commit closes a finished output.
func (f *File) Commit() error {
	if f.file == nil {
		return nil
	}
	var err error
	if f.replay != nil {
		err = f.replay.finish()
	}
	if f.final != "" {
		err = f.file.Sync()
	}
	if err = errors.Join(err, f.file.Close()); err == nil && f.final != "" {
		err = os.Rename(f.file.Name(), f.final)
	}
	if err != nil {
		f.Abandon()
	} else if f.journal != nil {
		err = f.journal.remove()
	}
	return err
}

// Abandon closes an unfinished output.
func (f *File) Abandon() {
	if f.file != nil {
		_ = f.file.Close()
	}
	if f.final != "" {
		_ = os.Remove(f.file.Name())
	}
	if f.journal != nil {
		f.journal.close()
	}
}

// Resumable reports whether an abandoned output can be gone on with.
func (f *File) Resumable() bool { return f.journal != nil }
