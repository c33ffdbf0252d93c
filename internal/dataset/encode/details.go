package encode

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/fewest/fewest/solver"
)

// appendDetails appends what Analyze and BestEffort add to a row.
func (e *encoder) appendDetails(dst []byte, in *solver.Instance, result *solver.Result) ([]byte, error) {
	switch {
	case e.Analyze && result.Status == solver.Solved:
		return e.appendAnalysis(dst, in, result)
	case e.BestEffort && result.Status == solver.GaveUp && result.FoundMoves != "":
		return e.appendFound(dst, in, result.FoundMoves)
	}
	return dst, nil
}

func (e *encoder) appendAnalysis(dst []byte, in *solver.Instance, result *solver.Result) ([]byte, error) {
	if result.Solutions < 1 || len(result.Best) != len(result.Moves) {
		return dst, errors.New("the solver gave no analysis")
	}
	notation := in.Kind.Notation(e.Notation)
	e.array = appendMoveSet(e.array[:0], in, result.Best.At(0), notation)
	dst = e.number(e.json(dst, slotBestMoves, e.array), slotSolutions, result.Solutions)
	if !e.States {
		return dst, nil
	}
	state := e.scratch(in)
	e.array = append(e.array[:0], '[')
	for i := range len(result.Moves) {
		e.array = append(appendMoveSet(e.array, &state, result.Best.At(i), notation), ',')
		if err := state.Move(result.Moves[i]); err != nil {
			return dst, fmt.Errorf("move %d of the solution: %w", i+1, err)
		}
	}
	e.array = append(appendMoveSet(e.array, &state, "", notation), ']')
	return e.json(dst, slotStateBestMoves, e.array), nil
}

// appendMoveSet appends some moves from one state as JSON, sorted as they are spelled.
func appendMoveSet(dst []byte, state *solver.Instance, moves string, notation solver.Notation) []byte {
	if !notation.Numbered {
		dst = append(append(dst, '"'), moves...)
		if letters := dst[len(dst)-len(moves):]; notation.Reversed {
			reverseDirections(letters)
			slices.Sort(letters)
		}
		return append(dst, '"')
	}
	pieces := make([]int, len(moves))
	for i := range pieces {
		pieces[i], _ = state.Piece(moves[i])
	}
	slices.Sort(pieces)
	dst = append(dst, '[')
	for _, piece := range pieces {
		dst = append(strconv.AppendInt(dst, int64(piece), 10), ',')
	}
	return append(bytes.TrimSuffix(dst, []byte(",")), ']')
}

// appendFound plays the moves first, since no proof vouches for them.
func (e *encoder) appendFound(dst []byte, in *solver.Instance, moves string) ([]byte, error) {
	end, err := in.After(moves)
	if err != nil {
		return dst, fmt.Errorf("the solution that was found: %w", err)
	}
	if !end.Solved() {
		return dst, errors.New("the moves that were found do not solve the board")
	}
	dst, err = e.appendMoves(dst, slotFoundMoves, in, moves)
	return e.number(dst, slotUpperBound, int64(len(moves))), err
}
