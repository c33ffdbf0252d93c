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
	boards int    // the rows in which it is valid
	cells  int    // of the largest, be that valid or have a slip
	flat   bool   // set if the first valid one lacks a shape
	first  string // that one, for a message
}

// Boards returns a new reader of the file's boards.
func (r *Request) Boards() *field.Boards {
	boards := &field.Boards{Parser: r.Parser(), Flat: r.Flat}
	if r.Format != plan.Matches { // whose source has applied it
		boards.Pattern = r.Pattern
	}
	return boards
}

func (r *Request) measure(sel field.Selector, rows []source.Row) candidate {
	c, boards := candidate{Selector: sel}, r.Boards()
	for i := range rows {
		board, valid := boards.Probe(&c.Selector, &rows[i])
		if valid && c.boards == 0 {
			c.first, c.flat = lineIs(rows[i].Line, board), board.Rows == 1
		}
		if valid {
			c.boards++
		}
		if valid || board.Rows > 1 && len(board.Cells) >= 9 && grid.Resembles(board) {
			c.cells = max(c.cells, len(board.Cells))
		}
	}
	return c
}

// measureAll measures each field without a role, each run of fields that may hold the
// rows of a square puzzle, and each run that may hold its cells.
func (s *survey) measureAll() (found []candidate) {
	first := slices.IndexFunc(s.rows, func(row source.Row) bool { return row.Broken == nil })
	if first < 0 {
		return nil
	}
	paths := slices.Clone(s.Names[:min(len(s.Names), maxPaths)])
	for i := range s.rows {
		paths = appendPaths(paths, "", s.rows[i].Fields, s.rows[i].Plain)
	}
	for i, path := range paths {
		if sel := field.Named(path); !hasRole(s.taken, path) {
			found = append(found, s.measure(sel, s.rows))
			value := sel.Pick(&s.rows[first]).Data
			if line := grid.Line(value[:min(len(value), 64)]); line.Kind == solver.Puzzle && 2 < line.Words && line.Words < 9 && i+line.Words <= len(s.Names) {
				found = append(found, s.measure(s.selectRun(i, line.Words), s.rows))
			}
		}
	}
	return append(slices.DeleteFunc(found, func(c candidate) bool { return c.cells == 0 }), s.runs()...)
}

// candidates lists the places that hold boards, the likeliest first.
func (s *survey) candidates() []candidate {
	found := s.measureAll()
	// A year or a short list is a 2x2 board by chance; a larger one hardly ever.
	whole := count(s.rows, func(row source.Row) bool { return row.Broken == nil })
	isUsual := func(c candidate) bool { return 2*c.boards > whole }
	hasLarger := slices.ContainsFunc(found, func(c candidate) bool { return c.cells > field.MinCells && isUsual(c) })
	found = slices.DeleteFunc(found, func(c candidate) bool { return c.cells == field.MinCells && (hasLarger || 10*c.boards < 9*whole) })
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

// runs finds the boards that have a column for each cell. Only the widest count,
// since a part of a board can be a smaller board by chance.
func (s *survey) runs() (found []candidate) {
	table, width := s.tiles(), min(len(s.Names), maxPaths)
	goal, _ := s.Names.Select(cmp.Or(s.GoalField, plan.Goal))
	for cells := min(width, solver.MaxPuzzleCells); cells >= field.MinCells && len(found) == 0 && len(table) > 0; cells-- {
		for first := range width - cells + 1 {
			if s.isRun(table, first, cells) && !overlap(goal, field.Selector{First: first, Count: cells}) {
				c := s.measure(s.selectRun(first, cells), s.rows)
				c.cells = cells
				found = append(found, c)
			}
		}
	}
	// A run that is a column off is a board whenever the number beside it equals the tile that it lost.
	all := slices.Clone(found)
	return slices.DeleteFunc(found, func(c candidate) bool {
		return slices.ContainsFunc(all, func(other candidate) bool { return other.boards > c.boards && overlap(c.Selector, other.Selector) })
	})
}

func overlap(a, b field.Selector) bool { return a.First < b.First+b.Count && b.First < a.First+a.Count }

// isRun reports whether some columns are like a puzzle in half of the rows. If they do not fit the
// shape, they must be one in all rows, which earns the advice to give --shape.
func (s *survey) isRun(table [][]byte, first, cells int) bool {
	fits := s.Flat.Fits(cells)
	alike := count(table, func(row []byte) bool {
		tiles := row[first : first+cells]
		return bytes.IndexByte(tiles, noTile) < 0 && grid.Distinct(tiles) >= cells-cells/8 &&
			(fits || cells <= 25 && grid.Distinct(tiles) == cells && bytes.IndexByte(tiles, 0) >= 0)
	})
	return alike == len(table) || fits && 2*alike >= len(table)
}

// tiles returns the first cells of each row that has enough of them for a board.
func (s *survey) tiles() (table [][]byte) {
	names := s.Names[:min(len(s.Names), maxPaths)]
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

func (s *survey) selectRun(first, count int) field.Selector {
	path := s.Names[first] + ".." + s.Names[first+count-1]
	if s.Header == plan.No {
		path = fmt.Sprintf("%d..%d", first+1, first+count)
	}
	sel, _ := s.Names.Select(path)
	return sel
}

// stretch lets a run without a header grow and shrink with its row, unless the
// rows differ in what follows it. The start of a 4x4 board can be a 3x3 board.
func (s *survey) stretch(sel field.Selector) field.Selector {
	if s.Header != plan.No || sel.Count == 0 {
		return sel
	}
	end, widths := sel.First+sel.Count, widthsOf(s.rows)
	if len(widths) == 1 {
		end = len(s.Names)
	} else if slices.Max(slices.Collect(maps.Values(widths))) > widths[end] {
		return sel
	}
	sel, _ = s.Names.Select(fmt.Sprintf("%d..%d", sel.First+1, sel.First+sel.Count-end-1))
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
