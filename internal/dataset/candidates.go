package dataset

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/solver"
)

const (
	// maxPaths bounds the search for boards in very wide records.
	maxPaths = 500
	// maxPathDepth is how many objects deep that search goes.
	maxPathDepth = 3
	// minCells keeps short numbers and lists from passing for boards.
	minCells = 4
)

// A candidate is a field, or a run of columns, that reads as a board.
type candidate struct {
	selector
	boards int // in how many sampled rows
	cells  int // of the largest
}

// candidates lists the places that have no other role and hold boards, the
// likeliest first.
func (r *reading) candidates() []candidate {
	var found []candidate
	for _, sel := range r.places() {
		c := candidate{selector: sel}
		for i := range r.rows {
			if cells := r.layout.cellsIn(&c.selector, &r.rows[i]); cells > 0 {
				c.boards, c.cells = c.boards+1, max(c.cells, cells)
			}
		}
		if c.boards > 0 {
			found = append(found, c)
		}
	}
	found = append(found, r.runs()...)
	// A year or a short list is a 2x2 board by chance; a larger one hardly ever.
	isUsual := func(c candidate) bool { return 2*c.boards > len(r.rows) }
	hasLarger := slices.ContainsFunc(found, func(c candidate) bool { return c.cells > minCells && isUsual(c) })
	found = slices.DeleteFunc(found, func(c candidate) bool { return c.cells == minCells && (hasLarger || !isUsual(c)) })
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.boards, a.boards) })
	return found
}

// places lists the fields without a role, and the runs of fields that may each
// hold a row of a square puzzle.
func (r *reading) places() (places []selector) {
	for i, path := range r.paths() {
		if r.hasRole(path) {
			continue
		}
		sel := byPath(path)
		if places = append(places, sel); len(r.rows) == 0 {
			continue
		}
		line := grid.Classify(sel.pick(&r.rows[0]).data)
		if side := line.Words; line.Kind == solver.Puzzle && 2 < side && side < 9 && i+side <= len(r.names) {
			places = append(places, r.selectRun(run{first: i, count: side}))
		}
	}
	return places
}

// cellsIn returns the size of the board that a selector finds, or 0.
func (l *layout) cellsIn(sel *selector, row *source.Row) int {
	if len(sel.pick(row).data) < minCells {
		return 0
	}
	if board, ok := l.probe(sel, row); ok && len(board.Cells) >= minCells {
		return len(board.Cells)
	}
	return 0
}

// hasRole reports whether the field is spoken for, or is this program's output.
func (r *reading) hasRole(path string) bool {
	l := r.layout
	for _, taken := range [...]string{l.board.path, l.goal.path, l.id.path, l.field.path, goalField} {
		if strings.EqualFold(path, taken) {
			return true
		}
	}
	return isOutputName(path)
}

// isOutputName reports whether this program writes such a field beside a board.
func isOutputName(name string) bool {
	return name == "moves" || name == "states" || isResultName([]byte(name))
}

// paths lists the sample's fields, and then those of the objects within them.
func (s *sample) paths() []string {
	paths := slices.Clone(s.names[:min(len(s.names), maxPaths)])
	for i := range s.rows {
		paths = appendInnerPaths(paths, "", s.rows[i].Fields, s.rows[i].Plain)
	}
	return paths
}

func appendInnerPaths(paths []string, prefix string, fields rawjson.Object, plain bool) []string {
	for _, field := range fields {
		if !bytes.HasPrefix(bytes.TrimLeft(field.Value, `" `), []byte("{")) {
			continue
		}
		var inner rawjson.Object
		if inner.Parse(value{field.Value, plain}.text(new([]byte)), nil) != nil {
			continue
		}
		prefix := prefix + string(field.Name) + "."
		for _, member := range inner {
			if path := prefix + string(member.Name); len(paths) < maxPaths && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
		if strings.Count(prefix, ".") < maxPathDepth {
			paths = appendInnerPaths(paths, prefix, inner, false)
		}
	}
	return paths
}
