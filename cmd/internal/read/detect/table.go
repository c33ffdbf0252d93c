package detect

import (
	"bytes"
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/fewest/fewest/cmd/internal/rawjson"
	"github.com/fewest/fewest/cmd/internal/read/field"
	"github.com/fewest/fewest/cmd/internal/read/plan"
	"github.com/fewest/fewest/cmd/internal/read/source"
	"github.com/fewest/fewest/internal/grid"
)

const (
	// maxTitles is how many rows may stand above a header.
	maxTitles       = 20
	usualDelimiters = "\t;,|"
	otherDelimiters = "!:~^@$%&"
	allDelimiters   = usualDelimiters + " " + otherDelimiters
)

var (
	// These match spaces, or a tab, that are not just the padding of another delimiter.
	bareGap = regexp.MustCompile(`[^\s,;|]\s+[^\s,;|]`)
	bareTab = regexp.MustCompile(`(^|[^,;|])\t`)
	number  = regexp.MustCompile(`^\s*[-+]?\.?\d[\d.]*([eE][-+]?\d+)?\s*$`)
)

// mayPart reports whether a delimiter may be that of the row which starts in this line.
func (at *cursor) mayPart(delimiter byte) bool {
	switch tabs := bytes.Count(at.line, []byte("\t")); {
	case at.Delimiter != "":
		return true
	case delimiter == ' ' && at.Format == "" && tabs > 2 && tabs == bytes.Count(at.last, []byte("\t")):
		return false // the tabs make columns, so a space is part of a cell
	case at.Format == plan.Text || delimiter == ' ':
		return delimiter == ' ' && at.Format != plan.Table && bareGap.Match(at.line)
	case delimiter == ',' || bytes.Count(at.line, []byte(`"`))%2 == 1: // one column has no comma, and an open quote hides the rest
		return true
	case delimiter == '\t':
		return bareTab.Match(at.line)
	}
	return bytes.IndexByte(at.line, delimiter) >= 0
}

// splits yields the plan of each delimiter that may be the table's, and the row that it makes of this line.
func (at *cursor) splits(delimiters string) iter.Seq2[plan.Plan, source.Row] {
	if at.Delimiter != "" {
		delimiters = string(at.DelimiterByte())
	}
	return func(yield func(plan.Plan, source.Row) bool) {
		for _, delimiter := range []byte(delimiters) {
			if !at.admits(plan.Table) || !at.mayPart(delimiter) {
				continue
			}
			p := at.as(plan.Table)
			p.Delimiter = plan.DelimiterName(delimiter)
			if rows := at.peek(p, 1); len(rows) > 0 && rows[0].Line == at.here.Number()+1 && rows[0].Broken == nil && !yield(p, rows[0]) {
				return
			}
		}
	}
}

// above returns the rows above this line.
func (at *cursor) above(p plan.Plan) (rows []source.Row) {
	all := at.open(at.start, p)
	for n := 1; n <= maxTitles+1; n++ {
		rows = all.Peek(n)
		if len(rows) < n || rows[n-1].Line > at.here.Number() {
			return rows[:n-1]
		}
	}
	return rows
}

func (at *cursor) namedHeader() (plan.Plan, bool) {
	wanted := field.Key(at.BoardName())
	isWanted := func(cell rawjson.Member) bool { return field.Key(strings.TrimSpace(string(cell.Value))) == wanted }
	if at.Header == plan.No || at.seen > maxTitles || !isWord([]byte(wanted)) {
		return plan.Plan{}, false
	}
	for p, row := range at.splits(allDelimiters) {
		// In prose, and above a grid, the word is no name.
		isTable := wanted != plan.Board || at.Format == plan.Table || len(row.Fields) > 1 && strings.IndexByte(usualDelimiters, p.DelimiterByte()) >= 0
		if isTable && slices.ContainsFunc(row.Fields, isWanted) && !at.isData(row) {
			return withHeader(p, at.above(p), plan.Yes), true
		}
	}
	return plan.Plan{}, false
}

