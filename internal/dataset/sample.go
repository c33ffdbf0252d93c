package dataset

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/source"
)

// sampleSize is how many records settle a layout.
const sampleSize = 100

// A sample is the first records of a file.
type sample struct {
	rows []source.Row
	// names lists the rows' fields in order of appearance.
	names []string
	// titles is a table's header as it stands.
	titles []string
	// positional is set for a table without a header.
	positional bool
}

// collectNames fills in the names from the rows.
func (s *sample) collectNames() {
	seen := map[string]bool{}
	for i := range s.rows {
		for _, field := range s.rows[i].Fields {
			if !seen[string(field.Name)] {
				seen[string(field.Name)] = true
				s.names = append(s.names, string(field.Name))
			}
		}
	}
}

// count returns the number of rows in which the selector finds something.
func (s *sample) count(sel *selector) (n int) {
	for i := range s.rows {
		if !sel.pick(&s.rows[i]).blank() {
			n++
		}
	}
	return n
}

// nameKey is what counts in a name, so that "Max Moves" is max_moves.
func nameKey(name string) string { return strings.ToLower(wordGaps.Replace(name)) }

var wordGaps = strings.NewReplacer(" ", "", "_", "", "-", "")

// column returns the position of the field with this name or number, or -1.
func (s *sample) column(name string) int {
	i := slices.Index(s.names, name)
	if key := nameKey(name); i < 0 && key != "" {
		i = slices.IndexFunc(s.names, func(have string) bool { return nameKey(have) == key })
	}
	if number, err := strconv.Atoi(name); i < 0 && err == nil && 1 <= number && number <= len(s.names) {
		return number - 1
	}
	return i
}

// find returns the selector for a name, path, column number or range.
func (s *sample) find(name string) (sel selector, found bool) {
	if i := s.column(name); i >= 0 {
		return byPath(s.names[i]), true
	}
	if from, to, isRange := strings.Cut(name, ".."); isRange {
		first, last := s.column(from), s.column(to)
		if first < 0 || last < first {
			return sel, false
		}
		return s.selectRun(run{first: first, count: last - first + 1}), true
	}
	sel = byPath(name)
	return sel, sel.dotted && slices.ContainsFunc(s.rows, func(row source.Row) bool { return sel.pick(&row).data != nil })
}

// mayLack reports whether the records are this program's output, and the field is
// one that it writes only for solved rows.
func (s *sample) mayLack(name string) bool {
	return (name == resultPrefix+"moves" || name == resultPrefix+"length") && s.column(resultPrefix+"status") >= 0
}
