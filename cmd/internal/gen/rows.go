package gen

import (
	"context"
	"fmt"

	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// rows writes a run's boards.
type rows struct {
	out   producer.Sink
	extra func(solver.Instance) []string
	// earlier has the rows of the run being resumed that this one has yet to come to.
	earlier []Row
	// states has the boards that are written or excluded, if each state is.
	states *Set

	next  int64 // the index of the next row
	id    []byte
	added write.Additions
}

func newRows(order *Order, out producer.Sink) rows {
	r := rows{out: out, extra: order.Extra, earlier: order.Earlier, next: int64(len(order.Earlier))}
	if order.EachState {
		r.states = order.Excluded.clone()
	}
	return r
}

// write gives a board its index, id and further fields, and passes it on.
func (r *rows) write(board *producer.Answer) error {
	in := &board.Row.Instance
	if len(r.earlier) > 0 {
		if r.earlier[0] != RowOf(in.Board, board.Result.Length()) {
			return ErrOtherRows
		}
		r.earlier = r.earlier[1:]
		return nil
	}
	r.id = fmt.Appendf(r.id[:0], `"%s-%016x"`, in.Kind, fingerprint(in.Board))
	if r.extra != nil {
		r.added.Extra = r.extra(*in)
	}
	board.Index, board.Row.ID, board.Row.Value = r.next, r.id, &r.added
	r.next++
	return r.out.Write(board)
}

// states returns the boards and the states along their solutions, but for those met before and the solved ones.
//
// What is left of a solution is a shortest one from there, and the alphabetically first, or the
// whole would not be. So only the number of solutions needs a search.
func (r *Run) states(ctx context.Context, boards []producer.Answer) (states []producer.Answer, err error) {
	var instances []solver.Instance
	for _, state := range boards {
		for {
			in, moves := state.Row.Instance, state.Result.Moves
			if r.rows.states.Add(in.Board) {
				states, instances = append(states, state), append(instances, in)
			}
			if len(moves) <= 1 {
				break
			}
			state.Row.Instance, state.Result.Moves = in.Copy(), moves[1:]
			if err := state.Row.Instance.Move(moves[0]); err != nil {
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