// withHeader returns the plan whose header, if it has one, follows these titles.
func withHeader(p plan.Plan, titles []source.Row, header string) plan.Plan {
	if len(titles) > 0 {
		p = skipping(p, titles[len(titles)-1].Line)
	}
	p.Header = header
	return p
}

// tables returns the readings of the line as a table's row.
func (at *cursor) tables(delimiters string) (found []reading) {
	for p, row := range at.splits(delimiters) {
		r := reading{candidate: at.largestIn(row)}
		if r.cells == 0 {
			continue
		}
		r.Plan, r.doubt = at.findHeader(p, row)
		if len(row.Fields) > 1 || p.Delimiter == cmp.Or(at.Delimiter, ",") && at.isColumn(r) {
			found = append(found, r)
		}
	}
	// A whole line can be a larger board than any of its cells, with a label for one more tile.
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(r reading) bool { return r.Delimiter == "," && bytes.IndexByte(at.line, ',') < 0 })
	}
	return found
}

// isColumn reports whether a reading with one cell in each row is a table, and not text under a title.
func (at *cursor) isColumn(r reading) bool {
	if at.Format == plan.Table || r.Header != plan.Yes {
		return at.Format == plan.Table
	}
	return at.namesFields() || isUsualName(string(bytes.Trim(at.last, `"`))) && r.cells >= 9 ||
		r.Skip == at.Skip && (at.line[0] == '"' || at.mostHold(r.Plan, SampleSize, r.cells))
}

// findHeader takes the first row above the data that has the most names, if it has
// names for most columns and no numbers. Failing that, rows of a few words, or a count, are titles.
func (at *cursor) findHeader(p plan.Plan, data source.Row) (plan.Plan, error) {
	rows, width := append(slices.Clip(at.above(p)), data), len(data.Fields)
	first := slices.IndexFunc(rows, func(row source.Row) bool { return row.Line == data.Line || at.isData(row) })
	if at.Skip != "" {
		first = min(first, 1)
	}
	header, most, titles := -1, (width-1)/2, 0
	for i, row := range rows[:first] {
		words := count(row.Fields, func(cell rawjson.Member) bool { return isWord(bytes.TrimSpace(cell.Value)) })
		isNames := words == filled(row) && (words > 1 || width <= 2) && len(row.Fields) >= min(filled(data), 2)
		if isNames && (words > most || width == 1 && words == 1 && isUsualName(string(row.Fields[0].Value))) {
			header, most = i, words
		}
		isShort := filled(row) > 0 && (2*filled(row) <= width || p.Delimiter == "space" && filled(row) != width)
		if titles == i && isShort && (isWord(row.Fields[0].Value) || len(row.Fields) == 1 && isNumber(row.Fields, 0)) {
			titles++
		}
	}
	switch {
	case at.Header == plan.No:
	case header >= 0:
		return withHeader(p, rows[:header], plan.Yes), nil
	case at.Header == plan.Yes:
		return withHeader(p, rows[:min(titles, max(len(rows)-2, 0))], plan.Yes), nil
	case countsUp(rows[first].Fields):
		rows = append(rows[:len(rows)-1], at.peek(p, 2)...)
		if isHeader, doubt := at.namesByNumber(p, rows[first:]); isHeader || doubt != nil {
			return withHeader(p, rows[:first], plan.Yes), doubt
		}
	}
	return withHeader(p, rows[:titles], plan.No), nil
}

func filled(row source.Row) int {
	return count(row.Fields, func(cell rawjson.Member) bool { return len(bytes.Trim(cell.Value, "# \t")) > 0 })
}

// isData reports whether a row has a board in a cell, or enough tiles for one and few words.
func (at *cursor) isData(row source.Row) bool {
	tiles := count(row.Fields, func(cell rawjson.Member) bool { return tileIn(cell) >= 0 })
	return tiles >= field.MinCells && !slices.ContainsFunc(row.Fields, func(cell rawjson.Member) bool { return isUsualName(string(cell.Value)) }) ||
		slices.ContainsFunc(row.Fields[:min(len(row.Fields), maxPaths)], func(cell rawjson.Member) bool {
			return at.measure(field.Named(string(cell.Name)), []source.Row{row}).boards > 0
		})
}

