package detect

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/cmd/internal/read/stream"
	"github.com/fewest/fewest/internal/grid"
	"github.com/fewest/fewest/internal/lazy"
)

// maxTitles is how many rows may stand above a header.
const maxTitles = 20

var (
	number  = lazy.Regexp(`^\s*[-+]?\.?\d[\d.]*([eE][-+]?\d+)?\s*$`)
	oneWord = lazy.Regexp(`^[\pL_]+$`)
)

// table finds the titles and the header among the rows of the head, and then the boards below them.
func (at *cursor) table(p plan.Plan, rows []source.Row) (r reading) {
	if len(rows) == 0 {
		return r
	}
	r.Plan = p
	titles, c := at.findHeader(&r, rows), at.Config
	c.Plan = plan.Plan{Format: plan.Table, Delimiter: r.Delimiter, Header: r.Header, Blank: r.Blank}
	if titles > 0 {
		c.Plan, r.Plan = skipping(c.Plan, rows[titles-1].Line), skipping(r.Plan, at.base+rows[titles-1].Line)
	}
	data, header, err := source.Open(stream.Of(at.head, io.EOF), c)
	if err != nil || r.isNamed {
		return r
	}
	s := newSurvey(Request{Config: c}, data.Peek(SampleSize), header.Names)
	if s.taken = nil; len(s.rows) == 0 && len(rows) > 1 {
		return reading{} // one line, over and over
	}
	// One column is a table only under a name. Otherwise it is plain text, perhaps under a title.
	isColumn := at.Format == plan.Table || r.Header == plan.Yes && len(s.Names) == 1 && (at.namesFields() || isUsualName(s.Names[0]) || oneWord().MatchString(s.Names[0]))
	if found := s.candidates(); len(found) > 0 && (r.columns > 1 || isColumn) {
		r.candidate = found[0]
	}
	isAligned := r.Header == plan.Yes && len(header.Titles) == len(rows[titles].Fields) // spaces can add a title
	r.isSure = r.isSure && r.boards > 0 && (isAligned || r.Header == plan.No && r.cells >= 9 && !r.flat)
	return r
}

// findHeader sets the reading's Header and columns, and returns the number of rows that are titles. A header names the
// board, or else is the first row above the data that has the most names, for most columns, and no numbers.
func (at *cursor) findHeader(r *reading, rows []source.Row) (titles int) {
	first := slices.IndexFunc(rows, at.isData)
	if first < 0 {
		first = len(rows) - 1
	}
	r.Header, r.isSure = plan.Yes, true
	if named := slices.IndexFunc(rows[:min(first+1, maxTitles)], func(row source.Row) bool { return at.namesBoard(r.Plan, row) }); named >= 0 {
		r.isNamed = true
		return named
	}
	header, width := -1, len(rows[first].Fields)
	most := (width - 1) / 2
	r.columns = width
	for i, row := range rows[:min(first, maxTitles)] {
		words := count(row.Fields, func(cell rawjson.Member) bool { return isWord(bytes.TrimSpace(cell.Value)) })
		if words > most && words == filled(row) && (words > 1 || width <= 2) && len(row.Fields) >= min(filled(rows[first]), 2) && (i == 0 || at.Skip == "") {
			header, most = i, words
		}
		isShort := filled(row) > 0 && (2*filled(row) <= width || r.Delimiter == "space" && filled(row) != width)
		if titles == i && at.Skip == "" && isShort && (isWord(row.Fields[0].Value) || len(row.Fields) == 1 && isNumber(row.Fields, 0)) {
			titles++
		}
	}
	switch {
	case at.Header == plan.No:
	case header >= 0:
		return header
	case at.Header == plan.Yes:
		return titles
	case first == 0 && at.ended && len(rows) == 1 && r.Delimiter != "space" && !at.Judged && width > 1 && (hasCell(rows[0], isUsualName) || isNames(rows[0])):
		return 0 // a table without rows
	case countsUp(rows[first].Fields) && first == len(rows)-1:
		r.isSure = false
	case countsUp(rows[first].Fields) && r.namesByNumber(rows[first], rows[first+1]):
		return first
	}
	r.Header = plan.No
	return titles
}

