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
	"github.com/fewest/fewest/internal/grid"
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
	log      zerolog.Logger
	consumed *atomic.Int64
	before   int64 // the bytes of earlier files
	lastPlan Plan  // of the file before

	rows    *source.Buffer
	row     source.Row
	header  source.Header
	why     string // of the layout
	settled bool   // set once the decoder has the fields too
	decoder *decoder
	goal    string
	id      []byte // for a file that is one board without an id

	sample   detect.Sample
	judged   bool     // set once the sample has borne the plan out
	given    int64    // records
	passed   int      // lines
	warnings []func() // of those, to be logged

	// What stands beside the records and may be their goal.
	goalLabel string
	labelled  grid.Goal
}

// start settles the plan. Only if a pipe starts with broken records do the fields wait
// until those are read, since they need none and their writer may want the answers.
func (f *file) start() (err error) {
	if err := f.open(f.input, f.settings, f.consumed); err != nil {
		return err
	}
	request := f.request
	if f.text == nil {
		request.Format, f.why = f.format, "its first bytes say so"
		f.rows, f.header.Names = &source.Buffer{Source: f.binary.Rows}, f.binary.Names
	} else if request.Plan, err = f.startText(request); err != nil {
		return err
	}
	f.use(detect.ByName(f.header, request), nil)
	if len(f.rows.Peek(1)) == 0 && !errors.Is(f.rows.End(), io.EOF) {
		return f.rows.End()
	} else if f.pipe && f.startsBroken() {
		return nil
	}
	return f.settle()
}

func (f *file) startText(request detect.Request) (p Plan, err error) {
	defer f.explainWait().Stop()
	request.Sheet = f.binary.Sheet
	if request.Format == f.format { // a sheet's layout is still to be found
		request.Format = ""
	}
	if request.Plan, f.why, err = detect.Layout(f.text, request); err != nil {
		return p, err
	}
	request.Warn, request.NoteGoal = f.warn, func(label string, goal grid.Goal) { f.goalLabel, f.labelled = label, goal }
	f.rows, f.header, err = source.Open(f.text, request.Config)
	return request.Plan, err
}

func (f *file) explainWait() *time.Timer {
	return time.AfterFunc(patience, func() {
		if f.pipe {
			f.log.Info().Msgf("waiting for up to %d records to see how to read them; an empty line ends a grid, and the flags of fewest inspect spare the wait", detect.SampleSize)
		}
	})
}

// warn waits while the file may yet be refused, which then takes just one message.
func (f *file) warn(line int64, message string) {
	if f.passed++; f.passed <= maxWarnings {
		f.warnings = append(f.warnings, func() { f.log.Warn().Int64("line", line).Msg(message) })
	}
}

func (f *file) startsBroken() bool {
	first := f.rows.Peek(1)
	return len(first) > 0 && first[0].Broken != nil && !f.decoder.IsText() && f.given < detect.SampleSize
}

// use decodes the records from now on with these fields. The rows are some that are at hand.
func (f *file) use(found *detect.Found, rows []source.Row) {
	f.decoder, f.sample.Found = newDecoder(f.settings, found), found
	f.goal = f.decoder.describeGoal(rows)
}

// settle finds the fields. A program that sends a stated kind of row at a time is never kept waiting.
func (f *file) settle() (err error) {
	defer f.explainWait().Stop()
	found := f.decoder.Found
	if f.settled = true; !f.pipe || !found.Independent || found.BoardField == "" {
		if found, err = detect.Fields(f.rows, f.header, found.Request); err != nil {
			return err
		}
	}
	seen := f.rows.Peek(1)
	if !f.pipe {
		seen = f.rows.Peek(detect.SampleSize)
	}
	if f.name != "" && len(f.rows.Peek(2)) == 1 && errors.Is(f.rows.End(), io.EOF) && f.given == 0 {
		f.id = rawjson.AppendString(nil, stream.UTF8([]byte(f.name)))
	}
	f.use(found, seen)
	f.logPlan(seen)
	return nil
}

