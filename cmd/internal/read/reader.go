package read

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
)

// Records yields an input's records, as a *Reader does.
type Records interface {
	Read(*Record) error
}

// A Reader yields the records of several files, one file after another.
type Reader struct {
	settings *settings
	inputs   []input
	schema   *Schema
	goal     string

	total    int64 // bytes; 0 if unknown
	consumed atomic.Int64

	opened int // inputs
	file   *file
	row    source.Row
	err    error
}

// Open checks the options and the paths, which are files, folders or "-", and
// settles the plan of the first file with records. On a pipe it waits for one.
// Its errors, and all of Read's but io.EOF, are of type *InputError.
func Open(paths []string, o Options) (*Reader, error) {
	s, err := o.validate()
	if err != nil {
		return nil, err
	}
	inputs, err := s.expand(paths)
	if err != nil {
		return nil, err
	}
	r := &Reader{settings: s, inputs: inputs, total: totalSize(inputs)}
	for r.file == nil || r.file.isEmpty() && r.opened < len(inputs) {
		if err := r.openNext(); err != nil {
			return nil, err
		}
	}
	r.schema, r.goal = r.file.schema(), r.file.goal
	return r, nil
}

// IsPacked reports whether content is compressed or binary, so that its size says little of its records'.
func IsPacked(content []byte) bool {
	opened, err := stream.Open(bytes.NewReader(content), new(atomic.Int64))
	return err != nil || opened.Compressed || slices.ContainsFunc(binaries, func(b source.Binary) bool { return opened.HasPrefix(b.Magic) }) // only an archive fails to open
}

func totalSize(inputs []input) (total int64) {
	for _, in := range inputs {
		if in.pipe {
			return 0
		}
		total += in.size
	}
	return total
}

// openNext closes the open file, if there is one, and opens the next.
func (r *Reader) openNext() error {
	if r.file != nil {
		if err := r.file.close(); err != nil {
			return fileError(r.file.path, err)
		}
	}
	in := r.inputs[r.opened]
	next := &file{input: in, settings: r.settings, consumed: &r.consumed}
	if err := next.open(r.file); err != nil {
		_ = next.close() // the first failure is the one to report
		return fileError(in.path, err)
	}
	r.file = next
	r.opened++
	return nil
}

// Read overwrites rec with the next record, whose slices are valid until the
// next call and must not be changed. It waits for no input beyond that record.
func (r *Reader) Read(rec *Record) error {
	for r.err == nil {
		switch err := r.file.read(rec, &r.row); {
		case err == nil:
			return nil
		case !errors.Is(err, io.EOF):
			r.err = fileError(r.file.path, err)
		case r.opened == len(r.inputs):
			r.err = io.EOF
		default:
			r.err = r.openNext()
		}
	}
	return r.err
}

// Files returns the paths that are read, with "-" for standard input.
func (r *Reader) Files() []string {
	paths := make([]string, len(r.inputs))
	for i, in := range r.inputs {
		paths[i] = in.path
	}
	return paths
}

// Progress returns the share of the input's bytes that has been read, which is
// unknown if a pipe is among the files. Any goroutine may call it.
func (r *Reader) Progress() (fraction float64, known bool) {
	if r.total == 0 {
		return 0, false
	}
	return min(float64(r.consumed.Load())/float64(r.total), 1), true
}

// Schema returns the columns in which to write the records back.
func (r *Reader) Schema() *Schema { return r.schema }

// Plan returns the plan of the open file, and the reasons for it.
func (r *Reader) Plan() (p Plan, why []string) {
	f := r.file
	why = []string{f.why}
	if f.found.Located && !f.found.Plan.IsText() {
		why = append(why, fmt.Sprintf("the board's field is %q, %s", f.found.Plan.BoardField, f.found.Why))
	}
	return f.found.Plan, why
}

// Goal describes the goal of the first file's puzzles.
func (r *Reader) Goal() string { return r.goal }

// DefaultGoal describes the goal of puzzles without one of their own.
func (r *Reader) DefaultGoal() string { return r.settings.defaultGoal() }

// Close closes the open file, unless that is standard input. It must not be
// called while Read runs.
func (r *Reader) Close() error { return r.file.close() }
