package dataset

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
)

const (
	// maxPaths bounds the search for boards in very wide records.
	maxPaths = 500
	// maxPathDepth is how many objects deep that search goes.
	maxPathDepth = 3
	// minBoardText keeps short numbers from passing for 2x2 digit strings.
	minBoardText = 4
)

// A candidate is a field, or a run of columns, that reads as a board.
type candidate struct {
	selector
	boards int // in how many sampled rows
}

// candidates lists the places that have no other role and hold boards, the
// likeliest first.
func (r *reading) candidates() []candidate {
	var found []candidate
	for _, path := range r.paths() {
		c := candidate{selector: byPath(path)}
		if r.hasRole(path) {
			continue
		}
		for i := range r.rows {
			if r.layout.holdsBoard(&c.selector, &r.rows[i]) {
				c.boards++
			}
		}
		if c.boards > 0 {
			found = append(found, c)
		}
	}
	found = append(found, r.runs()...)
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.boards, a.boards) })
	return found
}

func (l *layout) holdsBoard(sel *selector, row *source.Row) bool {
	if len(sel.pick(row).data) < minBoardText {
		return false
	}
	board, ok := l.probe(sel, row)
	return ok && len(board.Cells) >= 4
}

// hasRole reports whether the field is spoken for, or is this program's output.
func (r *reading) hasRole(path string) bool {
	l := r.layout
	for _, taken := range [...]string{l.board.path, l.goal.path, l.id.path, l.field.path, goalField, "moves", "states"} {
		if strings.EqualFold(path, taken) {
			return true
		}
	}
	return isResultName([]byte(path))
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