// isWord reports whether a cell could be a name: it has a letter, and is no board.
func isWord(cell []byte) bool {
	return bytes.ContainsFunc(cell, unicode.IsLetter) && (len(cell) < 6 || grid.Line(cell).Kind == 0)
}

func isNumber(cells rawjson.Object, i int) bool {
	return i < len(cells) && number.Match(cells[i].Value)
}

// tileIn returns the tile in a cell that is not empty, or -1.
func tileIn(cell rawjson.Member) int {
	text := field.CellText(cell.Value)
	if tile, ok := grid.Tile(text); ok && len(text) > 0 {
		return int(tile)
	}
	return -1
}

// countsUp reports whether a row's numbers count up from 0 or 1, as pandas names columns.
func countsUp(cells rawjson.Object) bool {
	var numbers []int
	for i, cell := range cells[:min(len(cells), maxPaths)] {
		if isNumber(cells, i) {
			numbers = append(numbers, tileIn(cell))
		}
	}
	for i, n := range numbers {
		if n != numbers[0]+i {
			return false
		}
	}
	return len(numbers) >= field.MinCells && (numbers[0] == 0 || numbers[0] == 1)
}

// namesByNumber decides on a first row that counts up. Its other cells may tell: a name
// above a number is a header's, and a word above the same word is not.
func (at *cursor) namesByNumber(p plan.Plan, rows []source.Row) (isHeader bool, doubt error) {
	if len(rows) < 2 {
		return false, nil
	}
	first, below := rows[0].Fields, rows[1].Fields
	for i, cell := range first[:min(len(first), len(below))] {
		if isWord(cell.Value) && bytes.Equal(cell.Value, below[i].Value) {
			return false, nil
		}
		isHeader = isHeader || !isNumber(first, i) && isNumber(below, i)
	}
	if isHeader || p.Delimiter == "space" || at.largestIn(rows[1]).Count == 0 {
		return isHeader, nil
	}
	return false, &DoubtError{"the first row counts up, so it is a header of column numbers or a board", []Choice{
		{plan.Plan{Header: plan.Yes}, "the first record is " + quote(rows[1].Raw)},
		{plan.Plan{Header: plan.No}, "it is " + quote(rows[0].Raw)},
	}}
}

// withoutBoards chooses the reading of a file that shows no board, so that its refusal can name
// the fields that it has. That is a table if a flag says so, or its first line could be a header.
func (at *cursor) withoutBoards() plan.Plan {
	if at.Format == plan.JSON {
		return at.as(plan.JSONLines)
	}
	best, most := at.withTitles(plan.Grids), 1
	if at.Format == plan.Table {
		best = at.Plan
		best.Delimiter, best.Header = cmp.Or(at.Delimiter, ","), cmp.Or(at.Header, plan.No)
	}
	if at.line = nil; !at.advance(at.start.Ahead()) || at.Judged && at.Format == "" {
		return best
	}
	for p, row := range at.splits(usualDelimiters) {
		names := count(row.Fields, func(cell rawjson.Member) bool { return isWord(cell.Value) })
		namesBoard := slices.ContainsFunc(row.Fields, func(cell rawjson.Member) bool { return isUsualName(string(cell.Value)) })
		if names == filled(row) && names > most && (namesBoard || at.nextLine() != nil && !bytes.Equal(at.nextLine(), at.line)) {
			best, most = withHeader(p, nil, cmp.Or(at.Header, plan.Yes)), names
		} else if at.Format == plan.Table && len(row.Fields) > most {
			best, most = withHeader(p, nil, cmp.Or(at.Header, plan.No)), len(row.Fields)
		}
	}
	return best
}
