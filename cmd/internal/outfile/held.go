package outfile

import (
	"bufio"
	"bytes"
	csvfile "encoding/csv"
	"encoding/json"
	"io"
	"strconv"

	"github.com/fewest/fewest/solver"
)

// A HeldRow is what a row of an earlier run says. It is zero if the row says nothing that can be read.
type HeldRow struct {
	Status solver.Status
	// Moves and FoundMoves are in the earlier run's notation.
	Moves, FoundMoves string
	// LowerBound and Error are those of a row that gave up.
	LowerBound int
	Error      string
}

// Unproved reports whether another run could give a better answer.
func (r HeldRow) Unproved() bool { return r.Status == solver.GaveUp || r.Status == solver.Failed }

// A rowParser reads a file's rows in any order, once it has seen the first.
type rowParser struct {
	format  format
	columns []string // of a CSV file
}

// takeHeader keeps the first row of a CSV file, and reports whether this is it.
func (p *rowParser) takeHeader(row []byte) bool {
	if p.format != csv || p.columns != nil {
		return false
	}
	p.columns = append([]string{}, cells(row)...)
	return true
}

func cells(row []byte) []string {
	fields, _ := csvfile.NewReader(bytes.NewReader(row)).Read() // a damaged row has none
	return fields
}

// keptPrefix marks the result's fields in rows that keep their input's.
const keptPrefix = "fewest_"

func (p *rowParser) parse(row []byte) (held HeldRow) {
	fields := map[string]string{}
	if p.format == csv {
		values := cells(row)
		for i := range min(len(values), len(p.columns)) {
			fields[p.columns[i]] = values[i]
		}
	} else {
		var values map[string]json.RawMessage
		_ = json.Unmarshal(row, &values) // a damaged row has none
		for name, value := range values {
			fields[name] = string(bytes.Trim(value, `"`))
		}
	}
	prefix := ""
	if _, kept := fields[keptPrefix+"status"]; kept {
		prefix = keptPrefix
	}
	status := fields[prefix+"status"]
	held.Moves, held.FoundMoves, held.Error = fields[prefix+"moves"], fields[prefix+"found_moves"], fields[prefix+"error"]
	held.LowerBound, _ = strconv.Atoi(fields[prefix+"lower_bound"]) // most rows have none
	for s := solver.Solved; s <= solver.Unsearched; s++ {
		if s.String() == status {
			held.Status = s
		}
	}
	return held
}

// HeldRows reads the rows that a file had when it was opened.
type HeldRows struct {
	rows   *bufio.Scanner
	parser rowParser
}

func newHeldRows(file io.Reader, f format) *HeldRows {
	return &HeldRows{rows: f.scanner(file), parser: rowParser{format: f}}
}

// Next returns the next row, or a zero one after the last. It leaves a fault
// in reading to the replay, which reads the same file.
func (h *HeldRows) Next() HeldRow {
	for h.rows.Scan() && h.parser.format.whole(h.rows.Bytes()) {
		if isHeader := h.parser.takeHeader(h.rows.Bytes()); !isHeader {
			return h.parser.parse(h.rows.Bytes())
		}
	}
	return HeldRow{}
}
