package dataset

import (
	"errors"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/dataset/internal/columnar"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
)

// A file is an input that is being read.
type file struct {
	input
	raw      io.Reader
	consumed *atomic.Int64
	closers  []func() error

	text    *stream.Text
	reading *reading
	source  source.Source
	id      []byte // for a file that is one board without an id
}

// Read counts the bytes that pass.
func (f *file) Read(p []byte) (int, error) {
	n, err := f.raw.Read(p)
	f.consumed.Add(int64(n))
	return n, err
}

func (f *file) open(r *Reader) error {
	if f.raw = r.settings.Stdin; f.path != stdinPath {
		handle, err := os.Open(f.path)
		if err != nil {
			return err
		}
		f.raw, f.closers = handle, append(f.closers, handle.Close)
	}
	before := f.consumed.Load()
	content, err := stream.Open(f, f.pipe)
	if err != nil {
		return err
	}
	f.closers = append(f.closers, content.Close)
	if format := r.settings.Format; format == formatParquet || format == "" && content.HasPrefix(columnar.Magic) {
		err = f.openParquet(content, r.settings, before)
	} else {
		err = f.openText(content, r.settings)
	}
	if err == nil && f.name != "" && len(f.reading.rows) == 1 && errors.Is(f.reading.end, io.EOF) {
		f.id = rawjson.AppendString(nil, stream.UTF8([]byte(f.name)))
	}
	return err
}

func (f *file) openText(content *stream.Source, s *settings) (err error) {
	if f.text, err = content.Text(); err != nil {
		return err
	}
	_ = f.text.Fill() // an error stays, and the survey meets it
	if f.reading, err = (survey{s, f.text}).choose(); err != nil {
		return err
	}
	f.source = f.reading.open(f.text)
	return f.skipTitles(s.Log)
}

func (f *file) skipTitles(log zerolog.Logger) error {
	var row source.Row
	for i := range f.reading.skip {
		if err := f.source.Next(&row); err != nil {
			return err
		}
		if isHeader := f.reading.titles != nil && i == f.reading.skip-1; !isHeader {
			log.Warn().Str("file", f.path).Int64("line", row.Line).Msg("taking a line above the boards for a title")
		}
	}
	return nil
}

// report logs how the file is read; quietly, if the last one was read alike.
func (f *file) report(log zerolog.Logger, last *file) {
	r, level := f.reading, zerolog.InfoLevel
	if f.isEmpty() {
		log.Warn().Str("file", f.path).Msg("the file holds no records")
		return
	}
	if !r.located {
		log.Warn().Str("file", f.path).Str("format", r.format).Msg("no board is in the first records; --board-field or --format may find it")
	}
	if last != nil && !last.isEmpty() && last.reading.format == r.format && last.reading.layout.board.path == r.layout.board.path {
		level = zerolog.DebugLevel
	}
	event := log.WithLevel(level).Str("file", f.path).Str("format", r.format).Str("board_field", r.layout.board.path)
	if r.count(&r.layout.id) > 0 {
		event.Str("id_field", r.layout.id.path)
	}
	if r.titles != nil || r.positional {
		event.Bool("header", !r.positional)
	}
	event.Str("goal", r.describeGoal()).Msg("reading")
}

func (f *file) isEmpty() bool { return len(f.reading.rows) == 0 && errors.Is(f.reading.end, io.EOF) }

func (f *file) read(rec *Record, row *source.Row) error {
	if err := f.source.Next(row); err != nil {
		return err
	}
	if f.text != nil {
		f.text.Fruitful()
	}
	f.reading.layout.fill(rec, row)
	if rec.File = f.path; rec.ID == nil {
		rec.ID = f.id
	}
	return nil
}

func (f *file) close() (err error) {
	for _, closer := range slices.Backward(f.closers) {
		err = errors.Join(err, closer())
	}
	f.closers = nil
	return err
}
