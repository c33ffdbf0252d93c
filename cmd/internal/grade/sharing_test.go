package grade

import (
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// A bench is both ends of a run.
type bench struct {
	boards []solver.Instance
	bounds []int
}

func (b *bench) Read(row *producer.Row) error {
	if len(b.boards) == 0 {
		return io.EOF
	}
	*row, b.boards = producer.Row{Instance: b.boards[0]}, b.boards[1:]
	return nil
}

func (b *bench) Write(answer *producer.Answer) error {
	b.bounds = append(b.bounds, answer.Result.LowerBound)
	return nil
}

func (*bench) Flush() error { return nil }

func TestEqualBoardsAreSearchedOnce(t *testing.T) {
	random := sample.New(1)
	hard, other := random.Solvable(6, 6), random.Solvable(6, 6)
	limited, turned := hard, hard
	limited.Limit, turned.Rows, turned.Cols = solver.AtMost(500), 4, 9
	if solvable, _ := turned.Solvable(); !solvable {
		turned = random.Solvable(4, 9)
	}
	ends := &bench{boards: []solver.Instance{hard, other, hard.Copy(), limited, turned, other}}
	source, sink, searches := sharingSource{Source: ends}, sharingSink{ends}, 0
	for answer := new(producer.Answer); !errors.Is(source.Read(&answer.Row), io.EOF); {
		if answer.Result = answer.Row.Known; answer.Result.Status == 0 {
			searches++
			answer.Result = solver.Result{Status: solver.GaveUp, LowerBound: searches}
		}
		if err := sink.Write(answer); err != nil {
			t.Fatal(err)
		}
	}
	if want := []int{1, 2, 1, 3, 4, 2}; !slices.Equal(ends.bounds, want) {
		t.Errorf("the rows have the results of the searches %v, want %v", ends.bounds, want)
	}
}
