package detect

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/field"
	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/solver"
)

const (
	// maxPaths bounds the search for boards in very wide records.
	maxPaths = 500
	// maxPathDepth is how many objects deep that search goes.
	maxPathDepth = 3
	// noTile stands for a cell that is not a tile.
	noTile = 255
)

// A candidate is a field, or a run of columns, that reads as a board.
type candidate struct {
	field.Selector
	boards int // in how many sampled rows
	cells  int // of the largest
}

// candidates lists the places that have no other role and hold boards, the
// likeliest first.
func (s *sample) candidates() []candidate {
	var found []candidate
	for _, sel := range s.places() {
		c := candidate{Selector: sel}
		for i := range s.rows {
			if board, ok := s.boards.Probe(&c.Selector, &s.rows[i]); ok {
				c.boards, c.cells = c.boards+1, max(c.cells, len(board.Cells))
			}
		}
		if c.boards > 0 {
			found = append(found, c)
		}
	}
	found = append(found, s.runs()...)
	// A year or a short list is a 2x2 board by chance; a larger one hardly ever.
	whole := count(s.rows, func(row source.Row) bool { return row.Broken == nil })
	isUsual := func(c candidate) bool { return 2*c.boards > whole }
	hasLarger := slices.ContainsFunc(found, func(c candidate) bool { return c.cells > field.MinCells && isUsual(c) })
	found = slices.DeleteFunc(found, func(c candidate) bool { return c.cells == field.MinCells && (hasLarger || !isUsual(c)) })
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.boards, a.boards) })
	return found
}

// places lists the fields without a role, and the runs of fields that may each
// hold a row of a square puzzle.
func (s *sample) places() (places []field.Selector) {
	paths := slices.Clone(s.names[:min(len(s.names), maxPaths)])
	for i := range s.rows {
		paths = appendPaths(paths, "", s.rows[i].Fields, s.rows[i].Plain)
	}
	first := slices.IndexFunc(s.rows, func(row source.Row) bool { return row.Broken == nil })
	for i, path := range paths {
		if hasRole(s.taken, path) || first < 0 {
			continue
		}
		sel := field.Named(path)
		places = append(places, sel)
		line := grid.Classify(sel.Pick(&s.rows[first]).Data)
		if side := line.Words; line.Script == grid.Numbers && 2 < side && side < 9 && i+side <= len(s.names) {
			places = append(places, s.selectRun(run{first: i, count: side}))
		}
	}
	return places
}

// hasRole reports whether the field is spoken for, or is this program's output.
func hasRole(taken []string, path string) bool {
	return slices.Contains(taken, field.Key(path)) || isOutputName(path)
}

// isOutputName reports whether this program writes such a field beside a board.
func isOutputName(name string) bool {
	return name == "moves" || name == "states" || field.IsResult([]byte(name))
}

