package detect

import (
	"bytes"
	"cmp"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/fewest/fewest/internal/dataset/internal/field"
	"github.com/fewest/fewest/internal/dataset/internal/plan"
	"github.com/fewest/fewest/internal/dataset/internal/rawjson"
	"github.com/fewest/fewest/internal/dataset/internal/source"
	"github.com/fewest/fewest/internal/grid"
)

const (
	// maxTitles is how many rows may stand above a header.
	maxTitles = 20
	// A table's delimiter is the first of these with which a row holds its largest board.
	usualDelimiters = "\t;,|"
	otherDelimiters = "!:~^@$%&"
)

// bareGap matches spaces that are not just the padding of another delimiter.
var bareGap = regexp.MustCompile(`[^\s,;|]\s+[^\s,;|]`)

var errHeaderOrBoard = errors.New("the first row counts up, so it is a header of column numbers or a board; " +
	"say which with --header yes or no, or --format " + plan.Header + " or " + plan.NoHeader)

// delimiters lists those among some that may part the line's cells.
func (at *place) delimiters(some string) (found []byte) {
	switch {
	case at.Delimiter != "":
		return []byte{at.DelimiterByte()}
	case at.Format == plan.Text:
		return []byte(" ")
	}
	goesOn := bytes.Count(at.line, []byte(`"`))%2 == 1
	for _, delimiter := range []byte(some) {
		parts := goesOn || bytes.IndexByte(at.line, delimiter) >= 0
		switch delimiter {
		case ',': // which also makes one column
			parts = true
		case ' ':
			parts = parts && at.Format == "" && bareGap.Match(at.line)
		}
		if parts {
			found = append(found, delimiter)
		}
	}
	return found
}

func (at *place) table(delimiter byte) plan.Plan {
	p := at.as(plan.Table)
	p.Delimiter = plan.DelimiterName(delimiter)
	return p
}

// rows yields the row that starts in this line, as each delimiter splits it.
func (at *place) rows(delimiters string) iter.Seq2[byte, source.Row] {
	return func(yield func(byte, source.Row) bool) {
		for _, delimiter := range at.delimiters(delimiters) {
			if grid.IsRule(at.line) {
				return
			}
			rows := at.open(at.here, at.table(delimiter)).Peek(1)
			if len(rows) > 0 && rows[0].Line == at.number && rows[0].Broken == nil && !yield(delimiter, rows[0]) {
				return
			}
		}
	}
}

func (at *place) namedHeader() (plan.Plan, bool) {
	wanted := field.Key(at.boardName())
	if at.Header == plan.No || at.seen > maxTitles || !isWord([]byte(wanted)) {
		return plan.Plan{}, false
	}
	for delimiter, row := range at.rows(usualDelimiters + " " + otherDelimiters) {
		named := slices.ContainsFunc(row.Fields, func(cell rawjson.Member) bool { return field.Key(string(cell.Value)) == wanted })
		// In prose, and above a grid, the word is no name.
		isTable := at.BoardField != "" && at.BoardField != plan.Board || at.Format == plan.Table
		if named && (isTable || len(row.Fields) > 1 && strings.IndexByte(usualDelimiters, delimiter) >= 0) && !at.isData(row) {
			return at.withHeader(at.table(delimiter), at.number), true
		}
	}
	return plan.Plan{}, false
}

func (at *place) usualTable() (plan.Plan, bool) { return at.tableWith(usualDelimiters + " ") }
func (at *place) otherTable() (plan.Plan, bool) { return at.tableWith(otherDelimiters) }

func (at *place) tableWith(delimiters string) (p plan.Plan, fits bool) {
	var best candidate
	var row source.Row
	for delimiter, split := range at.rows(delimiters) {
		if c := at.boardIn(split); len(split.Fields) > 1 && (c.cells > best.cells || c.cells == best.cells && c.boards > 0 && (best.boards == 0 || c.Count == 0 && best.Count != 0)) {
			best, row, p = c, split, at.table(delimiter)
		}
	}
	if best.boards == 0 {
		return p, false
	}
	if p = at.findHeader(p, row); !at.isTable(p, best) {
		return p, false
	}
	if p.Header == plan.No && at.Header == "" {
		p = at.numberedHeader(p, row)
	}
	return p, true
}

// boardIn returns where a row without a header holds its largest board. That may be
// a broken one, of which a part is a smaller board by chance.
func (at *place) boardIn(row source.Row) (best candidate) {
	s := newSample(&Request{Plan: plan.Plan{Format: plan.Table, Header: plan.No, Blank: at.Blank}, Flat: at.Flat}, []source.Row{row}, nil)
	for _, c := range s.candidates() {
		if c.cells > best.cells {
			best = c
		}
	}
	for _, cell := range row.Fields[:min(len(row.Fields), maxPaths)] {
		line := grid.Classify(cell.Value)
		if line.Script == grid.Numbers && line.Words > best.cells && at.Flat.Fits(line.Words) || line.Script == grid.Symbols && line.Width > 2*best.cells && best.cells > 0 {
			best = candidate{cells: line.Width}
		}
	}
	return best
}

