package queue

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"testing"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/solver"
)

func appendTask(chunk []byte, t *Task) []byte {
	return AppendInstance(AppendText(AppendNumber(chunk, t.Index), t.ID), &t.Instance)
}

func TestTasksRoundTripAndEveryCutIsNoticed(t *testing.T) {
	random := sample.New(1)
	for i, in := range append(random.Mixed(10), random.Walk(10, 10, 50), random.Marble(30, 30, "RO")) {
		want, got := Task{Index: 1 << (5 * i), ID: []byte(`"id"`), Instance: in}, Task{}
		chunk := appendTask(nil, &want)
		d := NewDecoder(chunk)
		d.Task(&got)
		if d.Err() != nil || d.More() || got.Index != want.Index || !bytes.Equal(got.ID, want.ID) ||
			!bytes.Equal(sample.Lines(got.Instance), sample.Lines(in)) {
			t.Fatalf("got %+v (%v), want %+v", got, d.Err(), want)
		}
		for cut := 1; cut < len(chunk); cut++ {
			if _, err := Split(chunk[:cut]); !errors.Is(err, ErrMalformed) {
				t.Fatalf("%d of %d bytes: %v", cut, len(chunk), err)
			}
		}
	}
}

func TestResultsRoundTripAndEveryCutIsNoticed(t *testing.T) {
	for _, want := range []solver.Result{
		{Status: solver.Solved},
		{Status: solver.Solved, Moves: "DLRU"},
		{Status: solver.Unsolvable},
		{Status: solver.GaveUp, LowerBound: 300, Error: "timed out"},
		{Status: solver.GaveUp, LowerBound: 1, Error: "timed out", FoundMoves: "DRD"},
		{Status: solver.Solved, Moves: "DR", Solutions: 2, Best: "\x05\x04"},
		{Status: solver.OverLimit, Nodes: 1 << 40, SearchSeconds: 3600.000000312},
	} {
		body := AppendResult(nil, 1000, &want)
		for cut := 1; cut <= len(body); cut++ {
			var got solver.Result
			err := EachResult(body[:cut], func(_ int64, result *solver.Result) { got = *result })
			if whole := cut == len(body); whole != (err == nil) || whole != (got == want) {
				t.Errorf("%d of %d bytes of %+v: %+v, %v", cut, len(body), want, got, err)
			}
		}
	}
}

func TestNumbersAreTheVarintsThatFitAnInt64(t *testing.T) {
	for bits := range 64 {
		for _, want := range []uint64{1<<bits - 1, 1 << bits} {
			d := NewDecoder(binary.AppendUvarint(nil, want))
			got := d.Number()
			if fits := want <= math.MaxInt64; fits != (d.Err() == nil) || fits && uint64(got) != want || d.More() {
				t.Errorf("%d was read as %d (%v)", want, got, d.Err())
			}
		}
	}
}

func TestAFieldOutOfItsRangeIsMalformed(t *testing.T) {
	encode := func(numbers ...int64) (body []byte) {
		for _, n := range numbers {
			body = AppendNumber(body, n)
		}
		return body
	}
	const huge = 1<<32 + 1                 // 1, if it were cut short
	for _, at := range []int{2, 3, 4, 7} { // the kind, rows, columns and limit
		task := []int64{0, 0, 1, 1, 1, 0, 0, 0}
		task[at] = huge
		if _, err := Split(encode(task...)); !errors.Is(err, ErrMalformed) {
			t.Errorf("the task %v gave %v", task, err)
		}
	}
	for _, result := range [][]int64{{0, 0, 0, 0}, {0, 8, 0, 0}, {0, huge, 0, 0}, {0, 4, huge, 0}} {
		if err := EachResult(encode(result...), func(int64, *solver.Result) {}); !errors.Is(err, ErrMalformed) {
			t.Errorf("the result %v gave %v", result, err)
		}
	}
}

// FuzzChunk takes any bytes as far as a worker would.
func FuzzChunk(f *testing.F) {
	for _, in := range sample.New(1).Mixed(4) {
		f.Add(appendTask(nil, &Task{Instance: in}))
	}
	s := solver.New(solver.Config{Tables: solver.NewTables(solver.TablesConfig{Dir: f.TempDir(), Memory: 1})})
	f.Fuzz(func(t *testing.T, chunk []byte) {
		tasks, _ := Split(chunk)
		if !bytes.Equal(bytes.Join(tasks, nil), chunk) {
			t.Fatal("Split lost bytes")
		}
		var task Task
		for d := NewDecoder(chunk); d.More(); {
			d.Task(&task)
			result := s.Solve(t.Context(), task.Instance, 1)
			if err := EachResult(AppendResult(nil, task.Index, &result), func(int64, *solver.Result) {}); err != nil {
				t.Fatalf("%+v cannot be read back: %v", result, err)
			}
		}
	})
}
