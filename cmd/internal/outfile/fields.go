package outfile

import (
	"bytes"
	csvfile "encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/solver"
)

// keptPrefix marks the result's fields in rows that keep their input's.
const keptPrefix = "fewest_"

// A field is a member of a JSON row, or a cell that is not empty.
type field struct{ name, value string }

// A parsedRow has no status if it is damaged.
type parsedRow struct {
	status solver.Status
	// record has the fields before the status, which say what the row answers.
	record []field
	// result has the fields after the status, named without keptPrefix.
	result []field
}

// A rowParser takes a file's rows apart.
type rowParser struct {
	format  format
	columns []string // of a table
	members rawjson.Object
}

// cells returns those of a table's row, or none if it is damaged.
func (f format) cells(row []byte) []string {
	table := csvfile.NewReader(bytes.NewReader(row))
	if f == tsv {
		table.Comma = '\t'
	}
	cells, _ := table.Read()
	return cells
}

func (p *rowParser) fields(row []byte) (fields []field) {
	if !p.format.isTable() {
		if p.members.Parse(row, nil) != nil {
			return nil
		}
		for _, member := range p.members {
			fields = append(fields, field{string(member.Name), string(member.Value)})
		}
		return fields
	}
	for i, cell := range p.format.cells(row) {
		if cell != "" && i < len(p.columns) {
			fields = append(fields, field{p.columns[i], cell})
		}
	}
	return fields
}

func (p *rowParser) parse(text []byte) parsedRow {
	fields := p.fields(text)
	at := slices.IndexFunc(fields, func(f field) bool { return f.name == keptPrefix+"status" })
	if at < 0 {
		at = slices.IndexFunc(fields, func(f field) bool { return f.name == "status" })
	}
	if at < 0 {
		return parsedRow{}
	}
	row := parsedRow{record: fields[:at], result: fields[at+1:]}
	for i := range row.result {
		row.result[i].name = strings.TrimPrefix(row.result[i].name, keptPrefix)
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
	fixed := func(fields []field) []field {
		return slices.DeleteFunc(slices.Clone(fields), func(f field) bool {
			return slices.Contains(varyingFields, f.name) || anyShortest && slices.Contains(fieldsOfMoves, f.name)
		})
	}
	return r.status == other.status && slices.Equal(fixed(r.result), fixed(other.result))
}
