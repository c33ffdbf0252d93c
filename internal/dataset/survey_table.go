package dataset

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fewest/fewest/internal/dataset/internal/grid"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/dataset/internal/stream"
)

// maxTitles is how many rows may stand above a header.
const maxTitles = 20

var errHeaderOrBoard = errors.New("the first row counts up, so it is a header of column numbers or a board; " +
	"say which with --format " + formatHeader + " or --format " + formatNoHeader)

// tables returns a reading for each delimiter that occurs, or for one column.
func (s survey) tables() (readings []*reading) {
	if s.Format == formatText {
		return nil
	}
	for _, delimiter := range []byte("\t;,|") {
		if bytes.IndexByte(s.text.Unread(), delimiter) >= 0 || delimiter == ',' && readings == nil {
			readings = append(readings, s.table(delimiter))
		}
	}
	// The reading with the most columns has split the rows and not their cells.
	slices.SortStableFunc(readings, func(a, b *reading) int { return min(len(b.names), 2) - min(len(a.names), 2) })
	return readings
}

func (s survey) forcedTable() *reading {
	if s.Format == formatTSV {
		return s.table('\t')
	}
	tables, horizon := s.tables(), s.horizon()
	if i := slices.IndexFunc(tables, (*reading).isNamed); i >= 0 {
		return tables[i]
	}
	return slices.MaxFunc(tables, func(a, b *reading) int { return a.score(horizon) - b.score(horizon) })
}

// isNamed reports whether a header of several columns names the board's.
func (r *reading) isNamed() bool {
	wanted := r.layout.settings.boardName()
	return len(r.titles) > 1 && r.column(wanted) >= 0 && strings.EqualFold(r.names[r.column(wanted)], wanted)
}

func (s survey) table(delimiter byte) *reading {
	dialect := source.Dialect{Delimiter: delimiter}
	open := func(in *stream.Text) source.Source { return source.Table(in, dialect) }
	r := s.sample(delimiterName(delimiter), open, maxTitles+1+sampleSize)
	dialect.Width = usualWidth(r.rows)
	header, doubt := s.findHeader(r.rows, dialect)
	if header >= 0 {
		r.titles, r.names = headerNames(r.rows[header].Fields)
		dialect.Names, dialect.Width, r.skip = r.names, len(r.names), header+1
		r.rows, r.end = nil, nil
		r.read(open(s.text.Head()), r.skip+sampleSize)
	} else {
		r.positional, r.skip = true, countTitles(r.rows, dialect.Width)
		for i := range dialect.Width {
			r.names = append(r.names, source.ColumnName(i))
		}
	}
	r.rows = r.rows[min(r.skip, len(r.rows)):min(r.skip+sampleSize, len(r.rows))]
	if r.settle(s.settings); doubt != nil {
		r.doubt = doubt
	}
	return r
}

func delimiterName(delimiter byte) string {
	switch delimiter {
	case '\t':
		return formatTSV
	case ' ':
		return formatText
	}
	return formatCSV
}

// usualWidth returns the commonest number of cells, the larger of equals.
func usualWidth(rows []source.Row) (usual int) {
	counts := map[int]int{}
	for i := range rows {
		width := len(rows[i].Fields)
		if counts[width]++; counts[width] > counts[usual] || counts[width] == counts[usual] && width > usual {
			usual = width
		}
	}
	return usual
}

// findHeader returns the index of the header, or -1.
func (s survey) findHeader(rows []source.Row, dialect source.Dialect) (header int, doubt error) {
	if s.Format == formatNoHeader {
		return -1, nil
	}
	rows = rows[:min(len(rows), maxTitles+2)]
	data := slices.IndexFunc(rows, s.isData)
	if data < 0 {
		data = len(rows)
	}
	if header = s.bestHeader(rows[:data], dialect.Width); header >= 0 {
		return header, nil
	}
	if s.Format == formatHeader && len(rows) > 0 {
		return min(countTitles(rows, dialect.Width), len(rows)-1), nil
	}
	if data+1 >= len(rows) {
		return -1, nil
	}
	return numberedHeader(rows, data, dialect.Delimiter)
}

