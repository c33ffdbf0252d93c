package gen

import (
	"context"
	"fmt"

	"github.com/fewest/fewest/cmd/internal/run"
	"github.com/fewest/fewest/solver"
)

// rows writes a run's boards.
type rows struct {
	out   run.Outcomes
	extra func(solver.Instance) []string
	// earlier has the rows of the run being resumed that this one has yet to come to.
	earlier []Row
	// states has the boards that are written or excluded, if each state is.
	states  *Set
	outcome run.Outcome
}

func newRows(order *Order, out run.Outcomes) rows {
	r := rows{out: out, extra: order.Extra, earlier: order.Earlier}
	if order.EachState {
		r.states = order.Excluded.clone()
	}
	return r
}

func (r *rows) write(board *run.Outcome) error {
	in := &board.Record.Instance
	if len(r.earlier) > 0 {
		if r.earlier[0] != RowOf(in.Board, board.Result.Length()) {
			return ErrOtherRows
		}
		r.earlier = r.earlier[1:]
		return nil
	}
	id := fmt.Appendf(r.outcome.Record.ID[:0], `"%s-%016x"`, in.Kind, fingerprint(in.Board))
	r.outcome = *board
	r.outcome.Record.ID = id
	if r.extra != nil {
		r.outcome.Extra = r.extra(*in)
	}
	return r.out.Write(&r.outcome)
}

// states returns the boards and the states along their solutions, but for those met before and the solved ones.
//
// What is left of a solution is a shortest one from there, and the alphabetically first, or the
// whole would not be. So only the number of solutions needs a search.
func (r *Run) states(ctx context.Context, boards []run.Outcome) (states []run.Outcome, err error) {
	var instances []solver.Instance
	for _, state := range boards {
		for {
			in, moves := state.Record.Instance, state.Result.Moves
			if r.rows.states.Add(in.Board) {
				states, instances = append(states, state), append(instances, in)
			}
			if len(moves) <= 1 {
				break
			}
			state.Record.Instance, state.Result.Moves = in.Copy(), moves[1:]
			if err := state.Record.Instance.Move(moves[0]); err != nil {
				return nil, err
			}
		}
	}
	if !r.Analyze {
		return states, nil
	}
	results, err := r.search(ctx, instances)
	for i, result := range results {
		states[i].Result = result
	}
	return states, err
}
