package dataset

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/solver"
)

// An encoder makes JSON lines of results.
type encoder struct {
	WriteOptions
	// prefix starts every name.
	prefix string
	cells  []byte // the board on which moves are replayed
}

func newEncoder(o WriteOptions) encoder {
	if o.Keep != nil {
		return encoder{WriteOptions: o, prefix: resultPrefix}
	}
	return encoder{WriteOptions: o}
}

// key appends a name, which ends in `":`, after the comma or brace that dst ends in.
func (e *encoder) key(dst []byte, name string) []byte {
	if e.prefix == "" {
		return append(append(dst, '"'), name...)
	}
	return append(append(dst, `"`+resultPrefix...), name...)
}

func (e *encoder) number(dst []byte, name string, n int64) []byte {
	return append(strconv.AppendInt(e.key(dst, name), n, 10), ',')
}

// word appends a string that needs no escapes. The name ends in its opening quote.
func (e *encoder) word(dst []byte, name, word string) []byte {
	return append(append(e.key(dst, name), word...), `",`...)
}

func (e *encoder) text(dst []byte, name, text string) []byte {
	return append(rawjson.AppendString(e.key(dst, name), stream.UTF8([]byte(text))), ',')
}

// appendLine appends a whole line, or nothing.
func (e *encoder) appendLine(dst []byte, index int64, rec *Record, result *solver.Result, extra []string) ([]byte, error) {
	line := append(dst, '{') //nolint:gocritic // dst is kept for the case of an error
	if e.Keep != nil {
		line = append(line, rec.Kept...)
	}
	if !e.Instances {
		line = e.number(line, `index":`, index)
	}
	if len(rec.ID) > 0 {
		line = append(append(e.key(line, `id":`), rec.ID...), ',')
	}
	if e.Instances {
		line = e.appendInstance(line, &rec.Instance)
	} else {
		line = e.appendStatus(line, rec, result)
	}
	if result.Status == solver.Solved {
		var err error
		if line, err = e.appendSolution(line, &rec.Instance, result.Moves); err != nil {
			return dst, fmt.Errorf("row %d: %w", index, err)
		}
	}
	line = e.appendExtra(line, extra)
	return append(line[:len(line)-1], "}\n"...), nil
}

func (e *encoder) appendInstance(dst []byte, in *solver.Instance) []byte {
	dst = append(appendBoard(e.key(dst, `board":`), in.Board), ',')
	if goal := in.Board; in.Goal != nil && in.Kind == solver.Puzzle {
		goal.Cells = in.Goal
		dst = append(appendBoard(e.key(dst, `goal":`), goal), ',')
	}
	if moves, limited := in.Limit.Moves(); limited {
		dst = e.number(dst, `max_moves":`, int64(moves))
	}
	return dst
}

func (e *encoder) appendStatus(dst []byte, rec *Record, result *solver.Result) []byte {
	if result.Status != solver.Invalid {
		dst = e.word(dst, `kind":"`, rec.Instance.Kind.String())
	}
	dst = e.word(dst, `status":"`, result.Status.String())
	if result.Status.Answered() {
		return dst
	}
	if result.Status == solver.GaveUp {
		dst = e.number(dst, `lower_bound":`, int64(result.LowerBound))
	}
	if result.Status == solver.Invalid && rec.File != "" {
		dst = e.text(dst, `file":`, rec.File)
	}
	if result.Status == solver.Invalid && rec.Line > 0 {
		dst = e.number(dst, `line":`, rec.Line)
	}
	return e.text(dst, `error":`, result.Error)
}

func (e *encoder) appendSolution(dst []byte, in *solver.Instance, moves string) (_ []byte, err error) {
	dst = e.number(dst, `length":`, int64(len(moves)))
	switch {
	case in.Kind == solver.Puzzle && e.Notation == notationNumbers:
		dst, err = e.replay(e.key(dst, `moves":[`), in, moves, appendMovedTile)
	case in.Kind == solver.Puzzle && e.Notation == notationTile:
		dst = e.word(dst, `moves":"`, moves)
		reverseDirections(dst[len(dst)-len(`",`)-len(moves):][:len(moves)])
	default:
		dst = e.word(dst, `moves":"`, moves)
	}
	if !e.States || err != nil {
		return dst, err
	}
	dst = append(appendBoard(e.key(dst, `states":[`), in.Board), ',')
	return e.replay(dst, in, moves, func(dst []byte, after solver.Board, _ int) []byte { return appendBoard(dst, after) })
}

// replay fills and closes an array with an element for each move. The element
// is made from the board after the move and the cell that the blank left.
func (e *encoder) replay(dst []byte, in *solver.Instance, moves string, element func([]byte, solver.Board, int) []byte) ([]byte, error) {
	e.cells = append(e.cells[:0], in.Cells...)
	state := *in
	state.Cells = e.cells
	for i := range len(moves) {
		blank := bytes.IndexByte(state.Cells, 0)
		if err := state.Move(moves[i]); err != nil {
			return dst, fmt.Errorf("move %d of the solution: %w", i+1, err)
		}
		dst = append(element(dst, state.Board, blank), ',')
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), "],"...), nil
}

func appendMovedTile(dst []byte, after solver.Board, blank int) []byte {
	return strconv.AppendUint(dst, uint64(after.Cells[blank]), 10)
}

// reverseDirections turns the way the blank goes into the way the tile goes.
func reverseDirections(moves []byte) {
	for i, move := range moves {
		if at := strings.IndexByte("DLRU", move); at >= 0 {
			moves[i] = "URLD"[at]
		}
	}
}

func (e *encoder) appendExtra(dst []byte, values []string) []byte {
	for i, text := range values[:min(len(values), len(e.Extra))] {
		switch column := e.Extra[i]; {
		case text == "":
		case column.Number:
			dst = append(append(append(e.key(dst, column.Name), `":`...), text...), ',')
		default:
			dst = e.text(dst, column.Name+`":`, text)
		}
	}
	return dst
}

// appendBoard appends a board as rows: arrays of tiles, or strings of cells.
func appendBoard(dst []byte, board solver.Board) []byte {
	dst = append(dst, '[')
	for i := range board.Rows {
		if board.Kind == solver.Marble {
			dst = append(rawjson.AppendString(dst, board.Row(i)), ',')
			continue
		}
		dst = append(dst, '[')
		for _, tile := range board.Row(i) {
			dst = append(strconv.AppendUint(dst, uint64(tile), 10), ',')
		}
		dst = append(dst[:len(dst)-1], "],"...)
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), ']')
}
