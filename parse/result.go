package parse

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/fewest/fewest/solver"
)

// Result reads a JSON row that the command wrote in its default notation. Unlike
// json.Unmarshal it reads lower_bound, found_moves and the best moves too, and refuses a row of --length-only,
// whose Result would seem to have no moves.
func Result(row []byte) (solver.Result, error) {
	var fields struct {
		solver.Result
		Length         int      `json:"length"`
		LowerBound     int      `json:"lower_bound"`
		FoundMoves     string   `json:"found_moves"`
		BestMoves      string   `json:"best_moves"`
		StateBestMoves []string `json:"state_best_moves"`
	}
	switch err := json.Unmarshal(row, &fields); {
	case err != nil:
		return solver.Result{}, err
	case fields.Status.String() == "":
		return solver.Result{}, errors.New("the row has no status")
	case fields.Length != len(fields.Moves):
		return solver.Result{}, fmt.Errorf("the row has the length %d, but %d moves", fields.Length, len(fields.Moves))
	}
	fields.Result.LowerBound, fields.Result.FoundMoves = fields.LowerBound, fields.FoundMoves
	if fields.StateBestMoves == nil {
		fields.StateBestMoves = []string{fields.BestMoves}
	}
	for _, letters := range fields.StateBestMoves {
		fields.Best = fields.Best.With(letters)
	}
	return fields.Result, nil
}