// logPlan does so quietly if the file before was read alike.
func (f *file) logPlan(seen []source.Row) {
	d, level := f.decoder, zerolog.InfoLevel
	if f.isEmpty() {
		f.log.Warn().Msg("the file holds no records")
		return
	} else if d.Plan == f.lastPlan {
		level = zerolog.DebugLevel
	}
	event := f.log.WithLevel(level).Str("format", family(&d.Config)).Str("board_field", d.board.Path)
	if slices.ContainsFunc(seen, func(row source.Row) bool { return !d.id.Pick(&row).Blank() }) {
		event.Str("id_field", d.id.Path)
	}
	if d.Format == plan.Table {
		event.Bool("header", d.Header == plan.Yes)
	}
	event.Str("goal", f.goal).Msg("reading")
}

// family names a format as the log does.
func family(c *source.Config) string {
	switch {
	case c.IsText(), c.Delimiter == "space":
		return plan.Text
	case c.Delimiter == "tab":
		return plan.TSV
	case c.Format == plan.JSONValues, c.Format == plan.JSONDocument:
		return plan.JSON
	}
	return c.Format
}

func (f *file) isEmpty() bool {
	return f.given == 0 && len(f.rows.Peek(1)) == 0 && errors.Is(f.rows.End(), io.EOF)
}

// isOnTrial reports whether the records that are read should be held back, since the file may yet be
// refused. Whoever writes to a pipe may be waiting for answers, so there it takes a reason.
func (f *file) isOnTrial() bool { return !f.judged && (!f.pipe || f.sample.IsSuspect()) }

func (f *file) read(rec *producer.Row) error {
	err := f.decodeNext(rec)
	if err == nil {
		f.given++
		rec.File, rec.Checked, rec.Pause = f.path, true, f.pipe && f.rows.Drained()
		if rec.ID == nil {
			rec.ID = f.id
		}
		if f.binary.Count > 0 { // its bytes are not read in order
			f.consumed.Store(f.before + int64(float64(f.size)*float64(rec.Line)/float64(f.binary.Count)))
		}
	} else if !errors.Is(err, io.EOF) {
		return err
	}
	if !f.judged || f.goalLabel != "" {
		if doubt := f.judge(rec, err != nil); doubt != nil {
			return doubt
		}
	}
	for ; len(f.warnings) > 0 && !f.isOnTrial(); f.warnings = f.warnings[1:] {
		f.warnings[0]()
	}
	if err != nil && f.passed > maxWarnings {
		f.log.Warn().Int("lines", f.passed-maxWarnings).Msg("more lines were passed over")
		f.passed = 0
	}
	return err
}

func (f *file) decodeNext(rec *producer.Row) error {
	for {
		if !f.settled && !f.startsBroken() {
			if err := f.settle(); err != nil {
				return err
			}
		}
		if err := f.rows.Next(&f.row); err != nil {
			return err
		} else if f.text == nil && f.row.Broken == nil {
			f.row.Layout = 1 // its rows have every column
		}
		if err := f.decoder.decode(rec, &f.row); err != nil || !f.row.Remark || rec.Invalid == "" {
			return err
		}
		f.warn(f.row.Line, "passing over a comment that could be a record")
	}
}

// judge adds a record to the sample, unless the file has ended, and returns any doubt that there then is.
func (f *file) judge(rec *producer.Row, ended bool) error {
	if !ended && !f.judged {
		f.decoder.addTo(&f.sample, rec, &f.row)
	}
	if f.goalLabel != "" && len(f.sample.Tasks) > 0 {
		return f.sample.DoubtLabel(f.goalLabel, f.labelled)
	} else if f.judged || !ended && f.given < detect.SampleSize {
		return nil
	}
	f.judged = true
	if f.id != nil && len(f.sample.Tasks) > 0 { // files of one puzzle are judged together
		return nil
	}
	doubt := f.sample.Doubt()
	if warning := f.sample.Warning(); doubt == nil && warning != "" {
		f.log.Warn().Msg(warning)
	}
	return doubt
}
