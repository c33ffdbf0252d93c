package dataset

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
	"github.com/fewest/fewest/solver"
)

// ParseRow reads one JSON row as Open would read a file of just that row. The
// Record shares no memory with it. Any goroutine may call ParseRow.
func ParseRow(jsonRow []byte, o Options) Record {
	s, err := o.settle()
	if err == nil && len(jsonRow) > stream.MaxRecord {
		err = stream.ErrTooLong
	}
	if err != nil {
		return Record{Invalid: err.Error(), Line: 1}
	}
	text := stream.UTF8(bytes.Clone(jsonRow))
	r := reading{sample: sample{rows: make([]source.Row, 1)}}
	new(source.Decoder).Decode(&r.rows[0], bytes.TrimSpace(text), 1)
	r.collectNames()
	r.settle(s)
	var rec Record
	r.layout.fill(&rec, &r.rows[0])
	if err := r.fault(); err != nil {
		rec.Instance, rec.Invalid = solver.Instance{}, err.Error()
	}
	return rec
}

// ParseBoard reads one board in any text form, with the shape, goal and limit
// of the options.
func ParseBoard(text string, o Options) (solver.Instance, error) {
	s, err := o.settle()
	if err != nil {
		return solver.Instance{}, err
	}
	row := source.Row{Plain: true, Fields: rawjson.Object{{Name: []byte(source.BoardField), Value: []byte(text)}}}
	var in solver.Instance
	err = (&layout{settings: s, board: byPath(source.BoardField)}).readInstance(&in, &row)
	if err == nil {
		return in, nil
	}
	if rec, ok := onlyRecord(text, o); ok {
		return rec.Instance, nil
	}
	return solver.Instance{}, &InputError{Err: err}
}

// onlyRecord reads text as a file, which may have a size line or be a JSON row,
// if that holds one valid record and no more.
func onlyRecord(text string, o Options) (rec Record, ok bool) {
	o.Stdin, o.Log = strings.NewReader(text), zerolog.Nop()
	r, err := Open(nil, o)
	if err != nil {
		return rec, false
	}
	defer r.Close()
	if r.Read(&rec) != nil || rec.Invalid != "" {
		return rec, false
	}
	rec.Instance.Board, rec.Instance.Goal = rec.Instance.Clone(), bytes.Clone(rec.Instance.Goal)
	return rec, errors.Is(r.Read(new(Record)), io.EOF)
}
