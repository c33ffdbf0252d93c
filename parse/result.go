package parse

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/fewest/fewest/solver"
)

// Result is json.Unmarshal for a row that the command wrote in its default
// notation. It also reads best_moves, and refuses a row of --length-only, whose
// Result would seem to have no moves.
func Result(row []byte) (solver.Result, error) {
	var fields struct {
		solver.Result
		Length    *int   `json:"length"`
		BestMoves string `json:"best_moves"`
	}
	switch err := json.Unmarshal(row, &fields); {
	case err != nil:
		return solver.Result{}, err
	case fields.Status.String() == "":
		return solver.Result{}, errors.New("the row has no status")
	case fields.Length != nil && *fields.Length != len(fields.Moves):
		return solver.Result{}, fmt.Errorf("the row has the length %d, but %d moves", *fields.Length, len(fields.Moves))
	case fields.Best == "":
		fields.Best = fields.Best.With(fields.BestMoves)
	}
	return fields.Result, nil
}
