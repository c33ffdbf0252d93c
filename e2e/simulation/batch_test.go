package simulation

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/fewest/fewest/internal/fleettest"
	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// The batch of most scripted tests has heldBoard at heldRow. Its search goes on
// until the test releases it, so a fault can be placed exactly.
var heldBoard = slowPuzzles[0]

const heldRow = 50

func rowsOf(boards ...solver.Instance) (rows []inputRow) {
	for i, board := range boards {
		rows = append(rows, inputRow{Row: producer.Row{Instance: board, ID: strconv.AppendInt(nil, int64(i), 10)}})
	}
	return rows
}

func heldRows() []inputRow {
	return rowsOf(slices.Insert(sample.New(1).Mixed(2*heldRow), heldRow, heldBoard)...)
}

// A run is a producer with the rows that it was given and those that it has written.
type run struct {
	*fleettest.Process
	fleet  *fleet
	input  []inputRow
	output output
}

// solve starts a producer that runs these rows, by default with no timeout.
func (f *fleet) solve(config producer.Config, rows []inputRow) *run {
	if config.Timeout == 0 {
		config.Timeout = producer.NoTimeout
	}
	r := &run{fleet: f, input: rows}
	r.Process = f.startProducer(config, func(ctx context.Context, p *producer.Producer) error {
		return p.Run(ctx, &source{rows}, &r.output)
	})
	return r
}

// results starts a producer that collects a batch of these rows.
func (f *fleet) results(batch string, rows []inputRow) *run {
	r := &run{fleet: f, input: rows}
	r.Process = f.startProducer(producer.Config{}, func(ctx context.Context, p *producer.Producer) error {
		return p.Results(ctx, batch, &r.output)
	})
	return r
}

// command uses a new producer, and waits for its end.
func (f *fleet) command(config producer.Config, use func(context.Context, *producer.Producer) error) {
	f.t.Helper()
	f.Check(f.startProducer(config, use).Wait())
}

func (f *fleet) submit(config producer.Config, rows []inputRow) (batch string) {
	f.t.Helper()
	if config.Timeout == 0 {
		config.Timeout = producer.NoTimeout
	}
	f.command(config, func(ctx context.Context, p *producer.Producer) (err error) {
		batch, err = p.Submit(ctx, &source{rows}, nil)
		return err
	})
	return batch
}

func (f *fleet) status(batches ...string) (status producer.Status) {
	f.t.Helper()
	f.command(producer.Config{ReadOnly: true}, func(ctx context.Context, p *producer.Producer) (err error) {
		status, err = p.Status(ctx, batches...)
		return err
	})
	return status
}

// midBatch starts a run, and returns once a worker is searching heldBoard and no other job is left.
func (f *fleet) midBatch() *run {
	f.t.Helper()
	f.Takes(heldBoard, fleettest.Forever)
	r := f.solve(producer.Config{}, heldRows())
	f.Await("only the held board is left", func() bool {
		return len(r.output.written()) == heldRow && f.Searcher(heldBoard) != nil && f.messages(jobs) == 1
	})
	return r
}

// awaitSearcher waits until a worker has taken up heldBoard.
func (f *fleet) awaitSearcher(w *fleettest.Process) {
	f.t.Helper()
	f.Await(w.Name+" searches the held board", func() bool { return f.Searcher(heldBoard) == w })
}

// finish releases heldBoard, and compares the whole output with an undisturbed run's.
func (r *run) finish() {
	f := r.fleet
	f.t.Helper()
	f.Takes(heldBoard, 0)
	f.Check(r.Wait())
	f.equals(r.output.written(), f.undisturbed(r.input))
}

// within fails the test if something takes longer than a limit. Virtual time makes that exact.
func (f *fleet) within(limit time.Duration, what string, do func()) {
	f.t.Helper()
	start := time.Now()
	do()
	if took := time.Since(start); took > limit {
		f.t.Errorf("%s took %v, which is more than %v", what, took, limit)
	}
}
