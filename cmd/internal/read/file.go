package read

import (
	"errors"
	"io"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
)

// sampleSize is how many records of a file are checked before the first is given out.
const sampleSize = detect.SampleSize

// A file is an input that is being read.
type file struct {
	input
	*settings
	handle   *os.File // nil for standard input
	spool    *stream.Spool
	consumed *atomic.Int64
	before   int64 // the bytes of earlier files

	binary *source.Contents // nil for text
	rows   *source.Buffer
	header source.Header
	notes  *notes

	found   detect.Found
	why     string // of the layout
	settled bool   // set once found has the fields too
	decoder *decoder
	goal    string
	id      []byte // for a file that is one board without an id
	given   int64  // rows
	pairing pairing
}

// content opens the file.
func (f *file) content() (content *stream.Content, err error) {
	if f.path == stdinPath {
		return stream.Open(f.Stdin, f.consumed)
	}
	if f.handle, err = os.Open(f.path); err != nil {
		return nil, err
	}
	return stream.Open(f.handle, f.consumed)
}

// open settles the plan. Only if a pipe starts with broken records does that wait
// until they are read, since they need none and their writer may want the answers.
func (f *file) open(last *file) error {
	f.before, f.found.Plan = f.consumed.Load(), f.Plan
	content, err := f.content()
	if err != nil {
		return err
	}
	f.notes = &notes{log: f.Log.With().Str("file", f.path).Logger(), last: last}
	if err = f.openBinary(content); err == nil && f.binary != nil && f.binary.Text != nil {
		content, err = stream.Open(f.binary.Text, new(atomic.Int64))
	}
	if err == nil && (f.binary == nil || f.binary.Text != nil) {
		err = f.openText(content)
	}
	if err != nil {
		return err
	}
	f.decoder = newDecoder(f.settings, f.found)
	if first := f.rows.Peek(1); len(first) == 0 && !errors.Is(f.rows.End(), io.EOF) {
		return f.rows.End()
	} else if f.pipe && f.startsBroken() {
		f.goal = f.decoder.describeGoal(nil)
		return nil
	}
	return f.detect()
}

func (f *file) openText(content *stream.Content) error {
	text, err := content.Text()
	if err != nil {
		return err
	}
	if f.pipe {
		defer time.AfterFunc(patience, f.notes.waiting).Stop()
	}
	request := f.request
	if f.binary != nil && request.Format == f.found.Plan.Format {
		request.Format = ""
	}
	if f.found.Plan, f.why, err = detect.Layout(text, request); err != nil {
		return err
	}
	config := f.request.Config
	config.Plan, config.Warn = f.found.Plan, f.notes.passed
	f.rows, f.header, err = source.Open(text, config)
	return err
}

// openBinary opens the file as the binary format that it starts like, if there is one.
// Those are read at random, so a pipe or an archive is copied first.
func (f *file) openBinary(content *stream.Content) (err error) {
	whole := io.NewSectionReader(f.handle, 0, f.size)
	candidates := slices.DeleteFunc(slices.Clone(binaries), func(b source.Binary) bool { return b.Name != f.Format && !content.HasPrefix(b.Magic) })
	if len(candidates) > 0 && (f.handle == nil || f.pipe || content.Compressed) {
		if f.spool, err = content.Spool(); err != nil {
			return err
		}
		whole = f.spool.Content()
	}
	for _, format := range candidates {
		if f.binary, err = format.Open(whole, f.Plan); err != nil {
			return err
		} else if f.binary != nil {
			f.found.Plan.Format, f.why = format.Name, "its first bytes say so"
			f.rows, f.header.Names = &source.Buffer{Source: f.binary.Rows}, f.binary.Names
			return nil
		}
	}
	if len(candidates) > 0 {
		return errors.New("this is an archive of another kind; unpack it and name the folder")
	}
	return nil
}

func (f *file) startsBroken() bool {
	first := f.rows.Peek(1)
	return len(first) > 0 && first[0].Broken != nil && !f.found.Plan.IsText() && f.given < sampleSize
}

// detect finds the fields. If no read can wait, it also tries the first records,
// so that a file that must be refused is refused before it has any answers.
func (f *file) detect() (err error) {
	if f.pipe {
		defer time.AfterFunc(patience, f.notes.waiting).Stop()
	}
	request := f.request
	request.Plan, f.settled = f.found.Plan, true
	if f.found, err = detect.Fields(f.rows, f.header, request); err != nil {
		return err
	}
	seen := f.rows.Peek(1)
	if !f.pipe {
		seen = f.rows.Peek(sampleSize)
		if err := f.try(seen); err != nil {
			return err
		}
	}
	if f.name != "" && len(f.rows.Peek(2)) == 1 && errors.Is(f.rows.End(), io.EOF) && f.given == 0 {
		f.id = rawjson.AppendString(nil, stream.UTF8([]byte(f.name)))
	}
	f.decoder = newDecoder(f.settings, f.found)
	f.goal = f.decoder.describeGoal(seen)
	f.notes.reading(f, seen)
	return nil
}

func (f *file) try(rows []source.Row) error {
	trial := newDecoder(f.settings, f.found)
	for _, row := range rows {
		if err := trial.decode(new(Record), new(row.Clone())); err != nil {
			return err
		}
	}
	if source.IsGoalError(f.rows.End()) {
		return f.rows.End()
	}
	return nil
}

func (f *file) isEmpty() bool {
	return f.given == 0 && len(f.rows.Peek(1)) == 0 && errors.Is(f.rows.End(), io.EOF)
}

func (f *file) read(rec *Record, row *source.Row) error {
	for {
		if !f.settled && !f.startsBroken() {
			if err := f.detect(); err != nil {
				return err
			}
		}
		err := f.rows.Next(row)
		if errors.Is(err, io.EOF) {
			f.notes.ended(f)
		}
		if err == nil {
			err = f.decoder.decode(rec, row)
		}
		if err != nil {
			return err
		}
		if !row.Remark || rec.Invalid == "" {
			break
		}
		f.notes.passed(row.Line, "passing over a comment that could be a record")
	}
	f.given++
	if f.binary != nil && f.binary.Count > 0 { // its bytes are not read in order
		f.consumed.Store(f.before + int64(float64(f.size)*float64(row.Line)/float64(f.binary.Count)))
	}
	if !f.pairing.refuted {
		f.pairing.add(f, rec, row)
	}
	rec.File, rec.Pause = f.path, f.pipe && f.rows.Drained()
	if rec.ID == nil {
		rec.ID = f.id
	}
	return nil
}

func (f *file) close() (err error) {
	if f.binary != nil && f.binary.Close != nil {
		err, f.binary.Close = f.binary.Close(), nil
	}
	if f.spool != nil {
		err = errors.Join(err, f.spool.Close())
	}
	if f.handle != nil {
		err = errors.Join(err, f.handle.Close())
	}
	f.spool, f.handle = nil, nil
	return err
}