// isData reports whether a row has a board in a cell, or enough tiles for one.
func (s survey) isData(row source.Row) bool {
	probe, tiles := layout{settings: s.settings}, 0
	for _, cell := range row.Fields[:min(len(row.Fields), maxPaths)] {
		if _, ok := grid.Tile(cellText(cell.Value)); ok && len(cellText(cell.Value)) > 0 {
			tiles++
		} else if sel := byPath(string(cell.Name)); probe.cellsIn(&sel, &row) > 0 {
			return true
		}
	}
	return tiles >= minCells
}

// bestHeader returns the row that names the board's column, or else the first
// with the most names, if it has names for most columns and no numbers.
func (s survey) bestHeader(rows []source.Row, width int) int {
	best, most := -1, (width-1)/2
	for i := range rows {
		words, numbers := 0, 0
		for _, cell := range rows[i].Fields {
			switch text := bytes.TrimSpace(cell.Value); {
			case bytes.EqualFold(text, []byte(s.boardName())) && isWord(text) && 2*len(rows[i].Fields) >= width:
				return i
			case isWord(text):
				words++
			case len(text) > 0 && string(text) != "#":
				numbers++
			}
		}
		if words > most && numbers == 0 && (words > 1 || width <= 2) {
			best, most = i, words
		}
	}
	return best
}

// isWord reports whether a cell could be a name: it has a letter, and is no board.
func isWord(cell []byte) bool {
	return bytes.ContainsFunc(cell, unicode.IsLetter) && (len(cell) < 6 || grid.Classify(cell).Kind == 0)
}

// numberedHeader decides whether a row such as 0,1,…,8 is a header or a board.
// Its other cells can tell: a number is data, and a name above a number is not.
func numberedHeader(rows []source.Row, at int, delimiter byte) (header int, doubt error) {
	cells, below := rows[at].Fields, rows[at+1].Fields
	first, count := countingRun(cells)
	if count < minCells {
		return -1, nil
	}
	for i := range min(len(cells), len(below)) {
		switch text := bytes.TrimSpace(cells[i].Value); {
		case first <= i && i < first+count:
		case isNumber(text), isWord(text) && bytes.Equal(text, bytes.TrimSpace(below[i].Value)):
			return -1, nil
		case isNumber(bytes.TrimSpace(below[i].Value)):
			return at, nil
		}
	}
	if delimiter == ' ' || !slices.ContainsFunc(below[:min(len(below), first+count)], func(cell rawjson.Member) bool {
		return string(bytes.TrimSpace(cell.Value)) == "1"
	}) {
		return -1, nil
	}
	return -1, errHeaderOrBoard
}

// mayBeHeader reports whether a table's only row counts up, as a header might.
func (r *reading) mayBeHeader() bool {
	if !r.positional || r.format == formatText || len(r.rows) != 1 {
		return false
	}
	_, count := countingRun(r.rows[0].Fields)
	return count >= r.largestBoard() && count >= minCells
}

// countingRun finds the longest run of cells that counts up from 0 or 1.
func countingRun(cells rawjson.Object) (first, count int) {
	start, next := 0, -1
	for i, cell := range cells {
		n, err := strconv.Atoi(string(bytes.TrimSpace(cell.Value)))
		switch {
		case err == nil && n == next:
		case err == nil && (n == 0 || n == 1):
			start = i
		default:
			next = -1
			continue
		}
		if next = n + 1; i+1-start > count {
			first, count = start, i+1-start
		}
	}
	return first, count
}

func isNumber(text []byte) bool {
	_, err := strconv.ParseFloat(string(text), 64)
	return err == nil
}

// countTitles counts the leading rows of a few words, in a table without a header.
func countTitles(rows []source.Row, width int) int {
	for i := range rows {
		cells := rows[i].Fields
		filled := len(slices.DeleteFunc(slices.Clone(cells), func(cell rawjson.Member) bool { return len(cell.Value) == 0 }))
		if i == maxTitles || filled == 0 || 2*filled > width || !isWord(cells[0].Value) {
			return i
		}
	}
	return 0
}

// headerNames returns the header as it stands, and distinct names for its columns.
func headerNames(cells rawjson.Object) (titles, names []string) {
	seen := map[string]bool{}
	for i, cell := range cells {
		name := string(bytes.TrimSpace(cell.Value))
		if name == "" {
			name = source.ColumnName(i)
		}
		for seen[name] {
			name = fmt.Sprintf("%s_%d", name, i+1)
		}
		seen[name] = true
		titles, names = append(titles, string(cell.Value)), append(names, name)
	}
	return titles, names
}
