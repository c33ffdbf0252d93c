package grade

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// These bound the memory of --group-by. The rows of any further values are one group.
const (
	mostGroups     = 100_000
	mostGroupBytes = 128 << 20 // of their values
)

const otherGroups = `"(others)"`

// A group is the rows with the same values of --group-by. Each is JSON, or "" if missing.
type group struct {
	values []string
	total
	curve curve // of its line in a plot, or nil
}

// groupValues returns those of the fields of --group-by. A record without length, kind, shape or status has its result's.
func (g *graded) groupValues(names []string) []string {
	values := slices.Clone(g.groups)
	for i, name := range names {
		switch {
		case values[i] != "":
		case name == "length" && g.length() >= 0:
			values[i] = strconv.Itoa(g.length())
		case name == "kind":
			values[i] = strconv.Quote(g.instance.Kind.String())
		case name == "shape":
			values[i] = fmt.Sprintf(`"%dx%d"`, g.instance.Rows, g.instance.Cols)
		case name == "status":
			values[i] = strconv.Quote(g.own.Status.String())
		}
	}
	return values
}

func (t *Tally) groupOf(g *graded) *group {
	values := g.groupValues(t.options.GroupBy)
	for i, name := range t.options.GroupBy {
		t.hasField[i] = t.hasField[i] || values[i] != "" || name == "length"
	}
	key := strings.Join(values, "\n") // which compact JSON never has
	if t.groups[key] == nil && (len(t.groups) >= mostGroups || t.groupBytes+len(key) > mostGroupBytes) {
		key = strings.Join(slices.Repeat([]string{otherGroups}, len(values)), "\n")
		t.merged++
	}
	found := t.groups[key]
	if found == nil {
		found = &group{values: strings.Split(key, "\n")}
		t.groups[key], t.groupBytes = found, t.groupBytes+len(key)
		if t.options.Plot {
			if found.curve = t.curveOf(found); found.curve == nil {
				t.undrawn++
			}
		}
	}
	return found
}

// CheckGroups fails if no row had one of the fields of --group-by.
func (t *Tally) CheckGroups() error {
	if missing := slices.Index(t.hasField, false); missing >= 0 && t.all.rows() > 0 {
		return fmt.Errorf("no row has the field %q of --group-by", t.options.GroupBy[missing])
	}
	return nil
}

// sortedGroups returns the groups in the order of their values. Without --group-by, all rows are one group.
func (t *Tally) sortedGroups() []*group {
	if len(t.options.GroupBy) == 0 {
		return []*group{{total: t.all}}
	}
	return slices.SortedFunc(maps.Values(t.groups), func(a, b *group) int { return slices.CompareFunc(a.values, b.values, compareValues) })
}

// compareValues orders numbers by value, and after them the rest as text.
func compareValues(x, y string) int {
	return cmp.Or(cmp.Compare(numberIn(x), numberIn(y)), cmp.Compare(x, y))
}

func numberIn(value string) float64 {
	const longestNumber = 40
	if len(value) <= longestNumber {
		if n, err := strconv.ParseFloat(textOf(value), 64); err == nil {
			return n
		}
	}
	return math.Inf(1)
}
