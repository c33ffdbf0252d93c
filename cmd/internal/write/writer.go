package write

import (
	"cmp"
	"fmt"
	"io"
	"strconv"

	"github.com/fewest/fewest/cmd/internal/columnar"
	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/solver"
)

// flushSize is how much output gathers before it is written unasked.
const flushSize = 256 << 10

const arrayStart = "[\n"

// A Writer writes one row for each result.
type Writer struct {
	out     io.Writer
	parquet *columnar.Writer // if out is that
	csv     *table           // nil for other formats
	problem read.Problem
	encoder *encoder
	pending []byte
	before  string // the next row of a JSON array
}

// NewWriter returns a Writer that buffers its output and never closes out.
func NewWriter(out io.Writer, o Options) (w *Writer, err error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	w = &Writer{out: out, encoder: newEncoder(o), before: arrayStart}
	w.problem, _ = read.ProblemOf(o.Judge) // Validate has checked it
	kept := cmp.Or(o.Keep, new(read.Schema))
	switch o.Format {
	case Parquet:
		w.parquet, err = columnar.NewWriter(out, kept.Names, kept.Parquet, w.encoder.columns)
		w.out = w.parquet
	case CSV:
		w.csv = newTable(w.encoder, kept)
		if !o.Continue {
			w.pending = w.csv.header()
		}
	}
	return w, err
}

// Write adds the row of a record and its result. Extra has a value for each
// column of Options.Extra, where "" is none.
func (w *Writer) Write(index int64, rec *read.Record, result solver.Result, extra []string) error {
	start, e := len(w.pending), w.encoder
	e.index, e.record, e.result, e.extra, e.err = index, rec, result, extra, nil
	switch {
	case w.problem.Kind != 0:
		w.pending = appendAnswer(w.pending, w.problem, result)
	case w.csv != nil:
		w.pending = w.csv.appendRow(w.pending)
	case e.Format == JSON:
		w.pending, w.before = e.appendRow(append(w.pending, w.before...)), ",\n"
	default:
		w.pending = append(e.appendRow(w.pending), '\n')
	}
	if e.err != nil {
		w.pending = w.pending[:start]
		return fmt.Errorf("row %d: %w", index, e.err)
	}
	if e.Terminal {
		w.pending = append(w.pending[:start], rawjson.EscapeControls(w.pending[start:], "\n")...)
	}
	if len(w.pending) < flushSize {
		return nil
	}
	return w.Flush()
}

// Flush passes on every row so far, except in Parquet.
func (w *Writer) Flush() error {
	if len(w.pending) == 0 {
		return nil
	}
	_, err := w.out.Write(w.pending)
	w.pending = w.pending[:0]
	return err
}

// Close finishes the output.
func (w *Writer) Close() error {
	if w.before != arrayStart {
		w.pending = append(w.pending, "\n]\n"...)
	} else if w.encoder.Format == JSON {
		w.pending = append(w.pending, "[]\n"...)
	}
	if err := w.Flush(); err != nil || w.parquet == nil {
		return err
	}
	return w.parquet.Close()
}

// appendAnswer appends the lines that the problem asks for.
func appendAnswer(dst []byte, p read.Problem, result solver.Result) []byte {
	solved := result.Status == solver.Solved
	switch {
	case !result.Status.Answered():
		return append(dst, "error\n"...)
	case p.YesOrNo && solved:
		return append(dst, "1\n"...)
	case p.YesOrNo:
		return append(dst, "0\n"...)
	}
	dst = strconv.AppendInt(dst, int64(result.Length()), 10)
	if p.WithMoves && solved {
		dst = append(append(dst, '\n'), result.Moves...)
	}
	return append(dst, '\n')
}
