package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/solver"
)

// noTile stands for a cell that is not a tile.
const noTile = 255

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
func (r *reading) runs() []candidate {
	var chosen []run
	var found []candidate
	for _, next := range r.measureRuns() {
		beaten := slices.ContainsFunc(chosen, func(c run) bool { return c.overlaps(next) && (c.compare(next) < 0 || next.valid == 0) })
		if beaten || len(chosen) > 0 && next.count != chosen[0].count {
			continue
		}
		chosen = append(chosen, next)
		if goal := &r.layout.goal; !next.overlaps(run{first: goal.first, count: goal.count}) {
			found = append(found, candidate{r.stretch(r.selectRun(next)), next.valid, next.count})
		}
	}
	return found
}

func (s *sample) selectRun(columns run) selector {
	names := s.names[columns.first:][:columns.count]
	if s.positional {
		return selector{path: fmt.Sprintf("%d..%d", columns.first+1, columns.first+columns.count), first: columns.first, count: columns.count}
	}
	return selector{path: names[0] + ".." + names[len(names)-1], first: columns.first, count: columns.count, names: inNumberOrder(names)}
}

// stretch lets a run without a header grow and shrink with its row, unless the
// rows differ in what follows it. The start of a 4x4 board can be a 3x3 board.
func (s *sample) stretch(sel selector) selector {
	width := len(s.names)
	ragged := slices.ContainsFunc(s.rows, func(row source.Row) bool { return row.Broken == nil && len(row.Fields) != width })
	if s.positional && (!ragged || sel.first+sel.count == width) {
		sel.width = width
	}
	return sel
}

// rowAndColumn matches the end of a name such as r0c2 or row_1_col_3.
var rowAndColumn = regexp.MustCompile(`(?i)r(ow)?_?\d+_?c(ol)?_?\d+$`)

// inNumberOrder sorts names that differ only in a last number, such as t1, t10, t2,
// or in a row and a column.
func inNumberOrder(names []string) []string {
	stem := func(name string) string {
		return strings.TrimRight(rowAndColumn.ReplaceAllString(name, ""), "0123456789")
	}
	if slices.ContainsFunc(names, func(name string) bool { return stem(name) != stem(names[0]) }) {
		return names
	}
	return slices.SortedFunc(slices.Values(names), compareNatural)
}

// measureRuns returns the runs that look like a board in most rows, best first.
func (r *reading) measureRuns() []run {
	width := min(len(r.names), maxPaths)
	if width < minCells {
		return nil
	}
	table := r.tiles(width)
	var runs []run
	for first := range width {
		for count := minCells; count <= min(width-first, solver.MaxPuzzleCells); count++ {
			next, fits := run{first: first, count: count}, r.layout.settings.shape.Fits(count)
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
func (r *reading) tiles(width int) (table [][]byte) {
	for i := range r.rows {
		tiles, n := r.tilesOf(&r.rows[i], width), 0
		for _, tile := range tiles {
			if tile != noTile {
				n++
			}
		}
		if n >= minCells {
			table = append(table, tiles)
		}
	}
	return table
}

func (r *reading) tilesOf(row *source.Row, width int) []byte {
	tiles := slices.Repeat([]byte{noTile}, width)
	for i, name := range r.names[:width] {
		cell, found := cellAt(row, i, name)
		if tile, ok := grid.Tile(cellText(cell)); ok && found && !r.hasRole(name) {
			tiles[i] = tile
		}
	}
	return tiles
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
