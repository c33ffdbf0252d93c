package grade

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/grading"
)

// groupFigures returns the counts, means and rates of some rows.
func (t *Tally) groupFigures(of *total) []figure {
	all := []figure{{"rows", float64(of.rows())}}
	for _, v := range append(t.scale(), grading.Unknown) {
		all = append(all, figure{v.String(), float64(of.counts[v])})
	}
	if t.labels {
		return all
	}
	return slices.Concat(all, of.means(), of.passRates(t.all.mostSamples))
}

// table returns the names of the summary's columns, and a row of JSON values for each group.
func (t *Tally) table() (names []string, rows iter.Seq[[]string]) {
	own := t.groupFigures(&t.all)
	for _, name := range t.options.GroupBy {
		if slices.ContainsFunc(own, func(f figure) bool { return f.name == name }) {
			name = "group_" + name
		}
		names = append(names, name)
	}
	for _, f := range own {
		names = append(names, f.name)
	}
	return names, func(yield func([]string) bool) {
		for _, g := range t.sortedGroups() {
			row := slices.Clone(g.values)
			for _, f := range t.groupFigures(&g.total) {
				row = append(row, when(!math.IsNaN(f.value), strconv.FormatFloat(f.value, 'f', -1, 64)))
			}
			if !yield(row) {
				return
			}
		}
	}
}

// WriteCSV writes the summary, with a row for each group.
func (t *Tally) WriteCSV(w io.Writer, o write.Options) error {
	out := bufio.NewWriter(w) // its Flush reports any error
	names, rows := t.table()
	_, _ = out.Write(write.AppendCSV(nil, names, o))
	for row := range rows {
		for i := range row {
			row[i] = textOf(row[i])
		}
		_, _ = out.Write(write.AppendCSV(out.AvailableBuffer(), row, o))
	}
	return out.Flush()
}

// WriteJSON writes the summary as an array, with an object for each group.
func (t *Tally) WriteJSON(w io.Writer) error {
	out, separator := bufio.NewWriter(w), "\n" // its Flush reports any error
	_ = out.WriteByte('[')
	names, rows := t.table()
	for row := range rows {
		_, _ = out.WriteString(separator + object(names, row))
		separator = ",\n"
	}
	_, _ = out.WriteString("\n]\n")
	return out.Flush()
}

// object makes a JSON object of JSON values, of which "" is null.
func object(names, values []string) string {
	members := make([]string, len(values))
	for i, value := range values {
		name, _ := json.Marshal(names[i]) // a string always marshals
		members[i] = string(name) + ":" + cmp.Or(value, "null")
	}
	return "{" + strings.Join(members, ",") + "}"
}
