package read

import (
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/producer"
)

const (
	// patience is how long a pipe may be waited for in silence. It changes no row.
	patience = 2 * time.Second
	// maxWarnings is how many of a file's passed lines are each named.
	maxWarnings = 20
)

// A file is an input that is being read.
type file struct {
	input
	*settings
	opened
	log zerolog.Logger

	rows    *source.Buffer
	row     source.Row
	header  source.Header
	why     string // of the layout
	settled bool   // set once the decoder has the fields too
	decoder *decoder
	goal    string
	id      []byte // for a file that is one board without an id

	sample   detect.Sample
	sampled  int      // rows that the sample has had, and that are still to be read
	passed   int      // lines
	warnings []func() // of those, to be logged
}

// start settles the plan and judges it by the first records. It adds the bytes that
// are read to consumed. Even after an error, the file must be closed.
func (f *file) start(consumed *atomic.Int64) (err error) {
	defer f.explainWait().Stop()
	if err := f.open(f.input, f.settings, consumed); err != nil {
		return err
	}
	request := f.request
	if f.text == nil {
		request.Format, f.why = f.format, "its first bytes say so"
		f.rows, f.header.Names = &source.Buffer{Source: f.binary.Rows}, f.binary.Names
	} else if request.Plan, err = f.startText(request); err != nil {
		return err
	}
	if len(f.rows.Peek(1)) == 0 && !f.endsWithin(0) {
		return f.rows.End()
	}
	f.use(detect.ByName(f.header, request))
	return f.settle()
}

// use decodes the records from now on with these fields.
func (f *file) use(found *detect.Found) {
	f.decoder, f.sample.Found = newDecoder(f.settings, found), found
	f.goal = f.decoder.describeGoal(f.firstRows())
}

// settle finds the fields, and judges the plan. It does not yet if a pipe's next record is broken, since
// that needs no fields and its writer may want the answer. Nor does a program's stated kind of row wait.
func (f *file) settle() error {
	first, request := f.rows.Peek(1), f.decoder.Request
	if f.pipe && len(first) > 0 && first[0].Broken != nil && !request.IsText() && !f.sample.IsFull() {
		return nil
	}
	defer f.explainWait().Stop()
	if f.settled = true; !f.pipe || !request.Independent || request.BoardField == "" {
		found, err := detect.Fields(f.rows, f.header, request)
		if err != nil {
			return err
		}
		f.use(found)
	}
	if f.sample.IsPart = f.name != "" && f.endsWithin(1); f.sample.IsPart {
		f.id = rawjson.AppendString(nil, stream.UTF8([]byte(f.name)))
	}
	return f.judgeAhead(newDecoder(f.settings, f.decoder.Found))
}

func (f *file) startText(request detect.Request) (p Plan, err error) {
	request.Sheet = f.binary.Sheet
	if request.Format == f.format { // a sheet's layout is still to be found
		request.Format = ""
	}
	if request.Plan, f.why, err = detect.Layout(f.text, request); err != nil {
		return p, err
	}
	request.Warn, request.NoteGoal = f.warn, f.sample.NoteGoal
	f.rows, f.header, err = source.Open(f.text, request.Config)
	return request.Plan, err
}

// endsWithin reports whether at most n rows are left.
func (f *file) endsWithin(n int) bool {
	return len(f.rows.Peek(n+1)) <= n && errors.Is(f.rows.End(), io.EOF)
}

// firstRows returns some rows that take no waiting.
func (f *file) firstRows() []source.Row {
	if f.pipe {
		return f.rows.Peek(1)
	}
	return f.rows.Peek(detect.SampleSize)
}

func (f *file) explainWait() *time.Timer {
	return time.AfterFunc(patience, func() {
		if f.pipe {
			f.log.Info().Msgf("waiting for up to %d records to see how to read them, or which columns --keep needs; "+
				"an empty line ends a grid, and the flags of fewest inspect spare most of the wait", detect.SampleSize)
		}
	})
}

// warn only notes a line for read to log, so that a file which is refused gets just one message.
func (f *file) warn(line int64, message string) {
	if f.passed++; f.passed <= maxWarnings {
		f.warnings = append(f.warnings, func() { f.log.Warn().Int64("line", line).Msg(message) })
	}
}

// judgeAhead gives the sample its records before any is read, so that a file which is refused has no
// answers. Whoever writes to a pipe may be waiting for answers, so there it stops at the first board.
func (f *file) judgeAhead(d *decoder) error {
	var rec producer.Row
	for ; !f.sample.IsFull() && f.sampled < detect.SampleSize && (!f.pipe || f.sample.IsSuspect()); f.sampled++ {
		rows := f.rows.Peek(f.sampled + 1)
		if len(rows) == f.sampled {
			if end := f.rows.End(); errors.Is(end, stream.ErrEncoding) {
				return end
			}
			return f.judge(f.endsWithin(f.sampled))
		}
		row := rows[f.sampled].Clone()
		if err := d.decode(&rec, &row); err != nil {
			return err
		}
		d.addTo(&f.sample, &rec, &row)
	}
	return f.judge(false)
}

// judge returns the sample's doubt, or logs it if it is too light to stop the run.
func (f *file) judge(ended bool) error {
	doubt := f.sample.Doubt(ended)
	if doubt == nil {
		return nil
	} else if doubt.Weight == detect.Strong || doubt.Weight == detect.Slight && !f.pipe {
		return doubt
	}
	f.log.Warn().Msg(doubt.Error())
	return nil
}

func (f *file) logPlan(level zerolog.Level) {
	if f.endsWithin(0) {
		f.log.Warn().Msg("the file holds no records")
		return
	}
	d := f.decoder
	event := f.log.WithLevel(level).Str("format", d.Family()).Str("board_field", d.board.Path)
	if slices.ContainsFunc(f.firstRows(), func(row source.Row) bool { return !d.id.Pick(&row).Blank() }) {
		event.Str("id_field", d.id.Path)
	}
	if d.Format == plan.Table {
		event.Bool("header", d.Header == plan.Yes)
	}
	event.Str("goal", f.goal).Msg("reading")
}

func (f *file) read(rec *producer.Row) error {
	err := f.decodeNext(rec)
	if f.settled && f.sample.IsOpen() && (err == nil || errors.Is(err, io.EOF)) {
		if doubt := f.judge(err != nil); doubt != nil {
			return doubt
		}
	}
	for ; len(f.warnings) > 0; f.warnings = f.warnings[1:] {
		f.warnings[0]()
	}
	if err != nil && f.passed > maxWarnings {
		f.log.Warn().Int("lines", f.passed-maxWarnings).Msg("more lines were passed over")
	}
	rec.File, rec.Checked, rec.Pause = f.path, true, f.pipe && f.rows.Drained()
	if rec.ID == nil {
		rec.ID = f.id
	}
	return err
}

func (f *file) decodeNext(rec *producer.Row) error {
	for {
		if !f.settled {
			if err := f.settle(); err != nil {
				return err
			}
		}
		if err := f.rows.Next(&f.row); err != nil {
			return err
		} else if err := f.decoder.decode(rec, &f.row); err != nil {
			return err
		}
		if f.sampled > 0 {
			f.sampled--
		} else if !f.sample.IsFull() {
			f.decoder.addTo(&f.sample, rec, &f.row)
		}
		if !f.row.Remark || rec.Invalid == "" {
			return nil
		}
		f.warn(f.row.Line, "passing over a comment that could be a record")
	}
}
