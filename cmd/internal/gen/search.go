package gen

import (
	"context"
	"io"

	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// search returns the proved results of some boards.
func (r *Run) search(ctx context.Context, boards []solver.Instance) ([]solver.Result, error) {
	b := &batch{boards: boards}
	err := r.producer.Run(ctx, b, b)
	return b.results, err
}

// A batch is the Source and the Sink of search.
type batch struct {
	boards  []solver.Instance
	results []solver.Result
}

func (b *batch) Read(row *producer.Row) error {
	if len(b.boards) == 0 {
		return io.EOF
	}
	row.Instance, b.boards = b.boards[0], b.boards[1:]
	return nil
}

func (b *batch) Write(answer *producer.Answer) error {
	if !answer.Result.Status.Answered() {
		return &unprovedError{answer.Result}
	}
	b.results = append(b.results, answer.Result)
	return nil
}

func (*batch) Flush() error { return nil }
