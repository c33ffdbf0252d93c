package detect

import (
	"bytes"
	"cmp"
	"errors"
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
)

var (
	// These match spaces, or a tab, that are not just the padding of another delimiter.
	bareGap = regexp.MustCompile(`[^\s,;|]\s+[^\s,;|]`)
	bareTab = regexp.MustCompile(`(^|[^,;|])\t`)
	number  = regexp.MustCompile(`^\s*[-+]?\.?\d[\d.]*([eE][-+]?\d+)?\s*$`)

	errHeaderOrBoard = errors.New("the first row counts up, so it is a header of column numbers or a board; say which with --header yes or no")
)

// mayPart reports whether a delimiter may be that of the row which starts in this line.
func (at *place) mayPart(delimiter byte) bool {
	switch {
	case at.Delimiter != "":
		return true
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
func (at *place) splits(delimiters string) iter.Seq2[plan.Plan, source.Row] {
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
func (at *place) above(p plan.Plan) (rows []source.Row) {
	all := at.open(at.start, p, false)
	for n := 1; n <= maxTitles+1; n++ {
		rows = all.Peek(n)
		if len(rows) < n || rows[n-1].Line > at.here.Number() {
			return rows[:n-1]
		}
	}
	return rows
}

func (at *place) namedHeader() (plan.Plan, bool) {
	wanted := field.Key(at.BoardName())
	isWanted := func(cell rawjson.Member) bool { return field.Key(strings.TrimSpace(string(cell.Value))) == wanted }
	if at.Header == plan.No || at.seen > maxTitles || !isWord([]byte(wanted)) {
		return plan.Plan{}, false
	}
	for p, row := range at.splits(usualDelimiters + " " + otherDelimiters) {
		// In prose, and above a grid, the word is no name.
		isTable := wanted != plan.Board || at.Format == plan.Table || len(row.Fields) > 1 && strings.IndexByte(usualDelimiters, p.DelimiterByte()) >= 0
		if isTable && slices.ContainsFunc(row.Fields, isWanted) && !at.hasBoardCell(row) {
			return withHeader(p, at.above(p)), true
		}
	}
	return plan.Plan{}, false
}

// withHeader returns the plan whose header follows these titles.
func withHeader(p plan.Plan, titles []source.Row) plan.Plan {
	if len(titles) > 0 {
		p = skipping(p, titles[len(titles)-1].Line)
	}
	p.Header = plan.Yes
	return p
}

// tables returns the readings of the line as a row of several cells.
func (at *place) tables(delimiters string) (found []reading) {
	for p, row := range at.splits(delimiters) {
		if c := at.largestIn(row); c.cells > 0 && len(row.Fields) > 1 {
			if p, refusal := at.findHeader(p, row); !at.isNumberedList(p, row, c) {
				found = append(found, reading{p, c, refusal})
			}
		}
	}
	return found
}

// isNumberedList reports whether a row is an id and a board under a title or a count, as plain text has them.
func (at *place) isNumberedList(p plan.Plan, row source.Row, board candidate) bool {
	if above := at.above(p); at.Format != "" || p.Header == plan.Yes || p.Skip == "" || len(above) == 0 || len(row.Fields) > 2 && !isNumber(above[0].Fields, 0) {
		return false
	}
	return slices.ContainsFunc(at.text(plan.Numbered), func(r reading) bool { return r.cells == board.cells && !board.beats(r.candidate) })
}

// column returns the reading of the line as the only cell of a row. It tells a
// header from a title by its name, or by the lines that follow.
func (at *place) column() []reading {
	for p, row := range at.splits(",") {
		r, above := reading{candidate: at.largestIn(row)}, at.above(p)
		named := slices.IndexFunc(above, func(row source.Row) bool { return len(row.Fields) == 1 && isUsualName(string(row.Fields[0].Value)) })
		r.Plan, _ = at.findHeader(p, row) // one cell does not count up
		switch {
		case len(row.Fields) > 1 || !at.Flat.Fits(r.cells) && len(at.tables(usualDelimiters)) > 0:
		case named >= 0 && r.cells >= 9 && at.Header != plan.No:
			r.Plan = withHeader(p, above[:named])
			return []reading{r}
		case at.Format == plan.Table, r.Header == plan.Yes && (at.namesFields() || len(above) == 1 && (at.line[0] == '"' || at.mostHold(p, SampleSize, r.cells))):
			return []reading{r}
		}
	}
	return nil
}

// findHeader takes the first row above the data that has the most names, if it has
// names for most columns and no numbers. Failing that, rows of a few words, or a count, are titles.
func (at *place) findHeader(p plan.Plan, data source.Row) (plan.Plan, error) {
	rows, width := append(slices.Clip(at.above(p)), data), len(data.Fields)
	first := slices.IndexFunc(rows, func(row source.Row) bool { return row.Line == data.Line || at.isData(row) })
	if at.Skip != "" {
		first = min(first, 1)
	}
	header, most, titles := -1, (width-1)/2, 0
	for i, row := range rows[:first] {
		words := count(row.Fields, func(cell rawjson.Member) bool { return isWord(bytes.TrimSpace(cell.Value)) })
		if words > most && words == filled(row) && (words > 1 || width <= 2) && len(row.Fields) >= min(filled(data), 2) && at.Header != plan.No {
			header, most = i, words
		}
		isShort := filled(row) > 0 && (2*filled(row) <= width || p.Delimiter == "space" && filled(row) != width)
		if titles == i && isShort && (isWord(row.Fields[0].Value) || len(row.Fields) == 1 && isNumber(row.Fields, 0)) {
			titles++
		}
	}
	var err error
	if header < 0 && at.Header == plan.Yes {
		header = min(titles, max(len(rows)-2, 0))
	} else if header < 0 && at.Header == "" {
		header, err = at.numberedHeader(p, rows, first)
	}
	if header >= 0 {
		return withHeader(p, rows[:header]), nil
	}
	p = withHeader(p, rows[:titles])
	p.Header = plan.No
	return p, err
}

func filled(row source.Row) int {
	return count(row.Fields, func(cell rawjson.Member) bool { return len(bytes.Trim(cell.Value, "# \t")) > 0 })
}

// isData reports whether a row has a board in a cell, or enough tiles for one.
func (at *place) isData(row source.Row) bool {
	return count(row.Fields, func(cell rawjson.Member) bool { return tileIn(cell) >= 0 }) >= field.MinCells || at.hasBoardCell(row)
}

func (at *place) hasBoardCell(row source.Row) bool {
	return slices.ContainsFunc(row.Fields[:min(len(row.Fields), maxPaths)], func(cell rawjson.Member) bool {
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

// numberedHeader returns first if that row is a header such as 0,1,…,8, or -1 if it is data.
// Its other cells can tell: a number is data, and a name above a number is not.
func (at *place) numberedHeader(p plan.Plan, rows []source.Row, first int) (int, error) {
	cells := rows[first].Fields
	from, to := countingRun(cells)
	if to-from < field.MinCells {
		return -1, nil
	} else if first == len(rows)-1 {
		rows = slices.Concat(rows[:first], at.peek(p, 2))
	}
	if first == len(rows)-1 {
		return -1, nil
	}
	below, isNamed := rows[first+1].Fields, false
	for i, cell := range cells {
		switch {
		case from <= i && i < to:
		case isNumber(cells, i), i < len(below) && isWord(cell.Value) && bytes.Equal(cell.Value, below[i].Value):
			return -1, nil
		case isNumber(below, i):
			isNamed = true
		}
	}
	if isNamed {
		return first, nil
	} else if p.Delimiter != "space" && slices.ContainsFunc(below[:min(len(below), to)], func(cell rawjson.Member) bool { return tileIn(cell) == 1 }) {
		return -1, errHeaderOrBoard
	}
	return -1, nil
}

// countingRun finds the longest run of cells that counts up from 0 or 1.
func countingRun(cells rawjson.Object) (from, to int) {
	for start := range cells[:min(len(cells), maxPaths)] {
		end, first := start, tileIn(cells[start])
		for (first == 0 || first == 1) && end < len(cells) && tileIn(cells[end]) == first+end-start {
			end++
		}
		if end-start > to-from {
			from, to = start, end
		}
	}
	return from, to
}

// lastResort reads a file with no board in its first lines. That is a table if a flag
// says so, or if its header shows where boards were meant to be.
func (at *place) lastResort() plan.Plan {
	if at.Format == plan.JSON {
		return at.as(plan.JSONLines)
	}
	last := at.withTitles(plan.Grids)
	if at.Format == plan.Table {
		last = at.Plan
		last.Delimiter, last.Header = cmp.Or(at.Delimiter, ","), cmp.Or(at.Header, plan.No)
	}
	at.seen, at.line = 0, nil
	for lines := at.start.Ahead(); at.seen < 2 && at.advance(lines); { // the second line, if there is one, is the likelier to be data
		for p, row := range at.splits(usualDelimiters + " " + otherDelimiters) {
			if at.seen == 1 && at.secondLine() == nil && at.Header != plan.No && !at.Judged && p.Delimiter != "space" && at.namesBoard(row) {
				return withHeader(p, nil) // a table without rows
			}
			p, _ = at.findHeader(p, row) // without a board it has no two readings
			isNamed := p.Header == plan.Yes && slices.ContainsFunc(at.above(p), at.namesBoard)
			if len(row.Fields) > 1 && (at.Format == plan.Table || isNamed) || at.Format == plan.Table && p.Delimiter == "," && len(row.Raw) > 0 && !bytes.ContainsAny(row.Raw, usualDelimiters) {
				last = p
				break
			}
		}
	}
	return last
}

// namesBoard reports whether a row, as a header, would have a column for the board.
func (at *place) namesBoard(row source.Row) bool {
	return slices.ContainsFunc(row.Fields, func(cell rawjson.Member) bool {
		return isUsualName(string(cell.Value)) || at.namesFields() && isWord(cell.Value)
	})
}
