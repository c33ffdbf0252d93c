package read

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rs/zerolog"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/detect"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/producer"
	"github.com/fewest/fewest/solver"
)

// ParseRow reads one JSON row as Open would read a file of just that row. The
// record shares no memory with it. Any goroutine may call ParseRow.
func ParseRow(jsonRow []byte, o Options) producer.Row {
	rec := producer.Row{Line: 1}
	if err := parseRow(&rec, jsonRow, o); err != nil {
		rec.Instance, rec.Invalid = solver.Instance{}, err.Error()
	}
	return rec
}

func parseRow(rec *producer.Row, jsonRow []byte, o Options) error {
	s, err := o.validate()
	if err != nil {
		return err
	} else if len(jsonRow) > stream.MaxRecord {
		return stream.ErrTooLong
	}
	var row source.Row
	source.NewDecoder(s.request.Dialect).Decode(&row, bytes.TrimSpace(stream.UTF8(bytes.Clone(jsonRow))), 1)
	found, doubt := detect.Fields(source.Holding(row), source.Header{}, s.request)
	if doubt != nil {
		found = detect.ByName(source.Header{}, s.request) // which still finds the id
	}
	return cmp.Or(doubt, newDecoder(s, found).decode(rec, &row))
}

// ParseBoard reads one board in any text form, with the shape, goal and limit
// of the options.
func ParseBoard(text string, o Options) (solver.Instance, error) {
	s, err := o.validate()
	if err != nil {
		return solver.Instance{}, err
	}
	row := source.Row{Plain: true, Fields: rawjson.Object{{Name: []byte(plan.Board), Value: []byte(text)}}}
	request := s.request
	request.BoardField, request.GoalField = "", ""
	var in solver.Instance
	if err = newDecoder(s, detect.ByName(source.Header{}, request)).readInstance(&in, &row); err == nil {
		return in, nil
	}
	o.Stdin, o.Log, o.Independent = strings.NewReader(text), zerolog.Nop(), true // as a file it may have a size line or be a JSON row
	if in, fault := onlyInstance(nil, o); fault == nil {
		return in, nil
	}
	return solver.Instance{}, &InputError{Err: err}
}

// onlyInstance reads an input that must hold one valid record and no more.
func onlyInstance(paths []string, o Options) (solver.Instance, error) {
	r, err := Open(paths, o)
	if err != nil {
		return solver.Instance{}, err
	}
	defer r.Close()
	var rec producer.Row
	switch err := r.Read(&rec); {
	case errors.Is(err, io.EOF):
		return solver.Instance{}, errors.New("it holds no board")
	case err != nil:
		return solver.Instance{}, err
	case rec.Invalid != "":
		return solver.Instance{}, fmt.Errorf("line %d: %s", rec.Line, rec.Invalid)
	}
	in := rec.Instance.Copy()
	if err := r.Read(&rec); !errors.Is(err, io.EOF) {
		return solver.Instance{}, cmp.Or(err, errors.New("it holds more than one board"))
	}
	return in, nil
}
