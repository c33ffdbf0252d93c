package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/columnar"
	"github.com/fewest/fewest/solver"
)

// flushSize is how much output gathers before it is written unasked.
const flushSize = 64 << 10

// OutputFormats lists the values of WriteOptions.Format.
func OutputFormats() []string { return []string{formatJSONLines, formatCSV, formatParquet} }

// FormatOf returns the output format that a file's ending suggests.
func FormatOf(path string) string {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return formatCSV
	case ".parquet", ".pq":
		return formatParquet
	}
	return formatJSONLines
}

// A Column is a field that follows those of the result.
type Column struct {
	Name string
	// Number is set if the values are whole numbers, and not text.
	Number bool
}

// WriteOptions say what a Writer writes. The zero WriteOptions are valid.
type WriteOptions struct {
	// Format is one of OutputFormats; "" is JSON Lines.
	Format string
	// Keep, if set, asks for each input record with the result added.
	Keep *Schema
	// Notation is one of Notations; "" is the way the blank goes.
	Notation string
	// States adds the board at the start and after each move.
	States bool
	// LengthOnly leaves out the moves.
	LengthOnly bool
	// Judge is the problem whose answers are written instead of rows, or 0.
	Judge int
	// RawCSV leaves cells as they are that a spreadsheet would run as formulas.
	RawCSV bool
	// Terminal is set if the output is one, so control characters are escaped.
	Terminal bool
	// Continue leaves out the header, which a resumed file has.
	Continue bool
	Extra    []Column
	// Instances asks for rows of input, labelled with length and moves.
	Instances bool
}

// Validate returns an *InputError if the options are unknown or contradictory.
func (o WriteOptions) Validate() error {
	problem, judgeErr := problemOf(o.Judge)
	err := cmp.Or(checkChoice("--output-format", o.Format, OutputFormats()), checkChoice("--notation", o.Notation, Notations()), judgeErr)
	switch {
	case err != nil:
	case o.Judge != 0 && (o.Keep != nil || o.States || o.Instances || len(o.Extra) > 0 || cmp.Or(o.Format, formatJSONLines) != formatJSONLines):
		err = errors.New("--judge prints only the problem's answers; it does not go with --keep, --states, grading, CSV or Parquet")
	case o.LengthOnly && o.States:
		err = errors.New("--states needs the moves, which --length-only leaves out")
	case o.LengthOnly && problem.withMoves:
		err = fmt.Errorf("--judge %d needs the moves, which --length-only leaves out", o.Judge)
	case o.Format == formatParquet && o.Terminal:
		err = errors.New("a terminal cannot show Parquet; name a file with -o")
	case o.Format == formatParquet && o.Continue:
		err = errors.New("a Parquet file cannot be resumed; it appears whole or not at all")
	case o.Instances && o.Keep != nil:
		err = errors.New("generated boards have no input records to keep")
	default:
		return nil
	}
	return &InputError{Err: err}
}

// A Writer writes one row for each result.
type Writer struct {
	out     io.Writer
	parquet *columnar.Writer // if out is that; it takes JSON lines
	problem problem
	encoder encoder
	pending []byte
}

// NewWriter returns a Writer that buffers its output and never closes w.
func NewWriter(w io.Writer, o WriteOptions) (*Writer, error) {
	err := o.Validate()
	if err != nil {
		return nil, err
	}
	writer := &Writer{out: w, encoder: newEncoder(o)}
	writer.problem, _ = problemOf(o.Judge)
	switch {
	case o.Format == formatParquet:
		if writer.parquet, err = newParquetWriter(w, o); err != nil {
			return nil, err
		}
		writer.out = writer.parquet
	case o.Format == formatCSV && !o.Continue:
		writer.pending = writer.encoder.csv.header()
	}
	return writer, nil
}

// Write adds the row of a record and its result. Extra has a value for each
// column of WriteOptions.Extra, where "" is none.
func (w *Writer) Write(index int64, rec *Record, result solver.Result, extra []string) (err error) {
	start := len(w.pending)
	if w.problem.kind != 0 {
		w.pending = w.problem.appendAnswer(w.pending, result)
	} else if w.pending, err = w.encoder.appendRow(w.pending, index, rec, &result, extra); err != nil {
		return err
	}
	if w.encoder.Terminal {
		w.pending = append(w.pending[:start], escapeControls(w.pending[start:], "\n")...)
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
	if err := w.Flush(); err != nil || w.parquet == nil {
		return err
	}
	return w.parquet.Close()
}