// isTable weighs a row that holds a board against the same line as plain text.
func (at *place) isTable(p plan.Plan, c candidate) bool {
	if at.Format == plan.Table || at.namesFields() {
		return true
	}
	if c.Count == 0 && c.cells >= 9 {
		whole, _ := at.boards().Valid(at.uncommented(), at.Flat)
		return at.numberedCells() <= c.cells && (p.Delimiter != "space" || len(whole.Cells) < c.cells || !grid.IsValid(whole))
	}
	asText := at.firstCells(plan.Grids)
	if asText == c.cells {
		return p.Delimiter != "space" || p.Header == plan.Yes
	}
	// A short number is a board by chance, and so is a part of a grid's row.
	byChance := p.Header == plan.No && (c.cells < 6 && at.Flat == grid.Shape{} || c.Count != 0 && !at.Flat.Fits(c.cells) && c.cells < 11)
	return asText < c.cells && at.numberedCells() <= c.cells && !byChance
}

// oneColumn tells a header from a title by its name, or by the lines that follow.
func (at *place) oneColumn() (plan.Plan, bool) {
	for delimiter, row := range at.rows(",") {
		found := at.boardIn(row)
		cells := found.cells
		if len(row.Fields) > 1 || found.boards == 0 {
			break
		}
		p, above := at.findHeader(at.table(delimiter), row), at.above(at.table(delimiter))
		if at.Format == plan.Table || at.line[0] == '"' && p.Header == plan.Yes && len(above) == 1 {
			return p, true
		}
		return p, p.Header == plan.Yes && len(above) == 1 && (cells >= 9 && isUsualName(string(above[0].Fields[0].Value)) || at.namesFields() ||
			at.mostAreBoards(plan.Lines, sampleSize, cells))
	}
	return plan.Plan{}, false
}

// above returns the rows above this line.
func (at *place) above(p plan.Plan) (rows []source.Row) {
	all := at.open(at.start, p)
	for n := 1; n <= maxTitles+1; n++ {
		if rows = all.Peek(n); len(rows) < n || rows[n-1].Line >= at.number {
			return rows[:n-1]
		}
	}
	return rows
}

// findHeader takes the first row above the data that has the most names, if it has
// names for most columns and no numbers. Failing that, rows of a few words, or a count, are titles.
func (at *place) findHeader(p plan.Plan, data source.Row) plan.Plan {
	rows, width := at.above(p), len(data.Fields)
	if at.Skip != "" {
		rows = rows[:min(len(rows), 1)]
	}
	header, most, titles := -1, (width-1)/2, 0
	used := width
	for used > 1 && len(bytes.TrimSpace(data.Fields[used-1].Value)) == 0 {
		used--
	}
	for i, row := range rows {
		if at.isData(row) {
			break
		}
		words := count(row.Fields, func(cell rawjson.Member) bool { return isWord(bytes.TrimSpace(cell.Value)) })
		filled := count(row.Fields, func(cell rawjson.Member) bool { return len(bytes.Trim(cell.Value, "# ")) > 0 })
		if words > most && words == filled && (words > 1 || width <= 2) && len(row.Fields) >= min(used, 2) && at.Header != plan.No {
			header, most = i, words
		}
		if titles == i && (2*filled <= width || p.Delimiter == "space" && filled != width) && filled > 0 && (isWord(row.Fields[0].Value) || len(row.Fields) == 1 && isNumber(row.Fields[0])) {
			titles++
		}
	}
	switch {
	case header >= 0:
		return at.withHeader(p, rows[header].Line)
	case at.Header == plan.Yes && titles < len(rows):
		return at.withHeader(p, rows[titles].Line)
	case at.Header == plan.Yes && titles > 0:
		return at.withHeader(p, rows[titles-1].Line)
	case at.Header == plan.Yes:
		return at.withHeader(p, data.Line)
	case titles > 0 && p.Skip == "":
		p.Skip = skipping(rows[titles-1].Line)
	}
	p.Header = plan.No
	return p
}

// withHeader skips the rows above the header in a line, but not the comments next to it.
func (at *place) withHeader(p plan.Plan, line int64) plan.Plan {
	for _, row := range at.above(p) {
		if row.Line < line && at.Skip == "" {
			p.Skip = skipping(row.Line)
		}
	}
	p.Header = plan.Yes
	return p
}