// namesBoard reports whether a row is a header with the board's name. In prose, and above a grid, that word is no name.
func (at *cursor) namesBoard(p plan.Plan, row source.Row) bool {
	wanted := field.Key(at.BoardName())
	isTable := wanted != plan.Board || at.Format == plan.Table || len(row.Fields) > 1 && strings.IndexByte("\t;,|", p.DelimiterByte()) >= 0
	return isTable && at.Header != plan.No && isWord([]byte(wanted)) && hasCell(row, func(cell string) bool { return field.Key(cell) == wanted }) && !at.hasBoard(row)
}

func hasCell(row source.Row, is func(string) bool) bool {
	return slices.ContainsFunc(row.Fields, func(cell rawjson.Member) bool { return is(string(bytes.TrimSpace(cell.Value))) })
}

// isNames reports whether each cell is one word or is empty, as in a header and not in prose.
func isNames(row source.Row) bool {
	return !hasCell(row, func(cell string) bool { return cell != "" && (strings.Contains(cell, " ") || !isWord([]byte(cell))) }) && row.Raw[len(row.Raw)-1] != '.'
}

func filled(row source.Row) int {
	return count(row.Fields, func(cell rawjson.Member) bool { return len(bytes.Trim(cell.Value, "# \t")) > 0 })
}

// isData reports whether a row has enough tiles for a board, or the rows of one, or a whole one in a cell.
func (at *cursor) isData(row source.Row) bool {
	tiles := 0
	for _, cell := range row.Fields[:min(len(row.Fields), maxPaths)] {
		if line := grid.Line(cell.Value[:min(len(cell.Value), 64)]); line.Kind.HasGoal() && line.Plain {
			tiles += line.Words
		}
	}
	return tiles >= field.MinCells || at.hasBoard(row)
}

func (at *cursor) hasBoard(row source.Row) bool {
	return slices.ContainsFunc(appendPaths(nil, "", row.Fields, true), func(path string) bool {
		return at.measure(field.Named(path), []source.Row{row}).cells > 0
	})
}

// isWord reports whether a cell could be a name: it has a letter, and is no board.
func isWord(cell []byte) bool {
	return bytes.ContainsFunc(cell, unicode.IsLetter) && (len(cell) < 6 || grid.Line(cell).Kind == 0)
}

func isNumber(cells rawjson.Object, i int) bool {
	return i < len(cells) && number().Match(cells[i].Value)
}

// countsUp reports whether a row's numbers count up from 0 or 1, as pandas names columns.
func countsUp(cells rawjson.Object) bool {
	var steps []int
	for i, cell := range cells[:min(len(cells), maxPaths)] {
		if tile, _ := grid.Tile(field.CellText(cell.Value)); isNumber(cells, i) {
			steps = append(steps, int(tile)-len(steps))
		}
	}
	return len(steps) >= field.MinCells && steps[0] <= 1 && slices.Min(steps) == slices.Max(steps)
}

// namesByNumber decides on a first row that counts up. Its other cells may tell: a name
// above a number is a header's, and a word above the same word is not.
func (r *reading) namesByNumber(first, second source.Row) (isHeader bool) {
	for i, cell := range first.Fields[:min(len(first.Fields), len(second.Fields))] {
		if isWord(cell.Value) && bytes.Equal(cell.Value, second.Fields[i].Value) {
			return false
		}
		isHeader = isHeader || !isNumber(first.Fields, i) && isNumber(second.Fields, i)
	}
	if !isHeader && r.Delimiter != "space" {
		r.doubt = newDoubt("the first row counts up, so it is a header of column numbers or a board",
			Choice{plan.Plan{Header: plan.Yes}, "the first record is " + quote(second.Raw)},
			Choice{plan.Plan{Header: plan.No}, "it is " + quote(first.Raw)},
		)
	}
	return isHeader
}
