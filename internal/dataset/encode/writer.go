// Package encode writes results: as rows of JSON, CSV or Parquet, or as a contest's answers.
package encode

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/dataset/internal/columnar"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/solver"
)

// flushSize is how much output gathers before it is written unasked.
const flushSize = 64 << 10

// The values of Options.Format.
const (
	JSONLines = "jsonl"
	JSON      = "json" // one array
	CSV       = "csv"
	Parquet   = "parquet"
)

// Formats lists the values of Options.Format.
func Formats() []string { return []string{JSONLines, JSON, CSV, Parquet} }

// Notations lists the values of Options.Notation: those of the games that have a choice.
func Notations() (names []string) {
	for _, kind := range solver.Kinds() {
		if choice := kind.Notations(); len(choice) > 1 {
			for _, notation := range choice {
				names = append(names, notation.Name)
			}
		}
	}
	return names
}

// FormatOf returns the output format that a file's ending suggests.
func FormatOf(path string) string {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return CSV
	case ".parquet", ".pq":
		return Parquet
	}
	return JSONLines
}

// A Column is a field that follows those of the result.
type Column struct {
	Name string
	Type Type
}

// A Type is that of a Column's values. All but Text are given as JSON.
type Type uint8

// The types.
const (
	Text Type = iota
	Integer
	Fraction
	Boolean
	Value // any
)

// Options say what a Writer writes. The zero Options are valid.
type Options struct {
	// Format is one of Formats; "" is JSON Lines.
	Format string
	// Keep, if set, asks for each input record with the result added.
	Keep *dataset.Schema
	// Notation is one of Notations; "" is each game's first.
	Notation string
	// States adds the board at the start and after each move.
	States bool
	// LengthOnly leaves out the moves.
	LengthOnly bool
	// Analyze adds the best moves and the number of solutions to a solved row.
	Analyze bool
	// BestEffort adds the solution that was found to a row that gave up.
	BestEffort bool
	// Judge is the problem whose answers are written instead of rows, or 0.
	Judge int
	// RawCSV leaves cells as they are that a spreadsheet would run as formulas.
	RawCSV bool
	// Terminal is set if the output is one, so control characters are escaped.
	Terminal bool
	// Continue leaves out the header, which a resumed file has.
	Continue bool
	Extra    []Column
	// Prompt, if set, gives each valid row a last field of that name.
	Prompt func(solver.Instance) string
	// Instances asks for rows of input, labelled with length and moves.
	Instances bool
	// Unlabelled leaves those labels out.
	Unlabelled bool
}

// HasColumns reports whether the format needs its columns ahead of the rows.
func (o Options) HasColumns() bool { return o.Format == CSV || o.Format == Parquet }

// Validate returns an *dataset.InputError if the options are unknown or contradictory.
func (o Options) Validate() error {
	problem, judgeErr := dataset.ProblemOf(o.Judge)
	err := cmp.Or(checkChoice("--output-format", o.Format, Formats()), checkChoice("--notation", o.Notation, Notations()), judgeErr)
	switch {
	case err != nil:
	case o.Judge != 0 && (o.Keep != nil || o.States || o.Instances || len(o.Extra) > 0 || cmp.Or(o.Format, JSONLines) != JSONLines):
		err = errors.New("--judge prints only the problem's answers; it does not go with --keep, --states, grading, CSV or Parquet")
	case o.Judge != 0 && (o.Analyze || o.BestEffort):
		err = errors.New("--judge prints only the problem's answers; it does not go with --analyze or --best-effort")
	case o.LengthOnly && o.States:
		err = errors.New("--states needs the moves, which --length-only leaves out")
	case o.LengthOnly && problem.WithMoves:
		err = fmt.Errorf("--judge %d needs the moves, which --length-only leaves out", o.Judge)
	case o.Format == Parquet && o.Terminal:
		err = errors.New("a terminal cannot show Parquet; name a file with -o")
	case o.Format == Parquet && o.Continue:
		err = errors.New("a Parquet file cannot be resumed; it appears whole or not at all")
	case o.Format == JSON && o.Continue:
		err = errors.New("a JSON array cannot be resumed; write JSON Lines for that")
	case o.Instances && o.Keep != nil:
		err = errors.New("generated boards have no input records to keep")
	default:
		return nil
	}
	return &dataset.InputError{Err: err}
}

// A Writer writes one row for each result.
type Writer struct {
	out     io.Writer
	parquet *columnar.Writer // if out is that; it takes JSON lines
	problem dataset.Problem
	encoder encoder
	pending []byte
	rows    int64
}

// NewWriter returns a Writer that buffers its output and never closes w.
func NewWriter(w io.Writer, o Options) (*Writer, error) {
	err := o.Validate()
	if err != nil {
		return nil, err
	}
	writer := &Writer{out: w, encoder: newEncoder(o)}
	writer.problem, _ = dataset.ProblemOf(o.Judge)
	switch {
	case o.Format == Parquet:
		if writer.parquet, err = newParquetWriter(w, o); err != nil {
			return nil, err
		}
		writer.out = writer.parquet
	case o.Format == CSV && !o.Continue:
		writer.pending = writer.encoder.csv.header()
	}
	return writer, nil
}

// Write adds the row of a record and its result. Extra has a value for each
// column of Options.Extra, where "" is none.
func (w *Writer) Write(index int64, rec *dataset.Record, result solver.Result, extra []string) (err error) {
	start := len(w.pending)
	if w.problem.Kind != 0 {
		w.pending = appendAnswer(w.pending, w.problem, result)
	} else if w.pending, err = w.encoder.appendRow(w.pending, index, rec, &result, extra); err != nil {
		return err
	}
	if w.rows++; w.encoder.Format == JSON {
		w.pending = slices.Insert(w.pending[:len(w.pending)-1], start, "[,"[min(w.rows-1, 1)], '\n')
	}
	if w.encoder.Terminal {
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
	if w.encoder.Format == JSON && w.rows == 0 {
		w.pending = append(w.pending, "[]\n"...)
	} else if w.encoder.Format == JSON {
		w.pending = append(w.pending, "\n]\n"...)
	}
	if err := w.Flush(); err != nil || w.parquet == nil {
		return err
	}
	return w.parquet.Close()
}

// checkChoice accepts the choices and "", which stands for the default.
func checkChoice(flag, value string, choices []string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return fmt.Errorf("%s %q is none of %s", flag, value, strings.Join(choices, ", "))
}

// appendAnswer appends the lines that the problem asks for.
func appendAnswer(dst []byte, p dataset.Problem, result solver.Result) []byte {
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

// newParquetWriter returns a writer that makes Parquet of JSON lines.
func newParquetWriter(out io.Writer, o Options) (*columnar.Writer, error) {
	var columns columnar.Plan
	if o.Keep != nil {
		columns.Origin = o.Keep.Parquet
		for i, name := range o.Keep.Names {
			columns.Before = append(columns.Before, columnar.Field{Name: name, Type: o.Keep.Parquet.Type(i)})
		}
	}
	for _, c := range resultColumns(o) {
		added := columnar.Field{Name: c.Name}
		switch c.Type {
		case Integer:
			added.Type = columnar.Integers()
		case Fraction:
			added.Type = columnar.Fractions()
		case Boolean:
			added.Type = columnar.Booleans()
		}
		columns.After = append(columns.After, added)
	}
	return columnar.NewWriter(out, columns)
}
