package write

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/fewest/fewest/cmd/internal/columnar"
	"github.com/fewest/fewest/cmd/internal/numpy"
	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// flushSize is how much output gathers before it is written unasked.
const flushSize = 256 << 10

const arrayStart = "[\n"

// A Writer writes one row for each answer. It is a producer.Sink.
type Writer struct {
	out     io.Writer
	binary  io.WriteCloser // if out is that: it makes a binary format of JSON Lines
	shape   shape
	csv     *table // nil for other formats
	problem read.Problem
	options Options
	encoder *encoder // nil until the first row
	pending []byte
	before  string // the next row of a JSON array
}

// NewWriter returns a Writer that buffers its output and never closes out.
func NewWriter(out io.Writer, o Options) (*Writer, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	w := &Writer{out: out, options: o, before: arrayStart}
	w.problem, _ = read.ProblemOf(o.Judge) // Validate has checked it
	return w, nil
}

// begin fixes the columns.
func (w *Writer) begin(pushes bool) (err error) {
	o := w.options
	o.Pushes = o.Pushes || pushes
	if o.Header != nil {
		o.Pushes = slices.Contains(o.Header, o.nameOf("pushes"))
	}
	encoder, kept := newEncoder(o), cmp.Or(o.Keep, new(read.Schema))
	switch o.Format {
	case Parquet:
		w.binary, err = columnar.NewWriter(w.out, kept.Names, kept.Parquet, encoder.columns)
	case NPZ:
		w.binary, err = numpy.NewWriter(w.out, encoder.arrays(kept.Names))
	case CSV, TSV:
		if w.csv = newTable(encoder, kept); o.Header == nil {
			w.pending = w.csv.header()
		}
	}
	if err != nil {
		return err
	} else if w.binary != nil {
		w.out = w.binary
	}
	w.encoder = encoder
	return nil
}

// prepare makes the Writer ready for a row, or says why the format has no place for it.
func (w *Writer) prepare(answer *producer.Answer) error {
	board := &answer.Row.Instance.Board
	pushes := board.Kind.HasPushes()
	if w.encoder == nil {
		if err := w.begin(pushes); err != nil {
			return err
		}
	}
	if o := &w.encoder.Options; pushes && !o.Pushes && o.hasMoves() && answer.Result.Status == solver.Solved {
		if w.csv != nil {
			return &read.InputError{Err: fmt.Errorf("row %d is a Sokoban level, and the table has no column for its pushes, "+
				"since no level was among the first records; start again with --pushes", answer.Index)}
		}
		o.Pushes = true // the other formats can gain a field
		w.encoder = newEncoder(*o)
	}
	if w.options.Format == NPZ {
		return w.shape.admit(board, answer.Index)
	}
	return nil
}

// Write adds the row of an answer, with its Additions.
func (w *Writer) Write(answer *producer.Answer) error {
	if err := w.prepare(answer); err != nil {
		return err
	}
	start, e, index, rec := len(w.pending), w.encoder, answer.Index, &answer.Row
	e.index, e.record, e.result, e.added, e.err = index, rec, &answer.Result, AdditionsOf(rec), nil
	switch {
	case w.problem.Kind != 0 && e.Instances:
		w.pending = appendInput(w.pending, rec.Instance.Board)
	case w.problem.Kind != 0:
		w.pending = appendAnswer(w.pending, w.problem, e.result)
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

// Flush passes on every row so far, except in a binary format.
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
	if w.encoder == nil {
		if err := w.begin(false); err != nil {
			return err
		}
	}
	if w.before != arrayStart {
		w.pending = append(w.pending, "\n]\n"...)
	} else if w.encoder.Format == JSON {
		w.pending = append(w.pending, "[]\n"...)
	}
	if err := w.Flush(); err != nil || w.binary == nil {
		return err
	}
	return w.binary.Close()
}

// appendAnswer appends the lines that the problem asks for.
func appendAnswer(dst []byte, p read.Problem, result *solver.Result) []byte {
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

// appendInput appends a board as the problems give one: tiles with spaces between
// them, or marble cells under a line with their numbers of rows and columns.
func appendInput(dst []byte, board solver.Board) []byte {
	if board.Kind == solver.Marble {
		dst = fmt.Appendln(dst, board.Rows, board.Cols)
	}
	for row := range slices.Chunk(board.Cells, board.Cols) {
		if board.Kind == solver.Puzzle {
			row = bytes.Trim(fmt.Append(nil, row), "[]")
		}
		dst = append(append(dst, row...), '\n')
	}
	return dst
}
