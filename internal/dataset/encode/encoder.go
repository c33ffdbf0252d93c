package encode

import (
	"bytes"
	"cmp"
	"fmt"
	"strconv"

	"github.com/fewest/fewest/internal/dataset"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/solver"
)

// An encoder makes a JSON line or a CSV row of each result. Its methods append
// a field and a comma, and the row's end replaces the last comma.
type encoder struct {
	Options
	fields []outputField // by slot
	csv    *csvEncoder   // nil for JSON Lines
	filled int           // CSV columns of the result so far

	cells, array []byte // the board on which moves are replayed, and what that yields
}

func newEncoder(o Options) encoder {
	e := encoder{Options: o, fields: outputFields(o)}
	if o.Format == CSV {
		e.csv = newCSVEncoder(o)
	}
	return e
}

// key appends what comes before a field's value.
func (e *encoder) key(dst []byte, at slot) []byte {
	field := &e.fields[at]
	if e.csv == nil {
		return append(dst, field.key...)
	}
	dst, e.filled = appendCommas(dst, field.column-e.filled), field.column+1
	return dst
}

func (e *encoder) number(dst []byte, at slot, n int64) []byte {
	return append(strconv.AppendInt(e.key(dst, at), n, 10), ',')
}

// word appends a string of plain letters.
func (e *encoder) word(dst []byte, at slot, word string) []byte {
	if dst = e.key(dst, at); e.csv != nil {
		return append(append(dst, word...), ',')
	}
	return append(append(append(dst, '"'), word...), `",`...)
}

func (e *encoder) text(dst []byte, at slot, text string) []byte {
	e.array = append(e.array[:0], text...)
	if dst = e.key(dst, at); e.csv != nil {
		return append(e.csv.appendCell(dst, stream.UTF8(e.array)), ',')
	}
	return append(rawjson.AppendString(dst, stream.UTF8(e.array)), ',')
}

func (e *encoder) json(dst []byte, at slot, json []byte) []byte {
	if dst = e.key(dst, at); e.csv != nil {
		return append(e.csv.appendJSON(dst, json), ',')
	}
	return append(append(dst, json...), ',')
}

// appendRow appends a whole row, or nothing.
func (e *encoder) appendRow(dst []byte, index int64, rec *dataset.Record, result *solver.Result, extra []string) ([]byte, error) {
	row, err := e.begin(dst, rec.Kept)
	if !e.Instances {
		row = e.number(row, slotIndex, index)
	}
	if len(rec.ID) > 0 {
		row = e.json(row, slotID, rec.ID)
	}
	if e.Instances {
		row = e.appendInstance(row, &rec.Instance)
	} else {
		row = e.appendStatus(row, rec, result)
	}
	if result.Status == solver.Solved && err == nil {
		row, err = e.appendSolution(row, &rec.Instance, result.Moves)
	}
	if (e.Analyze || e.BestEffort) && err == nil {
		row, err = e.appendDetails(row, &rec.Instance, result)
	}
	if err != nil {
		return dst, fmt.Errorf("row %d: %w", index, err)
	}
	if row = e.appendExtra(row, extra); e.Prompt != nil && result.Status != solver.Invalid {
		row = e.text(row, slotExtra+slot(len(e.Extra)), e.Prompt(rec.Instance))
	}
	return e.end(row), nil
}

// begin starts a row with the fields of the input record, if those are wanted.
func (e *encoder) begin(dst, kept []byte) ([]byte, error) {
	switch e.filled = 0; {
	case e.csv != nil:
		return e.csv.begin(dst, kept)
	case e.Keep == nil || len(kept) <= len("{}"):
		return append(dst, '{'), nil
	}
	return append(append(dst, kept[:len(kept)-1]...), ','), nil
}

func (e *encoder) end(dst []byte) []byte {
	if e.csv != nil {
		return e.csv.end(dst, e.filled)
	}
	return append(dst[:len(dst)-1], "}\n"...)
}

