package dataset

import (
	"io"
	"os"
	"sync/atomic"

	"github.com/fewest/fewest/internal/dataset/internal/columnar"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
)

func (f *file) openParquet(content *stream.Source, s *settings, before int64) error {
	whole, err := f.randomAccess(content)
	if err != nil {
		return err
	}
	parquet, err := columnar.Open(whole, whole.Size())
	if err != nil {
		return err
	}
	f.reading = &reading{format: formatParquet, parquet: parquet}
	f.reading.names = parquet.Names()
	rows := parquet.Rows()
	f.reading.read(rows, sampleSize)
	f.reading.settle(s)
	f.source = &paced{&resumed{f.reading.rows, f.reading.end, rows}, f.consumed, before, float64(f.size) / float64(max(parquet.NumRows(), 1))}
	return f.reading.fault()
}

// randomAccess returns the file itself if it can, and else a copy of its
// content: Parquet is read from the end.
func (f *file) randomAccess(content *stream.Source) (*io.SectionReader, error) {
	if handle, ok := f.raw.(*os.File); ok && f.path != stdinPath && !f.pipe && !content.Compressed {
		return io.NewSectionReader(handle, 0, f.size), nil
	}
	spool, err := content.Spool()
	if err != nil {
		return nil, err
	}
	f.closers = append(f.closers, spool.Close)
	return spool.Content(), nil
}

// A resumed source yields a sample and then the rest. To read the file from its
// start again would hold its first pages twice.
type resumed struct {
	sample []source.Row
	end    error // of the sample, if it is not full
	rest   source.Source
}

func (r *resumed) Next(row *source.Row) error {
	switch {
	case len(r.sample) > 0:
		*row, r.sample = r.sample[0].Clone(), r.sample[1:]
		return nil
	case r.end != nil:
		return r.end
	}
	return r.rest.Next(row)
}

// A paced source reports progress by rows, as its bytes are not read in order.
type paced struct {
	source.Source
	consumed    *atomic.Int64
	before      int64 // the bytes of earlier files
	bytesPerRow float64
}

func (p *paced) Next(row *source.Row) error {
	err := p.Source.Next(row)
	if err == nil {
		p.consumed.Store(p.before + int64(float64(row.Line)*p.bytesPerRow))
	}
	return err
}

// newParquetWriter returns a writer that makes Parquet of JSON lines.
func newParquetWriter(out io.Writer, o WriteOptions) (*columnar.Writer, error) {
	var plan columnar.Plan
	if o.Keep != nil {
		plan.Origin = o.Keep.parquet
		for i, name := range o.Keep.names {
			plan.Before = append(plan.Before, columnar.Field{Name: name, Type: o.Keep.parquet.Type(i)})
		}
	}
	for _, c := range resultColumns(o) {
		field := columnar.Field{Name: c.Name}
		if c.Number {
			field.Type = columnar.Integers()
		}
		plan.After = append(plan.After, field)
	}
	return columnar.NewWriter(out, plan)
}
