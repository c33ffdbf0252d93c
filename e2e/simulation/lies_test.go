package simulation

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
	"github.com/fewest/fewest/worker"
)

// lies lists ways to spoil the true result of a board that has a solution of some moves.
// A producer can see through each without a search.
var lies = []func(solver.Instance, solver.Result) solver.Result{
	func(_ solver.Instance, r solver.Result) solver.Result {
		r.Moves = r.Moves[:len(r.Moves)-1]
		return r
	},
	func(_ solver.Instance, r solver.Result) solver.Result {
		r.Moves = r.Moves[:1] + "\n\"" + r.Moves[1:]
		return r
	},
	func(solver.Instance, solver.Result) solver.Result { return solver.Result{Status: solver.Solved} },
	func(solver.Instance, solver.Result) solver.Result { return solver.Result{Status: solver.Unsearched} },
	func(in solver.Instance, _ solver.Result) solver.Result {
		if in.Kind == solver.Puzzle {
			return solver.Result{Status: solver.Unsolvable}
		}
		return solver.Result{Status: solver.GaveUp, LowerBound: 1 << 30}
	},
}

// A liar is a solver that answers at once, and falsely where it can.
type liar struct {
	fleet *fleet
	lie   func(solver.Instance, solver.Result) solver.Result
}

func (l liar) Solve(_ context.Context, in solver.Instance, _ time.Duration) solver.Result {
	result := l.fleet.Answer(in)
	if result.Moves == "" {
		return result
	}
	return l.lie(in, result)
}

func (f *fleet) startLiar(lie int, kinds ...solver.Kind) *fleettest.Process {
	return f.Start(f.name("liar"), func(ctx context.Context, p *fleettest.Process, conn *nats.Conn) error {
		w, err := worker.New(ctx, conn, worker.Config{
			Name: p.Name, Threads: 1, Kinds: kinds, NewSolver: func() worker.Solver { return liar{f, lies[lie%len(lies)]} },
		})
		if err != nil {
			return err
		}
		return w.Run(ctx)
	})
}

func TestEveryLieIsCaughtAndItsWorkerNamed(t *testing.T) {
	for lie := range lies {
		simulate(t, func(f *fleet) {
			liar := f.startLiar(lie)
			r := f.solve(producer.Config{}, heldRows())
			f.AwaitLog(r.Name + `.*"worker":"` + liar.Name + `"`)
			liar.Interrupt()
			f.startWorker(worker.Config{})
			r.finish()
		})
	}
}

// A liar is always free, so it is offered every row that is sent again while the honest workers are busy.
func TestALiarFailsNoRowWhileAnHonestWorkerIsBusy(t *testing.T) {
	simulate(t, func(f *fleet) {
		f.startWorker(worker.Config{})
		busy := f.midBatch()
		f.startLiar(0)
		r := f.solve(producer.Config{}, rowsOf(slowPuzzles[1]))
		time.Sleep(2 * time.Minute)
		busy.finish()
		r.finish()
	})
}

func TestRowsThatOnlyALiarServesFailAndNameIt(t *testing.T) {
	simulate(t, func(f *fleet) {
		liar := f.startLiar(0)
		r := f.solve(producer.Config{}, rowsOf(heldBoard))
		f.Check(r.Wait())
		if got := r.output.written()[0].result; got.Status != solver.Failed || !strings.Contains(got.Error, liar.Name) {
			f.t.Errorf("got %+v", got)
		}
	})
}
