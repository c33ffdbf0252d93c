package producer_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"testing"

	"github.com/fewest/fewest/internal/sample"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// eachOption returns Options with one field set, for each field that there is.
func eachOption() (all []solver.Options) {
	for i := range reflect.TypeFor[solver.Options]().NumField() {
		var o solver.Options
		if field := reflect.ValueOf(&o).Elem().Field(i); field.CanInt() {
			field.SetInt(7)
		} else {
			field.SetBool(true)
		}
		all = append(all, o)
	}
	return all
}

// answers is a Sink that keeps each answer, and a Source of these rows.
type answers struct {
	rows []producer.Row
	got  []producer.Answer
}

func (a *answers) Read(row *producer.Row) error {
	if len(a.rows) == 0 {
		return io.EOF
	}
	*row, a.rows = a.rows[0], a.rows[1:]
	return nil
}

func (a *answers) Write(answer *producer.Answer) error {
	a.got = append(a.got, *answer)
	return nil
}

func (*answers) Flush() error { return nil }

func TestEveryOptionReachesTheSearchOfItsOwnRow(t *testing.T) {
	tell := func(_ context.Context, in solver.Instance) solver.Result {
		seen, _ := json.Marshal(in.Options())
		return solver.Result{Status: solver.GaveUp, Error: string(seen)}
	}
	options := append(eachOption(), solver.Options{})
	var rows []producer.Row
	for i, in := range sample.New(1).Mixed(50) {
		in.SetOptions(options[i%len(options)])
		rows = append(rows, producer.Row{Instance: in, File: string(rune('a' + i/20)), Line: int64(i)})
	}
	for _, batch := range options {
		var config producer.Config
		config.SetOptions(batch)
		batch.KnownBound = 0 // it is a fact of one board
		p, run, stored := start(t, config, tell), &answers{rows: rows}, &answers{rows: rows}
		id, err := p.Submit(t.Context(), stored, nil)
		check(t, errors.Join(err, p.Results(t.Context(), id, stored), p.Run(t.Context(), run, run)))
		for i, row := range rows {
			want, _ := json.Marshal(options[i%len(options)].With(batch))
			for _, got := range []producer.Answer{run.got[i], stored.got[i]} {
				if got.Result.Error != string(want) || got.Row.File != row.File || got.Row.Line != row.Line {
					t.Fatalf("row %d was searched with %s, not %s, or has moved to %s:%d", i, got.Result.Error, want, got.Row.File, got.Row.Line)
				}
			}
		}
	}
}

type ballast struct{ index, bytes int }

func (b ballast) Size() int { return b.bytes }

func TestValuesComeBackAndCountTowardsTheWindow(t *testing.T) {
	const rows, each, window = 200, 1 << 20, 8 << 20
	s := newScript(t, rows)
	s.hugeIDs = false
	source := sourceFunc(func(row *producer.Row) error {
		err := s.Read(row)
		if index := int(s.read.Load()) - 1; index%3 > 0 {
			row.Value = ballast{index, each}
		}
		return err
	})
	sink := sinkFunc(func(answer *producer.Answer) error {
		if value, has := answer.Row.Value.(ballast); has != (answer.Index%3 > 0) || has && value.index != int(answer.Index) {
			t.Errorf("row %d has the value %v", answer.Index, answer.Row.Value)
		}
		if ahead := s.read.Load() - s.written.Load(); ahead > 2*window/each {
			t.Errorf("the source is %d rows ahead", ahead)
		}
		return s.Write(answer)
	})
	check(t, start(t, producer.Config{Window: window}, echo).Run(t.Context(), source, sink))
	s.finished()
}

type sinkFunc func(*producer.Answer) error

func (f sinkFunc) Write(answer *producer.Answer) error { return f(answer) }
func (sinkFunc) Flush() error                          { return nil }
