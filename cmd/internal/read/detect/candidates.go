package detect

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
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
	boards int // the rows in which it is valid
	cells  int // of the largest, be that valid or have a slip
}

// beats reports whether a board is larger than another, or as large and valid.
func (c candidate) beats(other candidate) bool {
	return cmp.Or(cmp.Compare(c.cells, other.cells), cmp.Compare(c.boards, other.boards)) > 0
}

// resemblesPuzzle allows for one wrong tile in eight.
func resemblesPuzzle(tiles []byte) bool { return grid.Distinct(tiles) >= len(tiles)-len(tiles)/8 }

func (r *Request) boards() *field.Boards {
	return &field.Boards{Parser: grid.Parser{Blank: r.Blank}, Flat: r.Flat}
}

func (r *Request) measure(sel field.Selector, rows []source.Row) candidate {
	c, boards := candidate{Selector: sel}, r.boards()
	for i := range rows {
		board, valid := boards.Probe(&c.Selector, &rows[i])
		if valid {
			c.boards++
		}
		if valid || board.Rows > 1 && len(board.Cells) >= 9 && (board.Kind != solver.Puzzle || resemblesPuzzle(board.Cells)) {
			c.cells = max(c.cells, len(board.Cells))
		}
	}
	return c
}

// largestIn returns the place of the largest board in a row without a header.
func (r *Request) largestIn(row source.Row) (best candidate) {
	bare, rows := Request{Config: source.Config{Plan: plan.Plan{Header: plan.No, Blank: r.Blank}, Flat: r.Flat}}, []source.Row{row}
	for _, c := range (&sample{Request: &bare, rows: rows, names: namesOf(rows)}).measureAll() {
		if c.beats(best) {
			best = c
		}
	}
	return best
}

// measureAll measures each field without a role, each run of fields that may hold the
// rows of a square puzzle, and each run that may hold its cells.
func (s *sample) measureAll() (found []candidate) {
	first := slices.IndexFunc(s.rows, func(row source.Row) bool { return row.Broken == nil })
	if first < 0 {
		return nil
	}
	paths := slices.Clone(s.names[:min(len(s.names), maxPaths)])
	for i := range s.rows {
		paths = appendPaths(paths, "", s.rows[i].Fields, s.rows[i].Plain)
	}
	for i, path := range paths {
		if sel := field.Named(path); !hasRole(s.taken, path) {
			found = append(found, s.measure(sel, s.rows))
			value := sel.Pick(&s.rows[first]).Data
			if line := grid.Line(value[:min(len(value), 64)]); line.Kind == solver.Puzzle && 2 < line.Words && line.Words < 9 && i+line.Words <= len(s.names) {
				found = append(found, s.measure(s.selectRun(i, line.Words), s.rows))
			}
		}
	}
	return append(slices.DeleteFunc(found, func(c candidate) bool { return c.cells == 0 }), s.runs()...)
}

// candidates lists the places that hold boards, the likeliest first.
func (s *sample) candidates() []candidate {
	found := s.measureAll()
	// A year or a short list is a 2x2 board by chance; a larger one hardly ever.
	whole := count(s.rows, func(row source.Row) bool { return row.Broken == nil })
	isUsual := func(c candidate) bool { return 2*c.boards > whole }
	hasLarger := slices.ContainsFunc(found, func(c candidate) bool { return c.cells > field.MinCells && isUsual(c) })
	found = slices.DeleteFunc(found, func(c candidate) bool { return c.cells == field.MinCells && (hasLarger || !isUsual(c)) })
	slices.SortStableFunc(found, func(a, b candidate) int { return cmp.Compare(b.boards, a.boards) })
	return found
}

// hasRole reports whether the field is spoken for, or is this program's output.
func hasRole(taken []string, path string) bool {
	return slices.Contains(taken, field.Key(path)) || plan.IsOutput(path)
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
		if isObject(member.Value) && strings.Count(prefix, ".") < maxPathDepth {
			var inner rawjson.Object
			field.Value{Data: member.Value, Plain: plain}.Members(&inner, new([]byte))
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

func (a run) overlaps(first, count int) bool { return a.first < first+count && first < a.first+a.count }

// runs finds the boards that have a column for each cell: the best run, those
// that tie with it, and those of its size beside it.
func (s *sample) runs() (found []candidate) {
	var all, chosen []run
	table, width := s.tiles(), min(len(s.names), maxPaths)
	for first := range width {
		for count := field.MinCells; count <= min(width-first, solver.MaxPuzzleCells); count++ {
			if fits := s.Flat.Fits(count); fits || count <= 25 {
				// A run of another size must be flawless to earn the advice to give --shape.
				if next := measureRun(table, first, count); 2*next.alike >= max(len(table), 1) && (fits || next.zeroed == len(table)) {
					all = append(all, next)
				}
			}
		}
	}
	slices.SortStableFunc(all, run.compare)
	for _, next := range all {
		// In one row, a run with the highest tile for its blank is as good as one with a 0.
		beats := func(c run) bool {
			return c.count != next.count || c.overlaps(next.first, next.count) && (next.valid == 0 || c.compare(next) < 0 && len(s.rows) > 1)
		}
		if slices.ContainsFunc(chosen, beats) {
			continue
		}
		chosen = append(chosen, next)
		if !next.overlaps(s.goal.First, s.goal.Count) {
			found = append(found, candidate{s.selectRun(next.first, next.count), next.valid, next.count})
		}
	}
	return found
}

func measureRun(table [][]byte, first, count int) run {
	r := run{first: first, count: count}
	for _, row := range table {
		tiles := row[first : first+count]
		if bytes.IndexByte(tiles, noTile) >= 0 || !resemblesPuzzle(tiles) {
			continue
		}
		r.alike++
		if grid.Distinct(tiles) == count {
			r.valid, r.zeroed = r.valid+1, r.zeroed+bytes.Count(tiles, []byte{0})
		}
	}
	return r
}

// tiles returns the first cells of each row that has enough of them for a board.
func (s *sample) tiles() (table [][]byte) {
	names := s.names[:min(len(s.names), maxPaths)]
	for r := range s.rows {
		tiles := slices.Repeat([]byte{noTile}, len(names))
		for i, name := range names {
			cell, found := field.CellAt(&s.rows[r], i, name)
			cell = field.CellText(cell)
			if tile, ok := grid.Tile(cell); (ok || string(cell) == s.Blank) && found && !hasRole(s.taken, name) {
				tiles[i] = tile
			}
		}
		if len(names)-bytes.Count(tiles, []byte{noTile}) >= field.MinCells {
			table = append(table, tiles)
		}
	}
	return table
}

func (s *sample) selectRun(first, count int) field.Selector {
	path := s.names[first] + ".." + s.names[first+count-1]
	if s.Header == plan.No {
		path = fmt.Sprintf("%d..%d", first+1, first+count)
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
	end, widths := sel.First+sel.Count, widthsOf(s.rows)
	if len(widths) == 1 {
		end = len(s.names)
	} else if slices.Max(slices.Collect(maps.Values(widths))) > widths[end] {
		return sel
	}
	sel, _ = s.names.Select(fmt.Sprintf("%d..%d", sel.First+1, sel.First+sel.Count-end-1))
	return sel
}

// widthsOf counts the rows that have each number of fields.
func widthsOf(rows []source.Row) map[int]int {
	widths := map[int]int{}
	for _, row := range rows {
		if row.Broken == nil {
			widths[len(row.Fields)]++
		}
	}
	return widths
}