// appendPaths adds the fields that are new, and then those of the objects within them.
func appendPaths(paths []string, prefix string, fields rawjson.Object, plain bool) []string {
	fields = fields[:min(len(fields), maxPaths)]
	for _, member := range fields {
		if path := prefix + string(member.Name); len(paths) < maxPaths && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	for _, member := range fields {
		var inner rawjson.Object
		if isObject(member.Value) && strings.Count(prefix, ".") < maxPathDepth && inner.ParseLoosely(field.Value{Data: member.Value, Plain: plain}.Text(new([]byte)), nil) == nil {
			paths = appendPaths(paths, prefix+string(member.Name)+".", inner, false)
		}
	}
	return paths
}

// isObject reports whether a value, or the text of a string, starts as an object does.
func isObject(value []byte) bool { return bytes.HasPrefix(bytes.TrimLeft(value, `" `), []byte("{")) }

// A run is adjacent columns that may each hold a cell of a puzzle.
type run struct {
	first, count int
	// The number of rows in which the run has nearly every tile, every tile, and
	// every tile with a 0 among them.
	alike, valid, zeroed int
}

// compare puts the better run first. Size counts for most, since a part of a
// board can be a smaller board by chance.
func (a run) compare(b run) int {
	return cmp.Or(cmp.Compare(b.alike*b.count, a.alike*a.count), cmp.Compare(b.valid, a.valid), cmp.Compare(b.zeroed, a.zeroed))
}

func (a run) overlaps(b run) bool { return a.first < b.first+b.count && b.first < a.first+a.count }

// runs finds the boards that have a column for each cell: the best run, those
// that tie with it, and those of its size beside it.
func (s *sample) runs() (found []candidate) {
	var chosen []run
	for _, next := range s.measureRuns() {
		// In one row, a run with the highest tile for its blank is as good as one with a 0.
		beats := func(c run) bool {
			return c.overlaps(next) && (next.valid == 0 || c.compare(next) < 0 && (len(s.rows) > 1 || c.count != next.count))
		}
		if slices.ContainsFunc(chosen, beats) || len(chosen) > 0 && next.count != chosen[0].count {
			continue
		}
		if chosen = append(chosen, next); !next.overlaps(run{first: s.goal.First, count: s.goal.Count}) {
			found = append(found, candidate{s.selectRun(next), next.valid, next.count})
		}
	}
	return found
}

func (s *sample) selectRun(columns run) field.Selector {
	path := s.names[columns.first] + ".." + s.names[columns.first+columns.count-1]
	if s.Header == plan.No {
		path = fmt.Sprintf("%d..%d", columns.first+1, columns.first+columns.count)
	}
	sel, _ := s.names.Select(path)
	return sel
}

// stretch lets a run without a header grow and shrink with its row, unless the
// rows differ in what follows it. The start of a 4x4 board can be a 3x3 board.
func (s *sample) stretch(sel field.Selector) field.Selector {
	if s.Header != plan.No || sel.Count == 0 {
		return sel
	}
	end := sel.First + sel.Count
	widths := map[int]int{}
	for _, row := range s.rows {
		if row.Broken == nil {
			widths[len(row.Fields)]++
		}
	}
	if len(widths) == 1 {
		end = len(s.names)
	} else if slices.Max(slices.Collect(maps.Values(widths))) > widths[end] {
		return sel
	}
	sel, _ = s.names.Select(fmt.Sprintf("%d..%d", sel.First+1, sel.First+sel.Count-end-1))
	return sel
}

// measureRuns returns the runs that look like a board in most rows, best first.
func (s *sample) measureRuns() (runs []run) {
	width := min(len(s.names), maxPaths)
	table := s.tiles(width)
	for first := range width {
		for count := field.MinCells; count <= min(width-first, solver.MaxPuzzleCells); count++ {
			next, fits := run{first: first, count: count}, s.Flat.Fits(count)
			if !fits && count > 25 {
				continue
			}
			for _, tiles := range table {
				next.measure(tiles[first : first+count])
			}
			// A run of another size must be flawless to earn the advice to give --shape.
			if 2*next.alike > len(table) && (fits || next.valid == len(table) && next.zeroed == next.valid) {
				runs = append(runs, next)
			}
		}
	}
	slices.SortStableFunc(runs, run.compare)
	return runs
}

// tiles returns the first cells of each row that has enough of them for a board.
func (s *sample) tiles(width int) (table [][]byte) {
	for r := range s.rows {
		tiles := slices.Repeat([]byte{noTile}, width)
		for i, name := range s.names[:width] {
			cell, found := field.CellAt(&s.rows[r], i, name)
			cell = field.CellText(cell)
			if tile, ok := grid.Tile(cell); (ok || string(cell) == s.Blank) && found && !hasRole(s.taken, name) {
				tiles[i] = tile
			}
		}
		if width-bytes.Count(tiles, []byte{noTile}) >= field.MinCells {
			table = append(table, tiles)
		}
	}
	return table
}

func (a *run) measure(tiles []byte) {
	var seen [solver.MaxPuzzleCells + 1]bool
	distinct := 0
	for _, tile := range tiles {
		if tile == noTile {
			return
		}
		if int(tile) <= len(tiles) && !seen[tile] {
			seen[tile] = true
			distinct++
		}
	}
	if distinct >= len(tiles)-len(tiles)/8 {
		a.alike++
	}
	if distinct == len(tiles) && seen[0] != seen[len(tiles)] {
		if a.valid++; seen[0] {
			a.zeroed++
		}
	}
}