// isData reports whether a row has a board in a cell, or enough tiles for one.
func (at *place) isData(row source.Row) bool {
	boards, tiles := at.boards(), 0
	for _, cell := range row.Fields[:min(len(row.Fields), maxPaths)] {
		sel := field.Named(string(cell.Name))
		if _, ok := grid.Tile(field.CellText(cell.Value)); ok && len(field.CellText(cell.Value)) > 0 {
			tiles++
		} else if _, ok := boards.Probe(&sel, &row); ok {
			return true
		}
	}
	return tiles >= field.MinCells && !slices.ContainsFunc(row.Fields, func(cell rawjson.Member) bool { return string(cell.Value) == at.boardName() })
}

// isWord reports whether a cell could be a name: it has a letter, and is no board.
func isWord(cell []byte) bool {
	return bytes.ContainsFunc(cell, unicode.IsLetter) && (len(cell) < 6 || grid.Classify(cell).Script == grid.Prose)
}

// numberedHeader decides whether a first row such as 0,1,…,8 is a header or a board.
// Its other cells can tell: a number is data, and a name above a number is not.
func (at *place) numberedHeader(p plan.Plan, row source.Row) plan.Plan {
	first, length := countingRun(row.Fields)
	others := slices.Concat(row.Fields[:first], row.Fields[first+length:])
	if length < field.MinCells || slices.ContainsFunc(others, isNumber) || slices.ContainsFunc(at.above(p), at.isData) {
		return p
	}
	rows := at.open(at.here, p).Peek(2)
	if len(rows) < 2 {
		return p
	}
	below := rows[1].Fields
	for i, cell := range row.Fields[:min(len(row.Fields), len(below))] {
		switch text := bytes.TrimSpace(cell.Value); {
		case first <= i && i < first+length:
		case isWord(text) && bytes.Equal(text, bytes.TrimSpace(below[i].Value)):
			return p
		case isNumber(below[i]):
			return at.withHeader(p, at.number)
		}
	}
	isOne := func(cell rawjson.Member) bool { return string(bytes.TrimSpace(cell.Value)) == "1" }
	if p.Delimiter != "space" && slices.ContainsFunc(below[:min(len(below), first+length)], isOne) {
		at.refusal = errHeaderOrBoard
	}
	return p
}

// countingRun finds the longest run of cells that counts up from 0 or 1.
func countingRun(cells rawjson.Object) (first, length int) {
	start, next := 0, -1.0
	for i, cell := range cells {
		n, err := strconv.ParseFloat(string(bytes.TrimSpace(cell.Value)), 64)
		switch {
		case err == nil && n == next:
		case err == nil && (n == 0 || n == 1):
			start = i
		default:
			next = -1
			continue
		}
		if next = n + 1; i+1-start > length {
			first, length = start, i+1-start
		}
	}
	return first, length
}

func isNumber(cell rawjson.Member) bool {
	_, err := strconv.ParseFloat(string(bytes.TrimSpace(cell.Value)), 64)
	return err == nil
}

// lastResort reads a file with no sure board in its first lines. That is a table if
// a flag says so, or if its fields show where boards were meant to be.
func (at *place) lastResort() plan.Plan {
	at.seen, at.line = 0, nil
	if at.Format == plan.JSON {
		return at.as(plan.JSONLines)
	}
	var tables []plan.Plan
	for lines := at.start.Ahead(); at.seen < 2 && at.advance(lines); { // the second line, if there is one, is the likelier to be data
		tables = tables[:0]
		for delimiter, row := range at.rows(usualDelimiters + " " + otherDelimiters) {
			if len(row.Fields) > 1 || len(at.delimiters(usualDelimiters)) == 1 {
				tables = append(tables, at.findHeader(at.table(delimiter), row))
			}
		}
	}
	for _, p := range tables {
		rows, header, err := source.Open(at.start.Ahead(), source.Config{Plan: plan.Plan{Format: p.Format, Delimiter: p.Delimiter, Header: p.Header, Skip: skipping(p.SkippedLines() - at.SkippedLines())}})
		if err != nil {
			continue
		}
		r := *at.Request
		r.Plan = p
		if found, _ := Fields(&source.Buffer{Source: rows}, header, r); found.Located && (p.Header == plan.Yes || len(found.Names) > 1) {
			return p
		}
	}
	switch {
	case len(tables) > 0 && (at.Format == plan.Table || at.namesFields() && tables[0].Header == plan.Yes):
		return tables[0]
	case at.Format != plan.Table:
		return at.withTitles(at.as(plan.Grids))
	}
	p := at.table(at.delimiters(",")[0])
	p.Header = cmp.Or(p.Header, plan.No)
	return p
}
