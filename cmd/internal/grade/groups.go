package grade

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/cmd/internal/write"
	"github.com/fewest/fewest/grading"
)

// mostGroups bounds the memory of --group-by. The rows of any further values are one group.
const mostGroups = 100_000

// A group is the rows with the same values of --group-by. Each is JSON, or "" if missing.
type group struct {
	values []string
	total
}

// groupOf returns the row's group. A record without the field length, kind or status has its result's.
func (t *Tally) groupOf(g *graded) *group {
	values := g.groups
	for i, name := range t.options.GroupBy {
		switch {
		case values[i] != "":
		case name == "length" && g.own.Length() >= 0:
			values[i] = strconv.Itoa(g.own.Length())
		case name == "kind":
			values[i] = strconv.Quote(g.instance.Kind.String())
		case name == "status":
			values[i] = strconv.Quote(g.own.Status.String())
		}
	}
	key := strings.Join(values, "\n")
	if t.groups[key] == nil && len(t.groups) >= mostGroups {
		values = slices.Repeat([]string{`"(others)"`}, len(values))
		key = strings.Join(values, "\n")
	}
	if t.groups[key] == nil {
		t.groups[key] = &group{values: values}
	}
	return t.groups[key]
}

// sortedGroups orders numbers by value and the rest as text. Without --group-by, all rows are one group.
func (t *Tally) sortedGroups() []*group {
	if len(t.options.GroupBy) == 0 {
		return []*group{{total: t.all}}
	}
	return slices.SortedFunc(maps.Values(t.groups), func(a, b *group) int {
		return slices.CompareFunc(a.values, b.values, func(x, y string) int {
			return cmp.Or(cmp.Compare(numberIn(x), numberIn(y)), cmp.Compare(x, y))
		})
	})
}

func numberIn(value string) float64 {
	if n, err := strconv.ParseFloat(textOf(value), 64); err == nil {
		return n
	}
	return math.Inf(1)
}

// table returns the names of the summary's columns, and a row of JSON values for each group.
func (t *Tally) table() (names []string, rows [][]string) {
	verdicts := append(slices.Clip(t.scale), grading.Unknown)
	figures := func(of *total) []figure {
		all := []figure{{"rows", float64(of.rows())}}
		for _, v := range verdicts {
			all = append(all, figure{v.String(), float64(of.counts[v])})
		}
		if t.options.LengthField != "" {
			return all
		}
		return slices.Concat(all, of.means(), of.passRates(t.all.mostSamples))
	}
	own := figures(&t.all)
	for _, name := range t.options.GroupBy {
		if slices.ContainsFunc(own, func(f figure) bool { return f.name == name }) {
			name = "group_" + name
		}
		names = append(names, name)
	}
	for _, f := range own {
		names = append(names, f.name)
	}
	for _, g := range t.sortedGroups() {
		row := slices.Clone(g.values)
		for _, f := range figures(&g.total) {
			row = append(row, when(!math.IsNaN(f.value), strconv.FormatFloat(f.value, 'f', -1, 64)))
		}
		rows = append(rows, row)
	}
	return names, rows
}

// WriteCSV writes the summary, with a row for each group.
func (t *Tally) WriteCSV(w io.Writer, o write.Options) error {
	names, rows := t.table()
	text := write.AppendCSV(nil, names, o)
	for _, row := range rows {
		for i := range row {
			row[i] = textOf(row[i])
		}
		text = write.AppendCSV(text, row, o)
	}
	_, err := w.Write(text)
	return err
}

// WriteJSON writes the summary as an array, with an object for each group.
func (t *Tally) WriteJSON(w io.Writer) error {
	_, err := fmt.Fprintf(w, "%s\n", t.asJSON("\n"))
	return err
}

func (t *Tally) asJSON(lineBreak string) []byte {
	names, rows := t.table()
	objects := make([]string, len(rows))
	for i, row := range rows {
		members := make([]string, len(row))
		for j, value := range row {
			name, _ := json.Marshal(names[j]) // a string always marshals
			members[j] = string(name) + ":" + cmp.Or(value, "null")
		}
		objects[i] = lineBreak + "{" + strings.Join(members, ",") + "}"
	}
	return []byte("[" + strings.Join(objects, ",") + lineBreak + "]")
}
