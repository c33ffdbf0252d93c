package read

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/plan"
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

	opened int   // inputs
	before int64 // the bytes of those before the open one
	file   *file
	err    error // that ended the records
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
	for err == nil && (r.file == nil || r.opened < len(inputs) && r.file.endsWithin(0)) {
		err = r.openNext()
	}
	if err != nil {
		return nil, err
	} else if err := r.judgeTogether(); err != nil {
		_ = r.Close() // the refusal is the one to report
		return nil, err
	}
	r.schema, r.goal = r.file.schema(), r.file.goal
	return r, nil
}

// openNext closes the open file, if there is one, and opens the next.
func (r *Reader) openNext() error {
	in, last := r.inputs[r.opened], r.file
	if last != nil {
		if err := last.close(); err != nil {
			return fileError(last.path, err)
		}
		r.before += last.size
	}
	next := &file{input: in, settings: r.settings, log: r.settings.Log.With().Str("file", in.path).Logger()}
	if err := next.start(&r.consumed); err != nil {
		_ = next.close() // the first failure is the one to report
		return fileError(in.path, err)
	}
	level := zerolog.InfoLevel
	if last != nil && last.decoder.Plan == next.decoder.Plan {
		level = zerolog.DebugLevel
	}
	next.logPlan(level)
	r.file, r.opened = next, r.opened+1
	return nil
}

// judgeTogether reads the first small files ahead, since a file of one board says too little
// by itself. It also reads any whose name is a goal's, which must not be solved as a task.
func (r *Reader) judgeTogether() error {
	const small = 4 << 10
	var singles detect.Tasks
	for i, in := range r.inputs {
		isGoal := plan.HintsAtGoal(strings.TrimSuffix(filepath.Base(in.path), filepath.Ext(in.path)))
		if in.name == "" || in.pipe || in.size > small || i >= detect.SampleSize && !isGoal {
			continue
		}
		f := &file{input: in, settings: r.settings}
		err := f.start(new(atomic.Int64))
		_ = f.close() // it was only read
		switch {
		case isRefusal(err):
			return fileError(in.path, err)
		case f.id == nil || len(f.sample.Tasks) == 0:
		case isGoal && len(r.inputs) > 1:
			return fileError(in.path, slices.Concat(r.file.sample.Tasks, f.sample.Tasks)[0].DoubtFile(in.path, f.sample.Tasks[0].Board))
		default:
			singles = append(singles, f.sample.Tasks...)
		}
	}
	if doubt := singles.AnotherGoal(); doubt != nil && !r.settings.Independent {
		return &InputError{Err: doubt}
	}
	return nil
}

// isRefusal reports whether an error casts doubt on the records before it too, as a truncated file does not.
func isRefusal(err error) bool {
	return errors.As(err, new(*detect.DoubtError)) || errors.Is(err, stream.ErrEncoding)
}

// Read sets rec to the next record, whose slices are valid until the next call and
// must not be changed. On a pipe it waits for no more than that record.
//
// The Instance is valid, or zero if Invalid says why not. Its Goal is nil for solver.Last and for
// marble boards. Line is the record's first line, or its number in a JSON array or Parquet.
// A caller that uses Known or Earlier must set them after every call.
func (r *Reader) Read(rec *producer.Row) error {
	for r.err == nil {
		switch err := r.file.read(rec); {
		case err == nil:
			if count := r.file.binary.Count; count > 0 { // its bytes are not read in order
				r.consumed.Store(r.before + int64(float64(r.file.size)*float64(rec.Line)/float64(count)))
			}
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
