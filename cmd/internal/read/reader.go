package read

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync/atomic"

	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/producer"
)

// A Reader yields the records of several files, one file after another. It is a producer.Source.
type Reader struct {
	settings *settings
	inputs   []input
	schema   *Schema
	goal     string

	total    int64 // bytes; 0 if unknown
	consumed atomic.Int64

	opened int // inputs
	file   *file
	// singles has the puzzles of the first files of one board, which are judged together.
	singles detect.Tasks
	held    []producer.Row
	err     error // follows them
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
	r := &Reader{settings: s, inputs: inputs}
	if !slices.ContainsFunc(inputs, func(in input) bool { return in.pipe }) {
		for _, in := range inputs {
			r.total += in.size
		}
	}
	for r.file == nil || r.file.isEmpty() && r.opened < len(inputs) {
		if err := r.openNext(); err != nil {
			return nil, err
		}
	}
	r.schema, r.goal = r.file.schema(), r.file.goal
	first := new(producer.Row)
	if r.err = r.next(first); r.err == nil {
		r.hold(first)
	}
	if err = s.doubtGoalFiles(inputs, r.held); err == nil && isRefusal(r.err) {
		err = r.err
	}
	if err != nil {
		_ = r.Close() // the refusal is the one to report
		return nil, err
	}
	return r, nil
}

// openNext closes the open file, if there is one, and opens the next.
func (r *Reader) openNext() error {
	in := r.inputs[r.opened]
	next := &file{input: in, settings: r.settings, consumed: &r.consumed, before: r.consumed.Load()}
	next.log = r.settings.Log.With().Str("file", in.path).Logger()
	if r.file != nil {
		next.lastPlan = r.file.decoder.Plan
		if err := r.file.close(); err != nil {
			return fileError(r.file.path, err)
		}
	}
	if err := next.start(); err != nil {
		_ = next.close() // the first failure is the one to report
		return fileError(in.path, err)
	}
	r.file = next
	r.opened++
	return nil
}

// Read sets rec to the next record, whose slices are valid until the next call and
// must not be changed. On a pipe it waits for no more than that record, unless it is in doubt.
//
// The Instance is valid, or zero if Invalid says why not. Its Goal is nil for solver.Last and for
// marble boards. Line is the record's first line, or its number in a JSON array or Parquet.
// A caller that uses Known or Earlier must set them after every call.
func (r *Reader) Read(rec *producer.Row) error {
	if len(r.held) == 0 && r.err == nil {
		if r.err = r.next(rec); r.err != nil || !r.file.isOnTrial() {
			return r.err
		}
		r.hold(rec)
	}
	if len(r.held) == 0 {
		return r.err
	}
	*rec, r.held[0], r.held = r.held[0], producer.Row{}, r.held[1:]
	return nil
}

// errPipeIsNext keeps the records that are held from waiting for another input.
var errPipeIsNext = errors.New("a pipe is next")

// hold keeps rec and those after it until their file is judged, so that a file which is
// refused has no answers. Small files are held together, up to a bound.
func (r *Reader) hold(rec *producer.Row) {
	defer r.file.explainWait().Stop()
	for size := 0; r.err == nil; r.err = r.next(rec) {
		r.held, size = append(r.held, Clone(rec)), size+len(rec.ID)+len(rec.Note)+len(FieldsOf(rec).Field)+len(rec.Instance.Cells)
		if !r.file.isOnTrial() || len(r.held) == 10*detect.SampleSize || size > stream.MaxRecord {
			return
		}
	}
	if errors.Is(r.err, errPipeIsNext) {
		r.err = nil
	} else if isRefusal(r.err) {
		r.held = nil
	}
}

// isRefusal reports whether an error casts doubt on the records before it too, as a truncated file does not.
func isRefusal(err error) bool {
	return errors.As(err, new(*detect.DoubtError)) || errors.Is(err, stream.ErrEncoding)
}

// next reads a record from the open file or a later one.
func (r *Reader) next(rec *producer.Row) error {
	for {
		f := r.file
		err := f.read(rec)
		switch last := r.opened == len(r.inputs); {
		case err == nil:
			return nil
		case !errors.Is(err, io.EOF):
			return fileError(f.path, err)
		case !last && len(r.held) > 0 && r.inputs[r.opened].pipe:
			return errPipeIsNext
		case len(r.singles) < detect.SampleSize && !f.Independent:
			if f.id != nil {
				r.singles = append(r.singles, f.sample.Tasks...)
			}
			if last || len(r.singles) == detect.SampleSize {
				if doubt := r.singles.AnotherGoal(); doubt != nil {
					return &InputError{Err: doubt}
				}
			}
		}
		if r.opened == len(r.inputs) {
			return io.EOF
		} else if err := r.openNext(); err != nil {
			return err
		}
	}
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
	found, why := r.file.decoder.Found, []string{r.file.why}
	if found.Why != "" {
		why = append(why, fmt.Sprintf("the board's field is %q, %s", found.BoardField, found.Why))
	}
	return found.Plan, why
}

// Goal describes the goal of the first file's puzzles.
func (r *Reader) Goal() string { return r.goal }

// DefaultGoal describes the goal of puzzles without one of their own.
func (r *Reader) DefaultGoal() string { return r.settings.defaultGoal() }

// Close closes the open file, unless that is standard input. It must not be
// called while Read runs.
func (r *Reader) Close() error { return r.file.close() }
