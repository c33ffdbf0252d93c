package outfile

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/solver"
)

// A member is a field of a JSON row, or a cell that is not empty.
type member struct{ name, value string }

// A parsedRow has no status if it is damaged.
type parsedRow struct {
	status solver.Status
	// record has the fields before the status, which say what the row answers.
	record []member
	// result has the fields after the status, named without field.ResultPrefix.
	result []member
}

// A rowParser takes a file's rows apart.
type rowParser struct {
	format  format
	columns []string // of a table
	members rawjson.Object
}

// cells returns those of a table's row, or none if it is damaged.
func (f format) cells(row []byte) []string {
	table := csv.NewReader(bytes.NewReader(row))
	if f == write.TSV {
		table.Comma = '\t'
	}
	cells, _ := table.Read()
	return cells
}

func (p *rowParser) fields(row []byte) (fields []member) {
	if !p.format.isTable() {
		if p.members.Parse(row, nil) != nil {
			return nil
		}
		for _, m := range p.members {
			fields = append(fields, member{string(m.Name), string(m.Value)})
		}
		return fields
	}
	for i, cell := range p.format.cells(row) {
		if cell != "" && i < len(p.columns) {
			fields = append(fields, member{p.columns[i], cell})
		}
	}
	return fields
}

func (p *rowParser) parse(text []byte) parsedRow {
	fields := p.fields(text)
	at := slices.IndexFunc(fields, func(f member) bool { return f.name == field.ResultPrefix+"status" })
	if at < 0 {
		at = slices.IndexFunc(fields, func(f member) bool { return f.name == "status" })
	}
	if at < 0 {
		return parsedRow{}
	}
	row := parsedRow{record: fields[:at], result: fields[at+1:]}
	for i := range row.result {
		row.result[i].name = strings.TrimPrefix(row.result[i].name, field.ResultPrefix)
	}
	for s := solver.Solved; s <= solver.Unsearched; s++ {
		if s.String() == strings.Trim(fields[at].value, `"`) {
			row.status = s
		}
	}
	return row
}

// text returns a field of the result without its quotes, or "".
func (r parsedRow) text(name string) string {
	for _, f := range r.result {
		if f.name == name {
			return strings.Trim(f.value, `"`)
		}
	}
	return ""
}

// number returns a field of the result, or 0.
func (r parsedRow) number(name string) int {
	n, _ := strconv.Atoi(r.text(name))
	return n
}

// saysMoreThan compares the bounds of two unproved rows.
func (r parsedRow) saysMoreThan(other parsedRow) bool {
	if own, others := r.number("lower_bound"), other.number("lower_bound"); own != others {
		return own > others
	}
	own, others := r.number("upper_bound"), other.number("upper_bound")
	return own > 0 && (others == 0 || own < others)
}

// Two runs may give one record different values in these fields, or leave them out.
var (
	varyingFields = []string{"error", "file", "nodes", "search_seconds", "remaining", "remaining_bound", "dead_end", "end_best_moves"}
	// These vary too under --any-shortest.
	fieldsOfMoves = []string{"moves", "states", "state_best_moves", "pushes"}
)

// agreesWith reports whether two rows give the same answer.
func (r parsedRow) agreesWith(other parsedRow, anyShortest bool) bool {
	fixed := func(fields []member) []member {
		return slices.DeleteFunc(slices.Clone(fields), func(f member) bool {
			return slices.Contains(varyingFields, f.name) || anyShortest && slices.Contains(fieldsOfMoves, f.name)
		})
	}
	return r.status == other.status && slices.Equal(fixed(r.result), fixed(other.result))
}