func (e *encoder) appendInstance(dst []byte, in *solver.Instance) []byte {
	e.array = in.AppendRows(e.array[:0])
	dst = e.json(dst, slotBoard, e.array)
	if goal := in.Board; in.Goal != nil && in.Kind.HasGoal() {
		goal.Cells = in.Goal
		e.array = goal.AppendRows(e.array[:0])
		dst = e.json(dst, slotGoal, e.array)
	}
	if moves, limited := in.Limit.Moves(); limited {
		dst = e.number(dst, slotLimit, int64(moves))
	}
	return dst
}

func (e *encoder) appendStatus(dst []byte, rec *dataset.Record, result *solver.Result) []byte {
	if result.Status != solver.Invalid {
		dst = e.word(dst, slotKind, rec.Instance.Kind.String())
	}
	dst = e.word(dst, slotStatus, result.Status.String())
	if result.Status.Answered() || result.Status == solver.Unsearched {
		return dst
	}
	if result.Status == solver.GaveUp {
		dst = e.number(dst, slotLowerBound, int64(result.LowerBound))
	}
	if result.Status == solver.Invalid && rec.File != "" {
		dst = e.text(dst, slotFile, rec.File)
	}
	if result.Status == solver.Invalid && rec.Line > 0 {
		dst = e.number(dst, slotLine, rec.Line)
	}
	return e.text(dst, slotError, result.Error)
}

func (e *encoder) appendSolution(dst []byte, in *solver.Instance, moves string) (_ []byte, err error) {
	dst = e.number(dst, slotLength, int64(len(moves)))
	if e.LengthOnly {
		return dst, nil
	}
	dst, err = e.appendMoves(dst, slotMoves, in, moves)
	if !e.States || err != nil {
		return dst, err
	}
	e.array = append(in.AppendRows(append(e.array[:0], '[')), ',')
	e.array, err = e.replay(e.array, in, moves, func(dst []byte, after solver.Board, _ int) []byte { return after.AppendRows(dst) })
	return e.json(dst, slotStates, e.array), err
}

// appendMoves appends a solution in the notation.
func (e *encoder) appendMoves(dst []byte, at slot, in *solver.Instance, moves string) (_ []byte, err error) {
	notation := in.Kind.Notation(e.Notation)
	if notation.Numbered {
		e.array, err = e.replay(append(e.array[:0], '['), in, moves, appendPiece)
		return e.json(dst, at, e.array), err
	}
	value := len(dst) + len(e.fields[at].key)
	if dst = e.word(dst, at, moves); notation.Reversed {
		reverseDirections(dst[value:])
	}
	return dst, nil
}

// scratch returns a copy of an instance to play moves on, which lasts until the next.
func (e *encoder) scratch(in *solver.Instance) solver.Instance {
	e.cells = append(e.cells[:0], in.Cells...)
	state := *in
	state.Cells = e.cells
	return state
}

// replay fills and closes an array with an element for each move. The element
// is made from the board after the move and the piece that it shifted.
func (e *encoder) replay(dst []byte, in *solver.Instance, moves string, element func([]byte, solver.Board, int) []byte) ([]byte, error) {
	state := e.scratch(in)
	for i := range len(moves) {
		piece, _ := state.Piece(moves[i])
		if err := state.Move(moves[i]); err != nil {
			return dst, fmt.Errorf("move %d of the solution: %w", i+1, err)
		}
		dst = append(element(dst, state.Board, piece), ',')
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), ']'), nil
}

func appendPiece(dst []byte, _ solver.Board, piece int) []byte {
	return strconv.AppendInt(dst, int64(piece), 10)
}

// reverseDirections turns each letter that is a move into its opposite.
func reverseDirections(text []byte) {
	for i, letter := range text {
		text[i] = cmp.Or(solver.Opposite(letter), letter)
	}
}

func (e *encoder) appendExtra(dst []byte, values []string) []byte {
	for i, text := range values[:min(len(values), len(e.Extra))] {
		switch at := slotExtra + slot(i); {
		case text == "":
		case e.Extra[i].Type == Text:
			dst = e.text(dst, at, text)
		case e.Extra[i].Type == Value:
			e.array = append(e.array[:0], text...)
			dst = e.json(dst, at, e.array)
		default:
			dst = append(append(e.key(dst, at), text...), ',')
		}
	}
	return dst
}
